package dev.formiga.cli.simulate;

import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.output.Output;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.simulator.Bid;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.report.BidReport;
import dev.formiga.simulator.result.BidOutcome;
import dev.formiga.simulator.result.Figure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Finds the largest scale of a reference that still meets the requirements.",
    footer = "  formiga bid config/village.yaml --report bid.html")
final class BidCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "SCENARIO", description = "A fleet with a reference and requirements.")
  private Path file;

  @Option(
      names = "--scale",
      paramLabel = "NAME",
      description =
          "A signal or constant to scale. Default: the reference's departure from its baseline.")
  private @Nullable String name;

  @Option(
      names = "--runs",
      paramLabel = "R",
      description = "At each scale. Default: as for simulate, and more while there is no verdict.")
  private @Nullable Integer runs;

  @Option(names = "--seed", paramLabel = "S", description = "Decides every draw. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Write a page that draws each requirement against the scale.")
  private @Nullable Path report;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.fpc",
      description = "Write the controller for the scale that was found.")
  private @Nullable Path controller;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    ScenarioFile yaml = ScenarioFile.read(file);
    OutputPaths.checkAll(Arrays.asList(report, controller), file);
    Plan plan = Plan.of(seed).withRuns(Arguments.count("--runs", runs));
    BidOutcome bid =
        (name == null ? Bid.of(yaml) : Bid.of(yaml, name))
            .run(plan, point -> print.err().println("tried " + verdict(point).strip()));
    print.json(json(bid));
    print.line("%s", bid.summary());
    for (BidOutcome.Point point : bid.points()) print.line("  %s%s", verdict(point), values(point));
    bid.best().orElse(bid.points().get(0)).notes().forEach(note -> print.line("%s", note));
    if (report != null) {
      BidReport.write(bid, report);
      print.line("Wrote %s.", report);
    }
    if (controller != null && bid.isFound()) {
      bid.design().orElseThrow().controller().save(controller);
      print.line("Wrote %s.", controller);
    }
    return bid.isFound() ? 0 : ExitCode.SOFTWARE;
  }

  private static String verdict(BidOutcome.Point point) {
    String result = point.passed() ? "ok" : point.requirements().isEmpty() ? "no design" : "FAIL";
    return "%-8s %-4s".formatted(Numbers.show(point.scale()), result);
  }

  private static String values(BidOutcome.Point point) {
    return point.requirements().stream()
        .map(
            one ->
                one.name()
                    + " "
                    + Numbers.show(one.value(), 4)
                    + (!one.met() ? " (fails)" : one.isShown() ? "" : " (too few runs)"))
        .collect(Collectors.joining(", ", "  ", ""));
  }

  private static Map<String, @Nullable Object> json(BidOutcome bid) {
    Map<String, @Nullable Object> result = new LinkedHashMap<>();
    result.put("found", bid.isFound());
    result.put("key", bid.key());
    result.put("scale", bid.best().map(BidOutcome.Point::scale).orElse(null));
    result.put(
        "amplitude", bid.best().map(best -> OutcomePrinter.finite(best.amplitude())).orElse(null));
    result.put("trials", bid.points().stream().map(BidCommand::json).toList());
    return result;
  }

  private static Map<String, @Nullable Object> json(BidOutcome.Point point) {
    Map<String, @Nullable Object> trial = new LinkedHashMap<>();
    trial.put("scale", point.scale());
    trial.put("amplitude", OutcomePrinter.finite(point.amplitude()));
    trial.put("runs", point.runs());
    trial.put("passed", point.passed());
    Map<String, @Nullable Object> figures = new LinkedHashMap<>();
    for (Figure figure : point.figures())
      figures.put(figure.name(), OutcomePrinter.finite(figure.value()));
    trial.put("figures", figures);
    trial.put("requirements", point.requirements().stream().map(OutcomePrinter::json).toList());
    trial.put("notes", point.notes());
    return trial;
  }
}
