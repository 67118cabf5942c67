package dev.formiga.control.fit;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.stat.StatUtils;

/** One sensor's standardised errors of prediction over all the fitted logs. */
public final class Residuals {
  /** A standard normal is within this with a chance of 90%. */
  private static final double Z_90 = 1.645;

  /** A statistic that is this many of its own stds off is not so by chance. */
  private static final double SIGNIFICANT = 3;

  /** For each log, the standardised errors at the steps that have a reading. */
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

  /** Whether they are larger or more correlated than the model's noises allow, or drift slowly. */
  boolean contradictNoises() {
    double chance = SIGNIFICANT / Math.sqrt((double) count());
    double[] all = runs.stream().flatMapToDouble(Arrays::stream).toArray();
    return Math.abs(autocorrelation(1)) > chance
        || Math.log(rms()) > chance / Math.sqrt(2)
        || (all.length > 0 && Sandwich.of(all).refutes(all.length));
  }

  /** The std that nine in ten of them suggest, which a few wild ones do not inflate. */
  double robustStd() {
    double[] sizes = runs.stream().flatMapToDouble(Arrays::stream).map(Math::abs).toArray();
    return StatUtils.percentile(sizes, 90) / Z_90;
  }

  private double products(int lag) {
    double sum = 0;
    for (double[] run : runs) {
      for (int i = lag; i < run.length; i++) sum += run[i] * run[i - lag];
    }
    return sum;
  }
}
