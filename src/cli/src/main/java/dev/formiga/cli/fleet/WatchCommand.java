package dev.formiga.cli.fleet;

import dev.formiga.agent.link.Link;
import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.fleet.dashboard.Watch;
import dev.formiga.fleet.status.RollCall;
import java.io.IOException;
import java.net.BindException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Serves a live page about a fleet, which only this machine can reach.",
    footer = "  formiga watch --fleet plant7")
final class WatchCommand implements Callable<Integer> {
  @Option(
      names = "--port",
      paramLabel = "P",
      description = "The page's port. Default: any that is free.")
  private int port;

  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    Arguments.port(port);
    try (Lifetime lifetime = new Lifetime();
        Link link = connection.open();
        Watch watch = new Watch(link, new RollCall(link), port)) {
      print.line("watching %s at %s", link.options().qualifiedName(), watch.address());
      print.json(Map.of("url", watch.address().toString(), "port", watch.address().getPort()));
      lifetime.await();
      return 0;
    } catch (BindException e) {
      throw Arguments.portInUse(port, e);
    }
  }
}
