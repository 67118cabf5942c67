package dev.formiga.cli.simulate;

import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.RepeatOption;
import dev.formiga.cli.output.Output;
import dev.formiga.cli.output.ProgressDisplay;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.check.ScenarioWarnings;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Recording;
import dev.formiga.simulator.Sweep;
import dev.formiga.simulator.Trial;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SweepOutcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description = "Runs the closed loop, and says whether it meets its requirements.",
    footer = {
      "  formiga simulate config/dosing.yaml --report dosing.html",
      "  formiga simulate config/dosing.yaml --sweep loss=0,0.3,0.6"
    })
final class SimulateCommand implements Callable<Integer> {
  private static final int MAX_SWEEP_VALUES = 100;

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec command;

  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "SCENARIO", description = "The world to simulate.")
  private Path file;

  @Option(
      names = "--controller",
      paramLabel = "FILE.fpc",
      description = "Any controller with the same axes. Default: design one now.")
  private @Nullable Path controllerFile;

  @Option(names = "--agents", paramLabel = "N", description = "In place of swarm.agents.")
  private @Nullable Double agents;

  @Option(
      names = "--runs",
      paramLabel = "R",
      description = "Default: simulation.runs, or a number that suits the fleet's size.")
  private @Nullable Integer runs;

  @Option(
      names = "--steps",
      paramLabel = "T",
      description =
          "Default: simulation.steps, or the horizon, 3 cycles of one that repeats and 1000 for none.")
  private @Nullable Integer steps;

  @Option(names = "--seed", paramLabel = "S", description = "Decides every draw. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--plant",
      paramLabel = "true|model",
      description = "The plant as written (default), or the design model.")
  private Truth plant = Truth.TRUE;

  @Option(
      names = "--engine",
      paramLabel = "agents|counts",
      description = "Default: counts, where agents are all alike.")
  private Plan.Engine engine = Plan.Engine.AUTO;

  @Option(
      names = "--estimate",
      paramLabel = "filter|belief|raw|truth",
      description = "What the broadcaster of a plant with a sensor acts on. Default: filter.")
  private Plan.Estimate estimate = Plan.Estimate.FILTER;

  @Option(
      names = "--particles",
      paramLabel = "N",
      description = "For that filter. Default: an exact one where there is one.")
  private @Nullable Integer particles;

  @Option(
      names = "--sweep",
      paramLabel = "KEY=A,B,C",
      description = "A trial for each value of a key, such as agents, loss or truth.dose.")
  private @Nullable String sweep;

  @Mixin private final TrialFiles files = new TrialFiles();
  @Mixin private final LiveOptions live = new LiveOptions();
  @Mixin private final RepeatOption timing = new RepeatOption();
  @Mixin private final Output print = new Output();

  private @Nullable Controller controller;

  /** How long each trial took. */
  private final List<Double> seconds = new ArrayList<>();

  private final Set<String> warnings = new LinkedHashSet<>();

  private enum Truth {
    TRUE,
    MODEL
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    ScenarioFile yaml = live.apply(readScenario());
    if (sweep != null && live.isOn())
      throw new InputException("--sweep", "a live trial is one run", "Sweep in virtual time");
    files.check(
        sweep != null,
        Stream.of(file, controllerFile).filter(Objects::nonNull).toArray(Path[]::new));
    if (controllerFile != null) controller = Controller.load(controllerFile);
    return (sweep == null ? single(yaml) : sweep(yaml, parseSweep(sweep))) ? 0 : ExitCode.SOFTWARE;
  }

  private ScenarioFile readScenario() {
    ScenarioFile yaml = ScenarioFile.read(file);
    if (agents == null) return yaml;
    if (!(agents >= 1 && agents <= Limits.AGENTS && agents == Math.rint(agents))) {
      throw new InputException(
          "--agents",
          Numbers.show(agents) + " is not a number of agents",
          "Give 1 to " + Limits.AGENTS);
    }
    return yaml.with("swarm.agents", Long.toString(agents.longValue()));
  }

  private boolean single(ScenarioFile yaml) throws IOException, InterruptedException {
    Scenario scenario = yaml.toScenario();
    Plan plan = plan();
    Trial trial =
        controller == null
            ? new Trial(scenario, design(scenario), plan)
            : new Trial(scenario, controller, plan);
    Recording recording =
        live.isOn() ? runLive(files.prepare(trial)) : runVirtual(files.prepare(trial));
    Outcome outcome = outcomeOf(recording);
    files.write(recording, outcome);
    Map<String, @Nullable Object> result = OutcomePrinter.json(outcome, seconds.get(0));
    result.put("warnings", warnings);
    print.json(result);
    OutcomePrinter.print(outcome, seconds.get(0), print);
    files.list(print);
    return outcome.passed();
  }

  /** Reads KEY=A,B,C. */
  private static Sweep parseSweep(String text) {
    String[] sides = text.split("=", 2);
    List<String> values =
        sides.length < 2
            ? List.of()
            : Arrays.stream(sides[1].split(",", -1)).map(String::strip).toList();
    String key = sides[0].strip();
    if (!key.matches("[^.]++(\\.[^.]++){0,9}")
        || values.isEmpty()
        || values.contains("")
        || values.size() > MAX_SWEEP_VALUES) {
      throw new InputException(
          "--sweep",
          Names.quote(text) + " is not a key with 1 to " + MAX_SWEEP_VALUES + " values",
          "Write it as loss=0,0.1,0.2");
    }
    return new Sweep(key, values);
  }

  private boolean sweep(ScenarioFile yaml, Sweep trials) throws IOException {
    Sweep.Runner runner =
        new Sweep.Runner() {
          @Override
          public Design design(Scenario scenario) {
            return SimulateCommand.this.design(scenario);
          }

          @Override
          public Outcome run(Trial trial) {
            return outcomeOf(runVirtual(trial));
          }
        };
    SweepOutcome outcome =
        trials.run(
            value -> yaml.with(trials.key(), value).toScenario(), controller, plan(), runner);
    files.write(outcome);
    new SweepPrinter(outcome, print).print(seconds, warnings);
    files.list(print);
    return outcome.passed();
  }

  private Recording runVirtual(Trial trial) {
    Recording recording;
    try (ProgressDisplay progress = begin(trial)) {
      recording = timing.measure(() -> trial.simulate(progress));
      seconds.add(timing.seconds());
    }
    return recording;
  }

  private Recording runLive(Trial trial) throws IOException, InterruptedException {
    Recording recording;
    try (ProgressDisplay progress = begin(trial)) {
      long start = System.nanoTime();
      recording = live.run(trial, progress, print.err());
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    return recording;
  }

  /** Prints the warnings that a design would have printed, and begins to show progress. */
  private ProgressDisplay begin(Trial trial) {
    if (controller != null) warn(ScenarioWarnings.onModel(trial.scenario()));
    return new ProgressDisplay("simulating", print.err());
  }

  private Outcome outcomeOf(Recording recording) {
    Outcome outcome = files.outcomeOf(recording);
    return outcome.passed()
        ? outcome
        : outcome.withNote(
            "Replay: " + ReplayCommandLine.of(command.commandLine().getParseResult(), seed));
  }

  private Plan plan() {
    return new Plan(
        engine,
        plant == Truth.MODEL,
        estimate,
        Arguments.count("--particles", particles),
        runs == null && live.isOn() ? 1 : Arguments.count("--runs", runs),
        Arguments.count("--steps", steps),
        seed);
  }

  private Design design(Scenario scenario) {
    Synthesizer synthesizer = new Synthesizer(scenario);
    warn(synthesizer.warnings());
    Design design;
    try (ProgressDisplay progress = new ProgressDisplay("synthesizing", print.err())) {
      design = synthesizer.solve(progress);
    }
    design.solution().notes().forEach(print.err()::println);
    return design;
  }

  /** Prints the warnings that no earlier trial of a sweep has printed. */
  private void warn(List<String> found) {
    found.stream().filter(warnings::add).forEach(print::warn);
  }
}
