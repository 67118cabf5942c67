package dev.formiga.control.model.density;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds whether a sensor's readings lie on a circle. They do if its mean turns with a periodic
 * variable at a fixed ratio, as {@code heading}, {@code heading + bias} and {@code
 * wrap(heading)*180/pi} do. The mean is judged by evaluating it, so it may also be Java code.
 */
public final class SensorCircle {
  private static final int PROBES = 31;

  /** The share of a turn over which a slope is measured. */
  private static final double SLOPE_STEP = 1.0 / 1024;

  /** Two readings this share of a turn apart differ only by rounding. */
  private static final double ROUNDING = 1e-9;

  private final Space states;
  private final ToDoubleFunction<double[]> mean;
  private final SplittableRandom random = new SplittableRandom(0);

  /** The state's variables, then a t of 0. */
  private final double[] slots;

  private SensorCircle(Space states, ToDoubleFunction<double[]> mean) {
    this.states = states;
    this.mean = mean;
    slots = new double[states.dimension() + 1];
  }

  /**
   * The circle of a sensor's readings, or null if they lie on a line.
   *
   * @param mean the sensor's mean, from the state's variables and then t
   */
  public static @Nullable Axis of(Space states, ToDoubleFunction<double[]> mean) {
    for (int v = 0; v < states.dimension(); v++) {
      Axis circle = states.circle(v);
      Axis readings = circle == null ? null : new SensorCircle(states, mean).turningWith(v, circle);
      if (readings != null) return readings;
    }
    return null;
  }

  private @Nullable Axis turningWith(int variable, Axis circle) {
    double turn = circle.max() - circle.min();
    double[] slopes = new double[PROBES];
    Arrays.setAll(slopes, i -> change(variable, SLOPE_STEP * turn) / (SLOPE_STEP * turn));
    Arrays.sort(slopes);
    double slope = slopes[PROBES / 2]; // The median ignores the probes that cross a jump.
    double length = Math.abs(slope) * turn;
    if (!(length > Double.MIN_NORMAL && Double.isFinite(length))) return null;
    Axis readings =
        Math.abs(slope - 1) < ROUNDING ? circle : Axis.continuous(circle.name(), 0, length, true);
    for (int i = 0; i < PROBES; i++) {
      double step = random.nextDouble(turn);
      double miss = readings.difference(change(variable, step), slope * step);
      if (!(Math.abs(miss) <= ROUNDING * length)) return null;
    }
    return readings;
  }

  /** How the mean changes at a random state when a periodic variable moves on by a step. */
  private double change(int variable, double step) {
    if (states.size() > 0) states.point(random.nextInt(states.size()), slots, 0);
    for (int v = 0; states.size() == 0 && v < states.dimension(); v++) {
      Axis range = Objects.requireNonNull(states.axis(v));
      slots[v] = random.nextDouble(range.min(), range.max());
    }
    double before = mean.applyAsDouble(slots);
    slots[variable] = states.wrap(variable, slots[variable] + step);
    return mean.applyAsDouble(slots) - before;
  }
}
