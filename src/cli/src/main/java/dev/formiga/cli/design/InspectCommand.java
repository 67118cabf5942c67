package dev.formiga.cli.design;

import dev.formiga.cli.options.ClassOption;
import dev.formiga.cli.output.Output;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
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

  @Option(
      names = "--step",
      paramLabel = "T",
      description = "The step of a run. Default: the controller's first.")
  private @Nullable Long givenStep;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "A state's name, or its variables as in row=3,col=4.")
  private @Nullable String state;

  @Mixin private final ClassOption agentClass = new ClassOption();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    Controller whole = Controller.load(file);
    Controller controller = state == null ? agentClass.ifGiven(whole) : agentClass.required(whole);
    Schedule schedule = controller.schedule();
    long step = givenStep != null ? givenStep : schedule.first();
    int lawStep = schedule.lawStep(step);
    if (lawStep < 0)
      throw new InputException(
          "--step",
          step + " is not a step of this controller",
          "Give one from " + schedule.first() + " to " + (schedule.first() + schedule.steps() - 1));
    Map<String, Object> view =
        controller.isMixed() ? Map.of() : LawView.at(controller.law(), lawStep, state);

    Map<String, Object> result = new LinkedHashMap<>();
    result.put("digest", controller.digest());
    Origin origin = controller.origin();
    if (origin != null) result.put("fingerprint", origin.fingerprint());
    result.put("model_bytes", origin == null ? 0 : origin.model().remaining());
    result.put("bytes", Files.size(file));
    if (controller.isMixed()) {
      Map<String, Object> classes = new LinkedHashMap<>();
      controller.classes().forEach(each -> classes.put(each.className(), describeLaw(each)));
      result.put("classes", classes);
    } else {
      result.putAll(describeLaw(controller));
    }
    result.put("horizon", schedule.isEndless() ? "infinite" : schedule.horizon());
    result.put("then", schedule.then());
    if (schedule.period() > 0) result.put("period", schedule.period());

    result.put("agents", controller.swarm().agents());
    result.put("coupling", controller.swarm().shared() ? "shared" : "independent");

    result.put("feedback", controller.takesFeedback());
    result.putAll(view);
    print.json(result);

    print.line("digest:      %s", controller.digest());
    if (origin != null) print.line("fingerprint: %s", origin.fingerprint());
    String size = Memory.show((double) Files.size(file));
    if (controller.isMixed()) print.line("size:        %s", size);
    print.line("horizon:     %s", Descriptions.of(schedule));
    print.line("swarm:       %s, %s", result.get("agents"), result.get("coupling"));
    controller.classes().forEach(each -> printLaw(each, controller.isMixed() ? "" : ", " + size));
    view.forEach(
        (name, part) -> {
          print.line("");
          print.line("%s at step %d:", name, step);
          ((Map<?, ?>) part).forEach((key, value) -> print.line("  %-20s %s", key, value));
        });
    return 0;
  }

  private static Map<String, Object> describeLaw(Controller controller) {
    Map<String, Object> law = new LinkedHashMap<>();
    law.put("kind", controller.law().kind());
    law.put("states", controller.states().size());
    law.put("actions", controller.actions().size());
    law.put("state_variables", controller.states().variables());
    law.put("action_variables", controller.actions().variables());
    controller.law().storedTable().ifPresent(table -> law.put("stored_steps", table.storedSteps()));
    law.put("agents", controller.swarm().agents());
    law.put("safe_action", Descriptions.safeAction(controller));
    return law;
  }

  private void printLaw(Controller controller, String ending) {
    if (!controller.className().isEmpty()) {
      print.line("");
      print.line(
          "class:       %s, %s",
          controller.className(), Numbers.count(controller.swarm().agents(), "agent"));
    }
    print.line(
        "law:         %s%s%s",
        controller.law().kind(), controller.takesFeedback() ? " with feedback" : "", ending);
    print.line("states:      %s", Descriptions.of(controller.states()));
    print.line("actions:     %s", Descriptions.of(controller.actions()));
    print.line("safe action: %s", Descriptions.safeAction(controller));
  }
}
