package dev.formiga.fleet.page;

import dev.formiga.control.fit.Fit;
import dev.formiga.control.fit.FittedConstant;
import dev.formiga.control.fit.Prediction;
import dev.formiga.control.fit.Residuals;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A page with a fit's constants, its predictions, its free run on a test log, and its residuals.
 */
public final class FitReport {
  private static final int MAX_POINTS = 2000;
  private static final int MAX_LOGS = 6;
  private static final int MAX_SENSORS = 8;
  private static final int LAGS = 30;

  private final Fit fit;
  private final @Nullable Prediction freeRun;
  private final List<String> sensors;

  /** A report on a fit, and on its free run if there is one. */
  public FitReport(Fit fit, @Nullable Prediction freeRun) {
    this.fit = fit;
    this.freeRun = freeRun;
    sensors = fit.predictions().get(0).sensors();
  }

  /** Writes the page. */
  public void write(Path file) throws IOException {
    Scenario scenario = fit.scenario();
    List<String> warnings = new ArrayList<>(fit.warnings());
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("scenario", String.valueOf(scenario.location().file().getFileName()));
    data.put("summary", fit.summary());
    data.put("period", scenario.schedule().period());
    data.put("constants", fit.constants().stream().map(FitReport::constant).toList());
    data.put("logs", fit.predictions().stream().limit(MAX_LOGS).map(this::run).toList());
    data.put("omittedLogs", Math.max(0, fit.predictions().size() - MAX_LOGS));
    data.put("omittedSensors", Math.max(0, sensors.size() - MAX_SENSORS));
    data.put("residuals", drawnSensors().mapToObj(this::residuals).toList());
    if (freeRun != null) {
      data.put("test", run(freeRun));
      warnings.addAll(freeRun.log().warnings());
    }
    data.put("warnings", warnings);
    new Page(FitReport.class, "fit.js").write(file, data);
  }

  private IntStream drawnSensors() {
    return IntStream.range(0, Math.min(MAX_SENSORS, sensors.size()));
  }

  private static Map<String, ?> constant(FittedConstant constant) {
    return Map.of(
        "name", constant.name(),
        "value", constant.value(),
        "stderr", constant.stderr().orElse(Double.NaN),
        "low", constant.low(),
        "high", constant.high());
  }

  private Map<String, ?> run(Prediction prediction) {
    int stride = (prediction.log().steps() - 1) / MAX_POINTS + 1;
    return Map.of(
        "name", String.valueOf(Path.of(prediction.log().name()).getFileName()),
        "stride", stride,
        "warmUp", prediction.warmUp(),
        "sensors", drawnSensors().mapToObj(s -> series(prediction, s, stride)).toList());
  }

  /**
   * A long log is drawn at one step in each stretch: the first that has a reading, so that a sensor
   * which is seldom read still shows.
   */
  private Map<String, ?> series(Prediction prediction, int sensor, int stride) {
    double[] errors = prediction.errors(sensor);
    int[] steps =
        IntStream.iterate(0, from -> from < errors.length, from -> from + stride)
            .map(
                from ->
                    IntStream.range(from, Math.min(errors.length, from + stride))
                        .filter(t -> !Double.isNaN(errors[t]))
                        .findFirst()
                        .orElse(from))
            .toArray();
    return Map.of(
        "name", sensors.get(sensor),
        "steps", steps,
        "means", pick(prediction.means(sensor), steps),
        "stds", pick(prediction.stds(sensor), steps),
        "errors", pick(errors, steps),
        "rms", prediction.rms().getOrDefault(sensors.get(sensor), Double.NaN));
  }

  private static double[] pick(double[] values, int[] steps) {
    return IntStream.of(steps).mapToDouble(t -> values[t]).toArray();
  }

  private Map<String, ?> residuals(int sensor) {
    Residuals residuals = fit.residuals(sensor);
    return Map.of(
        "name", sensors.get(sensor),
        "count", residuals.count(),
        "rms", residuals.rms(),
        "correlations",
            IntStream.rangeClosed(1, LAGS).mapToDouble(residuals::autocorrelation).toArray());
  }
}
