package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Points;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * The leading bits of many distributions' running totals, four to a word, from which a block of
 * items draws quickly. An outcome's number is the count of totals at or below a uniform draw. The
 * leading bits of the draw nearly always settle that count. When they equal those of a total, the
 * owner of the exact totals decides, so nothing is rounded. Threads may share one once it is
 * filled.
 *
 * <p>Each pass over a block does one simple thing, so that the compiler can run the comparisons on
 * vectors.
 */
public final class PackedCdf {
  /** The number of leading bits that are kept of each total. */
  public static final int BITS = 15;

  /** With more outcomes than this, a search for each item is quicker. */
  public static final int MAX_OUTCOMES = 65;

  private static final int LANES = 4;
  private static final int LANE_BITS = Long.SIZE / LANES;
  private static final int LARGEST = (1 << BITS) - 1;
  private static final long ALL_LARGEST = LARGEST * 0x0001_0001_0001_0001L;

  // The lowest and the highest bit of both lanes in half a word.
  private static final int ONES = 0x0001_0001;
  private static final int SIGNS = ONES << BITS;

  /** Decides the draws that the leading bits leave open. */
  public interface Exact {
    /** The outcome of a draw with these leading bits, whose other bits come from the stream. */
    int pick(int row, int leadingBits, RandomGenerator noise);
  }

  /** One thread's room for the draws of a block. */
  public static final class Scratch {
    private final int[] draws = new int[Points.BLOCK];

    // The two halves of one word of each item's row.
    private final int[] low = new int[Points.BLOCK];
    private final int[] high = new int[Points.BLOCK];
  }

  /** The totals, as [word of the row][row]. */
  private final long[][] words;

  private final Exact exact;

  /** Room for rows of up to so many outcomes. Each total is 1 until it is set. */
  public PackedCdf(int rows, int outcomes, Exact exact) {
    this.exact = exact;
    words = new long[Math.max(1, (outcomes - 1 + LANES - 1) / LANES)][rows];
    for (long[] column : words) Arrays.fill(column, ALL_LARGEST);
  }

  /**
   * Sets the total probability of a row's outcomes up to and including one that is not its last.
   */
  public void set(int row, int outcome, double total) {
    long[] column = words[outcome / LANES];
    int shift = outcome % LANES * LANE_BITS;
    long leading = Math.min(LARGEST, (long) (total * (1 << BITS)));
    column[row] = (column[row] & ~((long) LARGEST << shift)) | leading << shift;
  }

  /** Draws an outcome from each of the first {@code count} listed rows, at most a block of them. */
  public void draw(int[] rows, int count, RandomGenerator noise, int[] outcomes, Scratch scratch) {
    fillDraws(noise, scratch.draws, count);
    Arrays.fill(outcomes, 0, count, 0);
    for (long[] column : words) {
      lookUp(column, rows, count, scratch.low, scratch.high);
      compare(scratch.draws, scratch.low, count, outcomes);
      compare(scratch.draws, scratch.high, count, outcomes);
    }
    for (int i = nextOpen(outcomes, 0, count); i < count; i = nextOpen(outcomes, i + 1, count))
      outcomes[i] = exact.pick(rows[i], scratch.draws[i] & LARGEST, noise);
  }

  /** One random word serves four draws. Only the lowest {@link #BITS} bits of each are read. */
  private static void fillDraws(RandomGenerator noise, int[] draws, int count) {
    int i = 0;
    for (; i < count - (LANES - 1); i += LANES) {
      long bits = noise.nextLong();
      for (int lane = 0; lane < LANES; lane++)
        draws[i + lane] = (int) (bits >>> (lane * LANE_BITS));
    }
    for (; i < count; i++) draws[i] = noise.nextInt();
  }

  private static void lookUp(long[] column, int[] rows, int count, int[] low, int[] high) {
    for (int i = 0; i < count; i++) {
      long word = column[rows[i]];
      low[i] = (int) word;
      high[i] = (int) (word >>> Integer.SIZE);
    }
  }

  /**
   * Adds to each outcome the number of its two totals that are at most its draw. A total that
   * equals the draw also sets one of the outcome's {@link #SIGNS}, which leaves it open.
   */
  private static void compare(int[] draws, int[] totals, int count, int[] outcomes) {
    for (int i = 0; i < count; i++) {
      int draw = draws[i] & LARGEST;
      // This subtracts both totals at once. A lane keeps its sign if its total is at most the draw.
      int gaps = (draw << LANE_BITS | draw | SIGNS) - totals[i];
      int passed = (gaps >>> BITS & 1) + (gaps >>> (LANE_BITS + BITS));
      outcomes[i] = (outcomes[i] + passed) | ((gaps ^ (gaps - ONES)) & SIGNS);
    }
  }

  private static int nextOpen(int[] outcomes, int from, int count) {
    for (int i = from; i < count; i++) {
      if ((outcomes[i] & SIGNS) != 0) return i;
    }
    return count;
  }
}
