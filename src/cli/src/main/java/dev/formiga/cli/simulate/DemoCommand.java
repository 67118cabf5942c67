package dev.formiga.cli.simulate;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.cli.design.Examples;
import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.output.Output;
import dev.formiga.cli.output.ProgressDisplay;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.fleet.broker.EmbeddedBroker;
import dev.formiga.simulator.LiveTrial;
import dev.formiga.simulator.Plan;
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
import picocli.CommandLine.Parameters;

@Command(
    description = "Designs a controller and runs a fleet on it over MQTT, with nothing to set up.",
    footer = {"  formiga demo", "  formiga demo warehouse"})
final class DemoCommand implements Callable<Integer> {
  private enum Example {
    DOSING,
    WAREHOUSE
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "dosing|warehouse",
      description = "Pumps that hold a drug level (default), or robots that carry goods.")
  private Example example = Example.DOSING;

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
    Scenario scenario = scenario();
    Demo demo =
        switch (example) {
          case DOSING -> new DosingDemo(scenario, print);
          case WAREHOUSE -> new WarehouseDemo(scenario, print);
        };
    demo.introduce();
    Design design;
    try (ProgressDisplay progress = new ProgressDisplay("synthesizing", print.err())) {
      design = new Synthesizer(scenario).solve(progress);
    }
    LiveTrial live = new LiveTrial(demo.trial(design, Plan.of(seed).withRuns(1)), 0);
    Outcome outcome;
    long start = System.nanoTime();
    try (EmbeddedBroker broker = EmbeddedBroker.start(0)) {
      print.line(
          "The plant, a broadcaster and the agents now talk through an MQTT broker at %s.",
          broker.url());
      print.line("");
      demo.begin();
      outcome = live.run(LinkOptions.of("demo", broker.url()), demo).outcome();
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
    print.line("To try your own: formiga init %s", demo.starter());
    return outcome.passed() ? 0 : ExitCode.SOFTWARE;
  }

  private Scenario scenario() throws IOException {
    String name = example.name().toLowerCase(Locale.ROOT) + ".yaml";
    String yaml = new String(Examples.read(name), StandardCharsets.UTF_8);
    return ScenarioFile.parse(Path.of(name), yaml).toScenario();
  }
}
