package dev.formiga.control.geometry;

import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;

/** Straight paths between two distributions. A position runs from 0, at r, to 1, at the other. */
public final class Geodesics {
  private Geodesics() {}

  /** (1 − a)·r + a·p. */
  public static double[] mixture(double[] r, double[] p, double a) {
    check(r, p, a);
    double[] point = new double[r.length];
    Arrays.setAll(point, i -> (1 - a) * r[i] + a * p[i]);
    return point;
  }

  /** r^(1−b)·q^b, normalised. The ends must share an outcome. */
  public static double[] exponential(double[] r, double[] q, double b) {
    return alpha(r, q, 1, b);
  }

  /**
   * ((1 − s)·r^k + s·q^k)^(1/k) with k = (1 − α)/2, normalised. α = −1 is the mixture path, α = 1
   * the exponential one, and α = 0 the shortest in the Fisher metric.
   */
  public static double[] alpha(double[] r, double[] q, double alpha, double s) {
    check(r, q, s);
    if (!Double.isFinite(alpha)) throw new IllegalArgumentException("alpha is " + alpha);
    if (s == 0 || s == 1) return (s == 0 ? r : q).clone();
    double[] point = new double[r.length];
    Arrays.setAll(point, i -> logPowerMean(Math.log(r[i]), Math.log(q[i]), (1 - alpha) / 2, s));
    if (LogWeights.normalize(point, point) > Double.NEGATIVE_INFINITY) return point;
    throw new IllegalArgumentException("the ends share no outcome, so no such path joins them");
  }

  /** The larger term is taken out, so that nothing overflows and k near 0 loses no digits. */
  private static double logPowerMean(double a, double b, double k, double s) {
    if (k == 0 || a == b) return (1 - s) * a + s * b;
    if (k * b > k * a) return logPowerMean(b, a, k, 1 - s);
    return Double.isInfinite(a) ? a : a + Math.log1p(s * Math.expm1(k * (b - a))) / k;
  }

  private static void check(double[] from, double[] to, double position) {
    Simplex.requireLength(Simplex.require(to), Simplex.require(from).length);
    if (!(position >= 0 && position <= 1))
      throw new IllegalArgumentException("the position " + position + " is not from 0 to 1");
  }
}
