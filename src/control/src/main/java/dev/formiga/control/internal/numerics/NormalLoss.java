package dev.formiga.control.internal.numerics;

import org.apache.commons.numbers.gamma.Erfc;

/**
 * The standard normal loss function ψ(z) = E[(e − z)⁺] = φ(z) − z·Φ(−z). Kernels and fits need it
 * millions of times, so it is read from Taylor series about tabled points, which are exact to
 * rounding.
 */
public final class NormalLoss {
  /** Tails past this many std count as 0. */
  public static final double REACH = 8;

  private static final int POINTS_PER_UNIT = 64;
  private static final int TERMS = 8;
  private static final double[] SERIES = tabulate();

  private NormalLoss() {}

  /** ψ(z) for z ≥ 0. It is 0 from {@link #REACH} on. */
  public static double at(double z) {
    if (!(z < REACH)) return 0;
    int point = (int) (z * POINTS_PER_UNIT + 0.5);
    double offset = z - (double) point / POINTS_PER_UNIT;
    double square = offset * offset;
    int k = point * TERMS;
    // The terms are summed in pairs, so that few operations wait for each other.
    double low =
        (SERIES[k] + offset * SERIES[k + 1]) + square * (SERIES[k + 2] + offset * SERIES[k + 3]);
    double high =
        (SERIES[k + 4] + offset * SERIES[k + 5])
            + square * (SERIES[k + 6] + offset * SERIES[k + 7]);
    return low + square * square * high;
  }

  /** Φ(−z) = −ψ′(z) for z ≥ 0. It is 0 from {@link #REACH} on. */
  public static double tail(double z) {
    if (!(z < REACH)) return 0;
    int point = (int) (z * POINTS_PER_UNIT + 0.5);
    double offset = z - (double) point / POINTS_PER_UNIT;
    double sum = 0;
    for (int k = TERMS - 1; k >= 1; k--) sum = sum * offset + k * SERIES[point * TERMS + k];
    return -sum;
  }

  /** ψ′ = −Φ(−z) and ψ″ = φ, whose derivatives follow φ⁽ⁿ⁺¹⁾ = −z·φ⁽ⁿ⁾ − n·φ⁽ⁿ⁻¹⁾. */
  private static double[] tabulate() {
    double[] series = new double[((int) (REACH * POINTS_PER_UNIT) + 1) * TERMS];
    double[] derivatives = new double[TERMS];
    for (int start = 0; start < series.length; start += TERMS) {
      double z = (double) start / (TERMS * POINTS_PER_UNIT);
      derivatives[2] = Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
      derivatives[1] = -Erfc.value(z / Math.sqrt(2)) / 2;
      derivatives[0] = derivatives[2] + z * derivatives[1];
      for (int k = 3; k < TERMS; k++)
        derivatives[k] = -z * derivatives[k - 1] - (k - 3) * derivatives[k - 2];
      double factorial = 1;
      for (int k = 0; k < TERMS; k++) {
        series[start + k] = derivatives[k] / factorial;
        factorial *= k + 1;
      }
    }
    return series;
  }
}
