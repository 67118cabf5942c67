package dev.formiga.cli.filter;

import dev.formiga.cli.options.RepeatOption;
import dev.formiga.cli.output.Output;
import dev.formiga.control.filter.EssForecast;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.ReadingSeries;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** A mixin for {@code filter --plan}. */
final class EssForecastOptions {
  @Option(
      names = "--plan",
      description = "Predict when a particle filter resamples, and how many particles it needs.")
  private boolean wanted;

  @Option(
      names = "--ess",
      paramLabel = "E",
      description = "With --plan: the least effective sample size wanted. Default: 1000.")
  private double ess = 1000;

  boolean isWanted() {
    return wanted;
  }

  int run(
      Scenario scenario,
      ReadingSeries series,
      FilterOptions options,
      RepeatOption timing,
      Output print) {
    if (!(ess >= 1 && ess <= 1e12))
      throw new InputException(
          "--ess", Numbers.show(ess) + " is not a sample size", "Give a number from 1 to 1e12");
    EssForecast.Forecast forecast =
        timing.measure(() -> EssForecast.forecast(scenario, series, options));
    series.warnings().forEach(print::warn);
    int worst = forecast.worst();
    double particles = Math.ceil(ess * forecast.statistic().get(worst));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("particles", particles < 1e15 ? (Object) (long) particles : (Object) particles);
    json.put("log_likelihood", forecast.logLikelihood());
    json.put("seconds", timing.seconds());
    json.put("resampled", forecast.resampled());
    json.put("collapsed", forecast.collapsed());
    json.put("statistic", forecast.statistic());
    print.json(json);
    String steps =
        forecast.resampled().stream().map(String::valueOf).collect(Collectors.joining(" "));
    print.line(
        "A large filter resamples at %,d of %,d steps%s",
        forecast.resampled().size(),
        forecast.statistic().size(),
        steps.isEmpty() ? "." : ": " + steps);
    print.line(
        "N/ESS peaks at %.4g, at step %d, so an ESS of %s throughout needs %s particles.",
        forecast.statistic().get(worst), worst, Numbers.show(ess), Numbers.show(particles));
    if (!forecast.collapsed().isEmpty())
      print.warn(
          "The weights collapse at steps "
              + forecast.collapsed()
              + ": no likely state explains the reading there.");
    return 0;
  }
}
