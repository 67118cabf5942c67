package dev.formiga.cli.filter;

import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.options.RepeatOption;
import dev.formiga.cli.output.Output;
import dev.formiga.cli.output.ProgressDisplay;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.ParticleFilter;
import dev.formiga.control.filter.ReadingSeries;
import dev.formiga.control.filter.output.BeliefColumns;
import dev.formiga.control.filter.output.EstimateRecorder;
import dev.formiga.control.filter.output.EstimateTable;
import dev.formiga.control.filter.output.Estimates;
import dev.formiga.control.filter.output.FilterSummary;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.page.FilterReport;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.io.UncheckedIOException;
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
    description = "Estimates the state from a file of readings; exactly, where that is possible.",
    footer = "  formiga filter config/tank.yaml config/tank.csv --report tank.html")
final class FilterCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Parameters(index = "0", paramLabel = "SCENARIO", description = "A scenario with a sensor.")
  private Path file;

  @SuppressWarnings("NullAway.Init")
  @Parameters(
      index = "1",
      paramLabel = "READINGS.csv",
      description = "A log with a column for each sensor and action variable.")
  private Path readings;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE.csv",
      description =
          "Where to write the estimates. Default, unless --json: NAME-estimates.csv, in this folder.")
  private @Nullable Path output;

  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Plot the readings, the estimates and the ESS.")
  private @Nullable Path report;

  @Option(
      names = "--quantiles",
      paramLabel = "P",
      split = ",",
      description = "Their levels. Default: 0.05,0.5,0.95 in CSV, and none in JSON.")
  private double @Nullable [] levels;

  @Mixin private final FilterSettings settings = new FilterSettings();
  @Mixin private final EssForecastOptions plan = new EssForecastOptions();
  @Mixin private final RepeatOption timing = new RepeatOption();
  @Mixin private final Output print = new Output();

  private record FilterRun(
      Filter filter,
      FilterSummary summary,
      @Nullable Estimates estimates,
      @Nullable FilterReport reportPage) {}

  @Override
  public Integer call() throws IOException {
    ReadingSeries series = new ReadingSeries(Scenario.load(file), readings);
    Scenario scenario = series.scenario();
    checkOptions();
    int steps = series.check();
    if (steps == 0)
      throw new InputException(
          readings.toString(), "there are no readings under the header", "Add a row for each step");
    if (plan.isWanted()) return plan.run(scenario, series, settings.options(), timing, print);
    Filters filters = new Filters(scenario, settings.options());
    FilterRun result;
    try (ProgressDisplay progress = new ProgressDisplay("filtering", print.err())) {
      result = timing.measure(() -> run(scenario, filters.start(), series, steps, progress));
    }
    if (report != null && result.reportPage != null)
      result.reportPage.write(report, readings, result.filter, result.summary);
    show(result, series.warnings());
    return 0;
  }

  private void checkOptions() throws IOException {
    for (double level : levels == null ? new double[0] : levels) {
      if (!(level > 0 && level < 1))
        throw new InputException(
            "--quantiles",
            level + " is not a level",
            "Give numbers between 0 and 1, as in 0.05,0.95");
    }
    if (plan.isWanted() && (output != null || report != null))
      throw new InputException(
          "--plan", "a plan has no estimates to write", "Leave out --output and --report");
    if (output == null && !print.isJson() && !plan.isWanted())
      output = OutputPaths.named(readings, "-estimates.csv");
    OutputPaths.checkAll(Arrays.asList(output, report), file, readings);
  }

  private FilterRun run(
      Scenario scenario, Filter filter, ReadingSeries series, int steps, Progress progress) {
    FilterSummary summary = new FilterSummary();
    Estimates estimates = print.isJson() ? new Estimates(figures(scenario), steps) : null;
    FilterReport reportPage = report == null ? null : new FilterReport(scenario, steps);
    List<EstimateRecorder> recorders =
        new ArrayList<>(
            List.<EstimateRecorder>of(
                summary, (after, reading) -> progress.report(after.step() + 1L, steps)));
    if (estimates != null) recorders.add(estimates);
    if (reportPage != null) recorders.add(reportPage);
    AtomicFile.Content table =
        out -> {
          try (EstimateTable csv =
              new EstimateTable(out, figures(scenario, 0.05, 0.5, 0.95), filter)) {
            recorders.add(csv);
            EstimateRecorder.run(filter, series, recorders);
          }
        };
    try {
      if (output != null) AtomicFile.write(output, table);
      else EstimateRecorder.run(filter, series, recorders);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new FilterRun(filter, summary, estimates, reportPage);
  }

  private BeliefColumns figures(Scenario scenario, double... usual) {
    return new BeliefColumns(scenario.plant().states(), levels != null ? levels : usual);
  }

  private void show(FilterRun result, List<String> aboutRows) {
    Filter filter = result.filter;
    List<String> warnings = new ArrayList<>(aboutRows);
    warnings.addAll(result.summary.warnings(filter));
    if (result.estimates != null) {
      Map<String, Object> json = new LinkedHashMap<>();
      json.put("method", filter.method());
      if (filter instanceof ParticleFilter particles) json.put("particles", particles.particles());
      json.put("log_likelihood", filter.logLikelihood());
      json.put("seconds", timing.seconds());
      json.put("warnings", warnings);
      json.putAll(result.estimates.asMap());
      print.json(json);
    }
    print.line("Filtered %s.", result.summary.summary(filter));
    print.line("Wrote %s%s.", String.valueOf(output), report == null ? "" : " and " + report);
    warnings.forEach(print::warn);
  }
}
