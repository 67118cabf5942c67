package dev.formiga.cli;

import dev.formiga.control.io.InputException;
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
    if (port < 0 || port > 0xFFFF)
      throw new InputException("--port", port + " is not a port", "Give one from 0 to 65535");
    try (Lifetime life = new Lifetime();
        EmbeddedBroker broker = EmbeddedBroker.start(port)) {
      print.line("listening on %s", broker.url());
      print.json(Map.of("url", broker.url(), "port", broker.port()));
      life.await();
      return 0;
    } catch (BindException e) {
      throw new InputException(
          "--port",
          "cannot listen on " + port + ": " + e.getMessage(),
          "Give another, or 0 for any that is free");
    }
  }
}
