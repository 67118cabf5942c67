package dev.formiga.cli.simulate;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.cli.design.Examples;
import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.output.Output;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.fleet.broker.EmbeddedBroker;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.simulator.LiveTrial;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;
import dev.formiga.simulator.report.Report;
import dev.formiga.simulator.result.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Designs a controller and runs a fleet on it over MQTT, with nothing to set up.",
    footer = "  formiga demo")
final class DemoCommand implements Callable<Integer> {
  private static final int PLOT_WIDTH = 51;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Where to write the report. Default: formiga-demo.html.")
  private Path report = Path.of("formiga-demo.html");

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Decides the plant's and the agents' draws. Default: 1.")
  private long seed = 1;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException, InterruptedException {
    OutputPaths.check(report);
    Scenario scenario = dosing();
    Design design = Synthesizer.synthesize(scenario);
    print.line(
        "%d microrobots hold a drug level on a moving target. Each can only run its pump or not.",
        scenario.swarm().agents());
    print.line(
        "Designed their controller: %d steps, at a cost of %.2f nats.",
        scenario.schedule().horizon(), design.cost());
    LiveTrial live = new LiveTrial(new Trial(scenario, design, Plan.of(seed).withRuns(1)), 0);
    Axis level = ((ProductSpace) scenario.plant().states()).axes().get(0);
    Outcome outcome;
    long start = System.nanoTime();
    try (EmbeddedBroker broker = EmbeddedBroker.start(0)) {
      print.line(
          "The plant, a broadcaster and the agents now talk through an MQTT broker at %s.",
          broker.url());
      print.line("");
      print.line("step  level  target  pumps on  %s", "* level   | target");
      outcome =
          live.run(
                  LinkOptions.of("demo", broker.url()),
                  (t, state, target, action) -> draw(level, t, state[0], target[0], action[0]))
              .outcome();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    Report.write(outcome, report);
    Map<String, @Nullable Object> result = OutcomePrinter.json(outcome, seconds);
    result.put("actions", live.actions());
    result.put("report", report.toString());
    print.json(result);
    print.line("");
    OutcomePrinter.print(outcome, seconds, print);
    print.line(
        "The agents drew %,d actions from one frame a step. Open %s to see the run.",
        live.actions(), report);
    print.line("To try your own: formiga init equations");
    return outcome.passed() ? 0 : ExitCode.SOFTWARE;
  }

  private static Scenario dosing() throws IOException {
    String yaml = new String(Examples.read("dosing.yaml"), StandardCharsets.UTF_8);
    return ScenarioFile.parse(Path.of("dosing.yaml"), yaml).toScenario();
  }

  /** One row of a plot in which time runs down the terminal. */
  private void draw(Axis axis, int t, double level, double target, double pumping) {
    StringBuilder plot = new StringBuilder(" ".repeat(PLOT_WIDTH));
    Axis columns =
        Axis.range(
            axis.name(),
            axis.min() + (axis.max() - axis.min()) / 4,
            axis.max() - (axis.max() - axis.min()) / 4,
            PLOT_WIDTH);
    if (!Double.isNaN(target)) plot.setCharAt(columns.nearest(target), '|');
    plot.setCharAt(columns.nearest(level), '*');
    print.line(
        "%4d  %5.2f  %6s  %8s  %s",
        t,
        level,
        shown("%.2f", target),
        shown("%.0f%%", 100 * pumping),
        plot.toString().stripTrailing());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String shown(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }
}
