package dev.formiga.cli.filter;

import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.options.RepeatOption;
import dev.formiga.cli.output.Output;
import dev.formiga.cli.output.ProgressDisplay;
import dev.formiga.control.fit.Fit;
import dev.formiga.control.fit.FitLog;
import dev.formiga.control.fit.FittedConstant;
import dev.formiga.control.fit.Fitter;
import dev.formiga.control.fit.Prediction;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.yaml.ScenarioText;
import dev.formiga.fleet.page.FitReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Finds a scenario's unknown constants and noises from logs.",
    footer = "  formiga fit config/kiln.yaml config/kiln.csv --test config/kiln-test.csv")
final class FitCommand implements Callable<Integer> {
  private static final int DEFAULT_WARM_UP = 50;

  @SuppressWarnings("NullAway.Init")
  @Parameters(
      index = "0",
      paramLabel = "SCENARIO",
      description = "A scenario with a sensor, and constants written as {guess, min, max}.")
  private Path file;

  @SuppressWarnings("NullAway.Init")
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "LOG.csv",
      description =
          "Logs with a column for each sensor and action variable, each a run of its own.")
  private List<Path> logs;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FITTED.yaml",
      description =
          "Where to write the fitted scenario. Default: NAME-fitted.yaml, in this folder.")
  private @Nullable Path output;

  @Option(
      names = "--test",
      paramLabel = "LOG.csv",
      description = "A log that is not fitted, on which the fitted model runs free.")
  private @Nullable Path test;

  @Option(
      names = "--warm-up",
      paramLabel = "ROWS",
      description = "The steps that are filtered before a free run. Default: 50.")
  private @Nullable Integer warmUp;

  @Option(
      names = "--starts",
      paramLabel = "N",
      description = "The points to search from, the first of which is the guess. Default: 8.")
  private int starts = Fitter.DEFAULT_STARTS;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Plot the fit, the free run and the residuals.")
  private @Nullable Path report;

  @Mixin private final RepeatOption timing = new RepeatOption();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    ScenarioText text = ScenarioText.read(file);
    Fitter fitter = new Fitter(text.scenario());
    Path target = checkOptions();
    List<FitLog> fitted = logs.stream().map(log -> FitLog.read(text.scenario(), log)).toList();
    FitLog held = test == null ? null : FitLog.read(text.scenario(), test);
    int filtered = warmUp == null ? DEFAULT_WARM_UP : warmUp;
    if (held != null) held.requireReadingsAfter(filtered);
    Fit fit;
    try (ProgressDisplay progress = new ProgressDisplay("fitting", print.err())) {
      fit = timing.measure(() -> fitter.fit(fitted, starts, progress));
    }
    text.write(target, fit.values());
    Prediction freeRun = held == null ? null : fit.freeRun(held, filtered);
    List<String> warnings = new ArrayList<>(fit.warnings());
    if (held != null) warnings.addAll(held.warnings());
    if (report != null) new FitReport(fit, freeRun).write(report);
    printJson(fit, freeRun, warnings);
    printLines(fit, freeRun);
    print.line("Wrote %s%s.", target, report == null ? "" : " and " + report);
    warnings.forEach(print::warn);
    return 0;
  }

  /** Returns where the fitted scenario goes. */
  private Path checkOptions() throws IOException {
    if (warmUp != null && test == null)
      throw new InputException(
          "--warm-up", "a warm-up belongs to a free run on a test log", "Add --test LOG.csv");
    Path target = output != null ? output : OutputPaths.named(file, "-fitted.yaml");
    List<Path> inputs = new ArrayList<>(logs);
    inputs.add(file);
    if (test != null) inputs.add(test);
    OutputPaths.checkAll(Arrays.asList(target, report), inputs.toArray(Path[]::new));
    return target;
  }

  private void printJson(Fit fit, @Nullable Prediction freeRun, List<String> warnings) {
    Map<String, @Nullable Double> stderr = new LinkedHashMap<>();
    Map<String, double @Nullable []> intervals = new LinkedHashMap<>();
    for (FittedConstant constant : fit.constants()) {
      boolean hasError = constant.stderr().isPresent();
      stderr.put(constant.name(), hasError ? constant.stderr().getAsDouble() : null);
      intervals.put(
          constant.name(), hasError ? new double[] {constant.low(), constant.high()} : null);
    }
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("constants", fit.values());
    json.put("stderr", stderr);
    json.put("intervals", intervals);
    json.put("log_likelihood", fit.logLikelihood());
    if (freeRun != null) json.put("test_rms", freeRun.rms());
    json.put("seconds", timing.seconds());
    json.put("warnings", warnings);
    print.jsonWithNulls(json);
  }

  private void printLines(Fit fit, @Nullable Prediction freeRun) {
    print.line("Fitted %s.", fit.summary());
    int width = fit.values().keySet().stream().mapToInt(String::length).reduce(8, Math::max);
    String row = "  %-" + width + "s %12s %10s   %s";
    print.line(row, "constant", "value", "stderr", "95% interval");
    for (FittedConstant constant : fit.constants()) {
      if (constant.stderr().isEmpty()) {
        print.line(row, constant.name(), Numbers.show(constant.value(), 5), "-", "-");
        continue;
      }
      double stderr = constant.stderr().getAsDouble();
      // There are enough digits to tell the ends of the interval apart.
      int digits =
          (int) Math.max(4, Math.min(10, 3 + Math.log10(Math.abs(constant.value()) / stderr)));
      print.line(
          row,
          constant.name(),
          Numbers.show(constant.value(), digits),
          Numbers.show(stderr, 2),
          Numbers.show(constant.low(), digits) + " to " + Numbers.show(constant.high(), digits));
    }
    if (freeRun == null) return;
    freeRun
        .rms()
        .forEach(
            (sensor, rms) ->
                print.line(
                    "Running free on %s, the RMS error of %s is %s.",
                    freeRun.log().name(), sensor, Numbers.show(rms, 3)));
  }
}
