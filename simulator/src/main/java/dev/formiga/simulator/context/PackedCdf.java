package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Noise;
import java.util.Arrays;

/**
 * The leading bits of many distributions' running totals, four to a word, from which a block of
 * items draws quickly. An outcome's number is the count of totals at or below a uniform draw. The
 * leading bits of the draw nearly always settle that count. When they equal those of a total, the
 * owner of the exact totals decides, so nothing is rounded. Threads may share one once it is
 * filled.
 */
public final class PackedCdf {
  /** The number of leading bits that are kept of each total. */
  public static final int BITS = 15;

  /** With more outcomes than this, a search for each item is quicker. */
  public static final int MAX_OUTCOMES = 65;

  private static final int LANES = 4;
  private static final int LANE_BITS = Long.SIZE / LANES;
  private static final int LARGEST = (1 << BITS) - 1;
  private static final long ONES = 0x0001_0001_0001_0001L;
  private static final long SIGNS = ONES << BITS;

  /** Decides the draws that the leading bits leave open. */
  public interface Exact {
    /** The outcome of a draw with these leading bits, whose other bits come from the stream. */
    int pick(int row, int leadingBits, Noise noise);
  }

  private final int wordsPerRow;
  private final long[] words;
  private final Exact exact;

  /** Room for rows of up to so many outcomes. Each total is 1 until it is set. */
  public PackedCdf(int rows, int outcomes, Exact exact) {
    this.exact = exact;
    wordsPerRow = Math.max(1, (outcomes - 1 + LANES - 1) / LANES);
    words = new long[rows * wordsPerRow];
    Arrays.fill(words, LARGEST * ONES);
  }

  /**
   * Sets the total probability of a row's outcomes up to and including one that is not its last.
   */
  public void set(int row, int outcome, double total) {
    int at = row * wordsPerRow + outcome / LANES;
    int shift = outcome % LANES * LANE_BITS;
    long leading = Math.min(LARGEST, (long) (total * (1 << BITS)));
    words[at] = (words[at] & ~((long) LARGEST << shift)) | leading << shift;
  }

  /** Draws an outcome from each of the first {@code count} listed rows. */
  public void draw(int[] rows, int count, Noise noise, int[] outcomes) {
    fillLeadingBits(noise, outcomes, count);
    for (int i = 0; i < count; i++) {
      if (wordsPerRow == 1) i = settle(words, rows, i, count, outcomes);
      if (i < count) outcomes[i] = pick(rows[i], outcomes[i], noise);
    }
  }

  /** One random word holds the leading bits of four draws. */
  private static void fillLeadingBits(Noise noise, int[] draws, int count) {
    int i = 0;
    for (; i < count - (LANES - 1); i += LANES) {
      long bits = noise.nextLong();
      for (int lane = 0; lane < LANES; lane++)
        draws[i + lane] = (int) (bits >>> (lane * LANE_BITS)) & LARGEST;
    }
    for (; i < count; i++) draws[i] = noise.nextInt() & LARGEST;
  }

  /**
   * Replaces draws by their outcomes in rows of one word, until one is left open, and returns that
   * item. The loop is kept free of the slow path so that it compiles to tight code.
   */
  private static int settle(long[] words, int[] rows, int from, int count, int[] draws) {
    for (int i = from; i < count; i++) {
      long gaps = gaps(draws[i], words[rows[i]]);
      if (isOpen(gaps)) return i;
      draws[i] = passed(gaps);
    }
    return count;
  }

  /** The outcome of a draw with these leading bits. */
  public int pick(int row, int leadingBits, Noise noise) {
    int outcome = 0;
    for (int k = 0; k < wordsPerRow; k++) {
      long gaps = gaps(leadingBits, words[row * wordsPerRow + k]);
      if (isOpen(gaps)) return exact.pick(row, leadingBits, noise);
      outcome += passed(gaps);
    }
    return outcome;
  }

  /** Subtracts four totals at once. A lane keeps its sign bit if its total is at most the draw. */
  private static long gaps(int leadingBits, long totals) {
    return (leadingBits * ONES | SIGNS) - totals;
  }

  /** Whether some total has the draw's leading bits. */
  private static boolean isOpen(long gaps) {
    return ((gaps ^ (gaps - ONES)) & SIGNS) != 0;
  }

  private static int passed(long gaps) {
    return Long.bitCount(gaps & SIGNS);
  }
}
