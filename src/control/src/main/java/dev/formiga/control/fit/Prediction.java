package dev.formiga.control.fit;

import dev.formiga.control.io.InputException;
import dev.formiga.control.step.DifferentiableStep;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a fitted model predicts for each reading of a log. During the warm-up each prediction uses
 * all earlier readings. After it the model runs free, on the log's actions and signals alone.
 */
public final class Prediction {
  private final FitLog log;
  private final List<String> sensors;
  private final int warmUp;

  // These are indexed by the sensor, and then by the step.
  private final double[][] means;
  private final double[][] stds;
  private final double[][] errors;

  /** Runs the filter, and refuses a log on which the model is undefined. */
  Prediction(FitModel model, FitLog log, double[] constants, int warmUp) {
    this.log = log;
    this.warmUp = warmUp;
    sensors = model.equations.sensorNames;
    means = new double[sensors.size()][log.steps()];
    stds = new double[sensors.size()][log.steps()];
    errors = new double[sensors.size()][log.steps()];
    Substeps substeps =
        new Substeps(log.steps(), DifferentiableStep.ACCURACY, Double.POSITIVE_INFINITY);
    String failure =
        new GaussianFilter(model).run(log, constants, warmUp, substeps, new Recorder());
    if (failure != null)
      throw new InputException(
          log.name(),
          "with the fitted constants, " + failure,
          "Keep the equations defined and bounded wherever this log leads, as with sqrt(max(x, 0))");
  }

  private final class Recorder implements GaussianFilter.Listener {
    @Override
    public void predicted(int t, int sensor, double[] mean, double[] variance, double error) {
      means[sensor][t] = mean[0];
      stds[sensor][t] = Math.sqrt(variance[0]);
      errors[sensor][t] = error;
    }

    @Override
    public boolean wantsGaps() {
      return true;
    }
  }

  /** The log that is predicted. */
  public FitLog log() {
    return log;
  }

  /** The sensors' names. The other methods take a position in this list. */
  public List<String> sensors() {
    return sensors;
  }

  /** The number of steps whose readings the model was given. */
  public int warmUp() {
    return warmUp;
  }

  /** A sensor's reading at each step, or NaN. */
  public double[] readings(int sensor) {
    return log.readings[sensor].clone();
  }

  /** The reading that was expected at each step. */
  public double[] means(int sensor) {
    return means[sensor].clone();
  }

  /** The std that each step's error should have. */
  public double[] stds(int sensor) {
    return stds[sensor].clone();
  }

  /** Each reading less its prediction, the short way round on a circle; NaN if there is none. */
  public double[] errors(int sensor) {
    return errors[sensor].clone();
  }

  /** Each error over its std. If the model is right, these are independent standard normals. */
  public double[] residuals(int sensor) {
    double[] residuals = new double[log.steps()];
    Arrays.setAll(residuals, t -> errors[sensor][t] / stds[sensor][t]);
    return residuals;
  }

  /** The root mean square error of the free run, for each sensor that has a reading in it. */
  public Map<String, Double> rms() {
    Map<String, Double> rms = new LinkedHashMap<>();
    for (int s = 0; s < errors.length; s++) {
      String name = sensors.get(s);
      Arrays.stream(errors[s])
          .skip(warmUp)
          .filter(error -> !Double.isNaN(error))
          .map(error -> error * error)
          .average()
          .ifPresent(mean -> rms.put(name, Math.sqrt(mean)));
    }
    return rms;
  }
}
