package dev.formiga.cli.fleet;

import dev.formiga.agent.link.Link;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.node.OrderPublisher;
import dev.formiga.fleet.node.RunStore;
import dev.formiga.runtime.wire.Order.Verb;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** Publishes an order, for the stop, pause and start commands. */
abstract class OrderCommand implements Callable<Integer> {
  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  abstract Verb verb();

  @Override
  public Integer call() throws IOException, InterruptedException {
    OrderPublisher.Receipt receipt;
    try (Link link = connection.connect()) {
      receipt = OrderPublisher.give(link, verb(), RunStore.ofUser(link.options().qualifiedName()));
    }
    Checkpoint run = receipt.run();
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("order", receipt.verb().word());
    result.put("confirmed", run != null);
    if (run == null && receipt.problem() == null) {
      print.line(
          "The broker holds the order to %s. No broadcaster has answered; the next will obey it.",
          result.get("order"));
    } else if (run != null) {
      result.put("phase", run.phase().name().toLowerCase(Locale.ROOT));
      result.put("step", run.step());
      print.line("The run is %s at step %d.", result.get("phase"), run.step());
    }
    if (receipt.problem() != null) {
      result.put("problem", receipt.problem());
      print.warn("The broker holds the order, but " + receipt.problem() + ".");
    }
    print.json(result);
    return receipt.problem() == null ? 0 : ExitCode.SOFTWARE;
  }
}
