package dev.formiga.simulator.metrics;

import dev.formiga.runtime.space.Axis;
import org.jspecify.annotations.Nullable;

/**
 * Records a periodic variable. Its own channel holds its distance from a centre, the short way
 * round. Two more hold its cosine and its sine, whose sums can be merged and give its direction.
 *
 * @param own the variable's own channel
 * @param cosine the channel of its cosine, which that of its sine follows
 */
record CircleChannel(Axis circle, int own, int cosine) {
  /** Adds the first values. With no weights, each counts once. */
  void add(
      StepStats stats, double[] values, double @Nullable [] weights, int count, double centre) {
    for (int i = 0; i < count; i++) {
      double weight = weights == null ? 1 : weights[i];
      stats.add(own, circle.difference(values[i], centre), weight);
      stats.add(cosine, Math.cos(circle.radians(values[i])), weight);
      stats.add(cosine + 1, Math.sin(circle.radians(values[i])), weight);
    }
  }

  /** The mean direction, or NaN if there are no values. */
  double mean(StepStats stats) {
    return circle.direction(stats.mean(cosine), stats.mean(cosine + 1));
  }

  /**
   * Some circular standard deviations, but at most half a turn. That deviation is √(−2 ln R) for a
   * mean unit vector of length R, which is σ for a normal that is wrapped round the circle.
   */
  double reach(StepStats stats, double deviations) {
    double length = Math.min(1, Math.hypot(stats.mean(cosine), stats.mean(cosine + 1)));
    return Math.min(Math.PI, deviations * Math.sqrt(-2 * Math.log(length))) / circle.radians(1);
  }
}
