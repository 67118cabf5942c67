package dev.formiga.fleet.source;

import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Follows one number of the readings, and decides when its sensor counts as frozen. It learns from
 * the recent values how coarse and how noisy the sensor is. Its caller has the model, and says at
 * each step whether the number should have moved.
 */
final class RepeatedReading {
  private static final int HISTORY = 16;

  /** The model must be contradicted at this many steps in a row, since readings may lag. */
  private static final int CONTRADICTIONS = 3;

  /** A noisy sensor is not expected to repeat a value at this many steps in a row. */
  private static final int NOISY_REPEATS = 8;

  /** The first and the longest number of steps to wait before another try. */
  private static final int FIRST_WAIT = 16;

  private static final int MAX_WAIT = 256;

  /** What the sensor has sent since the step before. */
  enum Arrival {
    NOTHING,
    SAME_VALUE,
    NEW_VALUE
  }

  private final String name;

  /** The circle of the values, or null if they lie on a line. */
  private final @Nullable Axis circle;

  /** The values that the reading has changed to, in a ring. */
  private final double[] values = new double[HISTORY];

  private long count;
  private Arrival arrival = Arrival.NOTHING;
  private long repeats;
  private long longestRest;
  private int contradictions;
  private long waited;
  private int wait = FIRST_WAIT;

  /** Follows the number with this key. */
  RepeatedReading(String name) {
    this(name, null);
  }

  /** Follows a number whose values may lie on a circle. */
  RepeatedReading(String name, @Nullable Axis circle) {
    this.circle = circle;
    this.name = name;
  }

  /** Takes the number from a reading, which may lack it. */
  void read(Reading reading) {
    double value = reading.number(name);
    if (Double.isNaN(value)) return;
    if (count > 0 && value == value()) {
      if (arrival == Arrival.NOTHING) arrival = Arrival.SAME_VALUE;
    } else {
      values[(int) (count++ % HISTORY)] = value;
      arrival = Arrival.NEW_VALUE;
    }
  }

  /** Begins a step. A new value ends any doubt about the sensor. */
  Arrival nextStep() {
    Arrival taken = arrival;
    arrival = Arrival.NOTHING;
    if (taken == Arrival.SAME_VALUE) repeats++;
    if (taken == Arrival.NEW_VALUE) {
      if (waited == 0 && wait == FIRST_WAIT) longestRest = Math.max(longestRest, repeats);
      repeats = 0;
      contradictions = 0;
      waited = 0;
      wait = FIRST_WAIT;
    }
    if (isFrozen()) waited++;
    return taken;
  }

  /** Notes whether the model says that the value, which has just repeated, must have moved. */
  void onRepeat(boolean mustHaveMoved) {
    if (!isFrozen()) contradictions = mustHaveMoved ? contradictions + 1 : 0;
  }

  /** Whether nothing may act on this sensor. */
  boolean isFrozen() {
    return contradictions >= CONTRADICTIONS;
  }

  /**
   * Trusts a frozen sensor again, if it has waited long enough. This is for a plant that may only
   * be at rest because no agent was listening, and whose reading would then never move.
   *
   * @return whether it is trusted again
   */
  boolean tryAgain() {
    if (waited < wait) return false;
    contradictions = 0;
    waited = 0;
    wait = Math.min(MAX_WAIT, 2 * wait);
    return true;
  }

  /** The latest value. */
  double value() {
    return before(0);
  }

  /** Whether the sensor has ever sent two different values. */
  boolean hasMoved() {
    return count > 1;
  }

  /**
   * The least difference between recent values, which is the step of a coarse sensor.
   *
   * @param assumed the most that it is taken to be until the reading has changed three times
   */
  double resolution(double assumed) {
    double[] sorted = Arrays.copyOf(values, (int) Math.min(count, HISTORY));
    Arrays.sort(sorted);
    double least = count > 3 ? Double.POSITIVE_INFINITY : assumed;
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] > sorted[i - 1]) least = Math.min(least, sorted[i] - sorted[i - 1]);
    }
    return least;
  }

  /** Whether it came to its value by at least so many changes in a row, none above the size. */
  boolean arrivedBy(int changes, double size) {
    if (count <= changes) return false;
    for (int back = 0; back < changes; back++) {
      if (Math.abs(change(back)) > size) return false;
    }
    return true;
  }

  /** Whether the recent values went up and down, typically by many times the resolution. */
  boolean isNoisy(double resolution) {
    int changes = (int) Math.min(count, HISTORY) - 1;
    int turns = 0;
    int large = 0;
    for (int back = 0; back < changes; back++) {
      if (back > 0 && change(back) * change(back - 1) < 0) turns++;
      if (Math.abs(change(back)) >= 4 * resolution) large++;
    }
    return turns >= HISTORY / 4 && 2 * large > changes;
  }

  /**
   * Whether the value has stayed for far longer than any did before. The highest and the lowest of
   * the recent values never count, since either may be the end of the sensor's scale. A circle has
   * no such end.
   */
  boolean restsUnusually() {
    if (repeats < NOISY_REPEATS + 2 * longestRest) return false;
    if (circle != null) return true;
    boolean above = false;
    boolean below = false;
    for (int back = 1; back < Math.min(count, HISTORY); back++) {
      above |= before(back) > value();
      below |= before(back) < value();
    }
    return above && below;
  }

  /** Says why a frozen sensor keeps the fleet safe. */
  String problem() {
    return "the reading \""
        + name
        + "\" repeats "
        + Space.format(value())
        + " although the model says that it must have moved, so its sensor is frozen or no agent"
        + " is acting";
  }

  private double change(int back) {
    return circle == null
        ? before(back) - before(back + 1)
        : circle.difference(before(back), before(back + 1));
  }

  private double before(int back) {
    return values[Math.floorMod(count - 1 - back, HISTORY)];
  }
}
