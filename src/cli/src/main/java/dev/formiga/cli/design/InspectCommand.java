package dev.formiga.cli.design;

import dev.formiga.cli.output.Output;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Origin;
import dev.formiga.runtime.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Says what a controller file holds, and shows its law at a step and state.",
    footer = "  formiga inspect dosing.fpc --step 12 --state level=5.5")
final class InspectCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "FILE.fpc", description = "The controller file.")
  private Path file;

  @Option(names = "--step", paramLabel = "T", description = "The step of a run. Default: 0.")
  private long step;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "A state's name, or its variables as in row=3,col=4.")
  private @Nullable String state;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    Controller controller = Controller.load(file);
    Schedule schedule = controller.schedule();
    int lawStep = schedule.lawStep(step);
    if (lawStep < 0)
      throw new InputException(
          "--step",
          step + " is not a step of this controller",
          "Give one from 0 to " + (schedule.steps() - 1));
    Map<String, Object> view = LawView.at(controller.law(), lawStep, state);

    Map<String, Object> result = new LinkedHashMap<>();
    result.put("digest", controller.digest());
    Origin origin = controller.origin();
    if (origin != null) result.put("fingerprint", origin.fingerprint());
    result.put("model_bytes", origin == null ? 0 : origin.model().remaining());
    result.put("bytes", Files.size(file));
    result.put("kind", controller.law().kind());
    result.put("states", controller.states().size());
    result.put("actions", controller.actions().size());
    result.put("state_variables", controller.states().variables());
    result.put("action_variables", controller.actions().variables());
    result.put("horizon", schedule.isEndless() ? "infinite" : schedule.horizon());
    result.put("then", schedule.then());
    if (schedule.period() > 0) result.put("period", schedule.period());
    controller
        .law()
        .storedTable()
        .ifPresent(table -> result.put("stored_steps", table.storedSteps()));
    result.put("agents", controller.swarm().agents());
    result.put("coupling", controller.swarm().shared() ? "shared" : "independent");
    result.put("safe_action", Descriptions.safeAction(controller));
    result.put("feedback", controller.tilt() != null);
    result.putAll(view);
    print.json(result);

    print.line("digest:      %s", controller.digest());
    if (origin != null) print.line("fingerprint: %s", origin.fingerprint());
    print.line(
        "law:         %s%s, %s",
        result.get("kind"),
        controller.tilt() == null ? "" : " with feedback",
        Memory.show((double) Files.size(file)));
    print.line("states:      %s", Descriptions.of(controller.states()));
    print.line("actions:     %s", Descriptions.of(controller.actions()));
    print.line("horizon:     %s", Descriptions.of(schedule));
    print.line("swarm:       %s, %s", result.get("agents"), result.get("coupling"));
    print.line("safe action: %s", result.get("safe_action"));
    view.forEach(
        (name, part) -> {
          print.line("");
          print.line("%s at step %d:", name, step);
          ((Map<?, ?>) part).forEach((key, value) -> print.line("  %-20s %s", key, value));
        });
    return 0;
  }
}
