package dev.formiga.cli.design;

import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.options.RepeatOption;
import dev.formiga.cli.output.Output;
import dev.formiga.cli.output.ProgressDisplay;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Designs the controller for a scenario.",
    footer = "  formiga synthesize config/dosing.yaml -o dosing.fpc")
final class SynthesizeCommand implements Callable<Integer> {
  /** A cost nearer to 0 than this is an error of rounding, and is shown as 0. */
  private static final double ROUNDING = 1e-14;

  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "SCENARIO", description = "The scenario file.")
  private Path file;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.fpc",
      description = "Where to write it. Default: the scenario's name with .fpc, in this folder.")
  private @Nullable Path output;

  @Mixin private final RepeatOption timing = new RepeatOption();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    Scenario scenario = Scenario.load(file);
    Path target =
        OutputPaths.check(output != null ? output : OutputPaths.named(file, ".fpc"), file);
    Synthesizer synthesizer = new Synthesizer(scenario);
    List<String> warnings = synthesizer.warnings();
    warnings.forEach(print::warn);
    Design design;
    OptionalDouble freeCost;
    try (ProgressDisplay progress = new ProgressDisplay("synthesizing", print.err())) {
      design = timing.measure(() -> synthesizer.solve(progress));
      freeCost = synthesizer.freeCost(progress);
    }
    design.controller().save(target);
    Solution solution =
        freeCost.isPresent()
            ? design.solution().with("free_cost", freeCost.getAsDouble())
            : design.solution();

    Map<String, Object> result = new LinkedHashMap<>();
    result.put("cost", design.cost());
    result.putAll(solution.figures());
    result.put("seconds", timing.seconds());
    result.put("bytes", Files.size(target));
    result.put("digest", design.controller().digest());
    result.put("warnings", warnings);
    print.json(result);
    print.line(
        "Wrote %s (%s), designed in %.3f s.",
        target, Memory.show((double) Files.size(target)), timing.seconds());
    print.line(
        "cost: %s nats%s",
        Numbers.show(Math.abs(design.cost()) < ROUNDING ? 0 : design.cost()),
        isPerStep(scenario) ? " a step" : "");
    solution
        .figures()
        .forEach(
            (name, figure) -> {
              if (figure instanceof Number number)
                print.line("%s: %s", name.replace('_', ' '), Numbers.show(number.doubleValue()));
            });
    solution.notes().forEach(print.err()::println);
    return 0;
  }

  /** Whether a design's cost is that of one step in the long run. */
  private static boolean isPerStep(Scenario scenario) {
    return scenario.schedule().isEndless()
        || (scenario.schedule().holds() && scenario.objective().isPresent());
  }
}
