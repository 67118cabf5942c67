package dev.formiga.runtime.law;

import java.nio.IntBuffer;
import java.util.random.RandomGenerator;

/**
 * A distribution over n actions as n − 1 running totals, in units of 2⁻³⁰. A draw of 30 random bits
 * picks the action whose number is the count of totals at or below it, so an action of probability
 * 0 is never picked.
 */
public final class FixedPointCdf {
  /** The bits in a draw. */
  static final int BITS = 30;

  /** Probability 1. */
  public static final int ONE = 1 << BITS;

  /** The first total of a row with no allowed action. */
  public static final int NO_ACTION = -1;

  private static final int MAX_SCAN = 16;

  private FixedPointCdf() {}

  /** The totals in a row. A single action still has one, to carry {@link #NO_ACTION}. */
  public static int width(int actions) {
    return Math.max(1, actions - 1);
  }

  /** A running total of probabilities, rounded to the nearest unit. */
  public static int quantize(double total) {
    // Adding 2^22 leaves units of 2^-30 in the low bits, and costs less than a cast.
    return (int) Double.doubleToRawLongBits(total + 0x1p22);
  }

  /**
   * Writes {@code count} running totals of the first {@code size} probabilities, from {@code start}
   * on. They reach exactly 1 at the last action that is possible, so rounding gives nothing to
   * those after it.
   */
  public static void fill(double[] probabilities, int size, int[] totals, int start, int count) {
    int last = size - 1;
    while (last > 0 && !(probabilities[last] > 0)) last--;
    double total = 0;
    for (int u = 0; u < count; u++) {
      if (u < last) total += probabilities[u];
      totals[start + u] = u < last ? Math.min(ONE, quantize(total)) : ONE;
    }
  }

  /** The next draw: the top 30 bits of one {@code nextLong}. */
  public static int draw(RandomGenerator random) {
    return (int) (random.nextLong() >>> (Long.SIZE - BITS));
  }

  /** The action that a draw picks from the row at {@code start}, or −1 if the row has none. */
  static int pick(IntBuffer totals, int start, int width, int draw) {
    if (totals.get(start) == NO_ACTION) return -1;
    int action = 0;
    int left = width;
    while (left > MAX_SCAN) {
      int half = left / 2;
      if (totals.get(start + action + half - 1) <= draw) action += half;
      left -= half;
    }
    int passed = left;
    for (int i = 0; i < left; i++) passed += (draw - totals.get(start + action + i)) >> 31;
    return action + passed;
  }

  /** The action that a draw picks from probabilities that sum to 1, rounded as a row would be. */
  public static int pick(double[] probabilities, int draw) {
    double total = 0;
    int last = -1;
    for (int action = 0; action < probabilities.length; action++) {
      if (!(probabilities[action] > 0)) continue;
      last = action;
      total += probabilities[action];
      if (draw < quantize(total)) break;
    }
    return last;
  }

  /** The units of probability that the row at {@code start} gives to one of its actions. */
  public static int units(IntBuffer totals, int start, int actions, int action) {
    int upper = action == actions - 1 ? ONE : totals.get(start + action);
    return upper - (action == 0 ? 0 : totals.get(start + action - 1));
  }
}
