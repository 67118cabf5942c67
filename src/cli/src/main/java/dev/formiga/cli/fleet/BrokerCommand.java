package dev.formiga.cli.fleet;

import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.output.Output;
import dev.formiga.fleet.broker.EmbeddedBroker;
import java.io.IOException;
import java.net.BindException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Runs an MQTT broker that only this machine can reach.",
    footer = "  formiga broker --port 1883")
final class BrokerCommand implements Callable<Integer> {
  @Option(names = "--port", paramLabel = "P", description = "0 picks a free one. Default: 1883.")
  private int port = 1883;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    try (Lifetime lifetime = new Lifetime();
        EmbeddedBroker broker = EmbeddedBroker.start(Arguments.port(port))) {
      print.line("listening on %s", broker.url());
      print.json(Map.of("url", broker.url(), "port", broker.port()));
      lifetime.await();
      return 0;
    } catch (BindException e) {
      throw Arguments.portInUse(port, e);
    }
  }
}
