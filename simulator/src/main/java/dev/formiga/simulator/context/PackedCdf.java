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

  /** What a word counts for if it cannot settle a draw. It makes the row's sum negative. */
  private static final int UNSETTLED = -MAX_OUTCOMES;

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
    // One random word holds the leading bits of four draws.
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
      long bits = noise.nextLong();
      outcomes[i] = pick(rows[i], (int) bits & LARGEST, noise);
      outcomes[i + 1] = pick(rows[i + 1], (int) (bits >>> LANE_BITS) & LARGEST, noise);
      outcomes[i + 2] = pick(rows[i + 2], (int) (bits >>> (2 * LANE_BITS)) & LARGEST, noise);
      outcomes[i + 3] = pick(rows[i + 3], (int) (bits >>> (3 * LANE_BITS)) & LARGEST, noise);
    }
    for (; i < count; i++) outcomes[i] = pick(rows[i], noise.nextInt() & LARGEST, noise);
  }

  /** The outcome of a draw with these leading bits. */
  public int pick(int row, int leadingBits, Noise noise) {
    long lanes = leadingBits * ONES | SIGNS;
    int passed = wordsPerRow == 1 ? passed(lanes, words[row]) : passedInRow(lanes, row);
    return passed >= 0 ? passed : exact.pick(row, leadingBits, noise);
  }

  private int passedInRow(long lanes, int row) {
    int passed = 0;
    for (int k = 0; k < wordsPerRow; k++) passed += passed(lanes, words[row * wordsPerRow + k]);
    return passed;
  }

  /** Subtracts four totals at once. A lane keeps its sign bit if its total is at most the draw. */
  private static int passed(long lanes, long totals) {
    long gaps = lanes - totals;
    long atOrBelow = gaps & SIGNS;
    long below = (gaps - ONES) & SIGNS;
    return atOrBelow == below ? Long.bitCount(below) : UNSETTLED;
  }
}
