package dev.formiga.control.model.start;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Lyapunov;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import java.util.Arrays;
import java.util.Optional;
import org.ejml.simple.SimpleMatrix;

/**
 * The one state at which a plant comes to rest under the mean of {@code ideal.action}, with no
 * noise, from starts that are scattered over its ranges.
 */
final class RestingPoint {
  private static final int STARTS = 64;

  /** The most steps for which one start is followed. */
  private static final int MAX_STEPS = 1 << 17;

  /** Within this share of each range from a stable point, the plant is taken to go there. */
  private static final double NEAR = 1e-2;

  /** Two resting points are the same if they are within this share of each range. */
  private static final double SAME = 1e-4;

  /** The plant is at rest if it would move by less than this share of each range. */
  private static final double STILL = 1e-12;

  /** A plant that is this many ranges from its start has run away. */
  private static final double RUNAWAY = 1e6;

  private static final int MAX_NEWTON_STEPS = 20;

  private final NominalStep step;
  private final Location at;
  private final int n;

  private RestingPoint(NominalStep step, Location at) {
    this.step = step;
    this.at = at;
    n = step.states.dimension();
  }

  /** Finds the point, and refuses a plant that has several or none. */
  static double[] of(NominalStep step, Location at) {
    RestingPoint search = new RestingPoint(step, at);
    double[][] shares = NominalStart.strata(search.n, STARTS, new Noise(0, 0));
    double[] first = search.from(Vectors.column(shares, 0));
    for (int k = 1; k < STARTS; k++) {
      double[] other = search.from(Vectors.column(shares, k));
      if (search.isWithin(SAME, step.difference(other, first))) continue;
      throw search.refusal(
          "it settles at more than one point, such as %s and %s"
              .formatted(step.show(first), step.show(other)));
    }
    return first;
  }

  /** Follows the plant from a start, which is given as a share of each range, until it settles. */
  private double[] from(double[] shares) {
    double[] start = new double[n];
    Arrays.setAll(start, v -> step.axis(v).min() + shares[v] * step.range(v));
    double[] state = start;
    for (int t = 1; t <= MAX_STEPS; t++) {
      double[] next = step.placeAt(state) ? step.next() : Vectors.unknown(n);
      if (!isWithin(RUNAWAY, step.difference(next, start)))
        throw refusal("from " + step.show(start) + " it runs away, or its step becomes undefined");
      if (isWithin(STILL, step.difference(next, state))) return next;
      state = next;
      Optional<double[]> rest =
          Integer.bitCount(t) <= 2 ? stablePointNear(state) : Optional.empty();
      if (rest.isPresent()) return rest.get();
    }
    throw refusal(
        "from %s it is still moving after %s, at %s"
            .formatted(step.show(start), Numbers.count(MAX_STEPS, "step"), step.show(state)));
  }

  /** Newton's method, which gives up as soon as it meets an unstable point or one that is far. */
  private Optional<double[]> stablePointNear(double[] state) {
    double[] point = state;
    for (int k = 0; k < MAX_NEWTON_STEPS && step.placeAt(point); k++) {
      SimpleMatrix slopes = step.slopes();
      if (!Lyapunov.isStable(slopes)) break;
      SimpleMatrix change =
          SimpleMatrix.identity(n).minus(slopes).solve(step.difference(step.next(), point));
      point = step.moved(point, change);
      if (!isWithin(NEAR, step.difference(point, state))) break;
      if (isWithin(SAME / 100, change)) return Optional.of(point);
    }
    return Optional.empty();
  }

  private boolean isWithin(double share, SimpleMatrix difference) {
    for (int v = 0; v < n; v++) {
      if (!(Math.abs(difference.get(v)) <= share * step.range(v))) return false;
    }
    return true;
  }

  private InputException refusal(String found) {
    return NominalStart.refusal(at, found);
  }
}
