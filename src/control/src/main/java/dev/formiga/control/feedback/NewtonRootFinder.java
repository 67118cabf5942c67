package dev.formiga.control.feedback;

import java.util.function.DoubleFunction;

/** Finds where an increasing function meets a level, by Newton steps kept inside a bracket. */
final class NewtonRootFinder {
  private static final int MAX_STEPS = 60;

  private NewtonRootFinder() {}

  /** A mean under an exponential tilt. Its slope in the tilt is the variance. */
  record TiltedMoments(double mean, double variance) {}

  /** The tilt within ±limit whose mean is nearest to the level, to within the tolerance. */
  static double of(
      DoubleFunction<TiltedMoments> curve,
      double level,
      double limit,
      double tolerance,
      double guess) {
    double low = -limit;
    double high = limit;
    double tilt = guess;
    for (int i = 0; i < MAX_STEPS && high - low > 1e-7 * limit; i++) {
      TiltedMoments moments = curve.apply(tilt);
      double miss = moments.mean() - level;
      if (Math.abs(miss) <= tolerance) break;
      if (miss > 0) high = tilt;
      else low = tilt;
      double next = tilt - miss / moments.variance();
      tilt = next > low && next < high ? next : (low + high) / 2;
    }
    return tilt;
  }
}
