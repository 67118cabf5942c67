package dev.formiga.control.fit;

import java.util.Arrays;
import java.util.List;

/** One sensor's standardised errors of prediction over all the fitted logs. */
public final class Residuals {
  /** For each log, those of the steps that have a reading. */
  private final List<double[]> runs;

  Residuals(List<Prediction> predictions, int sensor) {
    runs =
        predictions.stream()
            .map(each -> Arrays.stream(each.residuals(sensor)).filter(Double::isFinite).toArray())
            .toList();
  }

  /** Their number. */
  public long count() {
    return runs.stream().mapToLong(run -> run.length).sum();
  }

  /** Their root mean square, which is near 1 if the noises are right. */
  public double rms() {
    return Math.sqrt(products(0) / (double) count());
  }

  /** Their correlation with those so many readings later, which is near 0 if the model is right. */
  public double autocorrelation(int lag) {
    return products(lag) / products(0);
  }

  private double products(int lag) {
    double sum = 0;
    for (double[] run : runs) {
      for (int i = lag; i < run.length; i++) sum += run[i] * run[i - lag];
    }
    return sum;
  }
}
