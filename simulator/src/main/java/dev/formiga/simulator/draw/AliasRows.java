package dev.formiga.simulator.draw;

import dev.formiga.runtime.law.FixedPointCdf;

/**
 * Many distributions as Walker's alias tables, drawn from for a whole block at once. Chances are
 * rounded as in a controller file, to units of 2⁻³⁰, and each outcome gets exactly its units.
 *
 * <p>A row has 2ᵇ slots. A slot's entry is (units kept) · 2ᵇ + (slot xor its alias). The loops are
 * kept apart and free of branches, so that the compiler can run all but the look-up on vectors.
 */
public final class AliasRows {
  private final int bits;
  private final int[] entries;

  /** Room for rows of up to {@code outcomes} outcomes. */
  public AliasRows(int rows, int outcomes) {
    bits = bits(outcomes);
    entries = new int[rows << bits];
  }

  /** The b for which 2ᵇ slots are just enough. */
  public static int bits(int outcomes) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(outcomes - 1);
  }

  /** Takes the first {@code count} listed rows from a table of the same shape. */
  public void copy(AliasRows other, int[] rows, int count) {
    if (count << bits > entries.length / 4) {
      System.arraycopy(other.entries, 0, entries, 0, entries.length);
    } else {
      for (int i = 0; i < count; i++)
        System.arraycopy(other.entries, rows[i] << bits, entries, rows[i] << bits, 1 << bits);
    }
  }

  /** Sets a row from {@code size} chances that sum to 1. Threads may set different rows at once. */
  public void set(int row, double[] chances, int size) {
    int first = row << bits;
    int end = first + (1 << bits);
    int full = FixedPointCdf.ONE >> bits;
    FixedPointCdf.fill(chances, size, entries, first, end - first);
    for (int slot = end - 1; slot > first; slot--) entries[slot] -= entries[slot - 1];
    int donor = first;
    for (int scan = first; scan < end; scan++) {
      // A slot holds its units until it is settled, and then the complement of its entry.
      for (int slot = scan;
          slot <= scan && entries[slot] >= 0 && entries[slot] < full;
          slot = donor) {
        while (entries[donor] <= full) donor++;
        entries[donor] -= full - entries[slot];
        entries[slot] = ~(entries[slot] << bits | (slot ^ donor));
      }
    }
    for (int slot = first; slot < end; slot++)
      entries[slot] = entries[slot] < 0 ? ~entries[slot] : 0;
  }

  /**
   * Replaces each row's number by row · 2ᵇ + outcome.
   *
   * @param random 32 bits for each item
   * @param scratch as long as the others
   */
  public void draw(int[] items, int[] random, int[] scratch) {
    slots(items, random, bits);
    lookUp(entries, items, scratch);
    choose(items, scratch, random, bits);
  }

  private static void slots(int[] items, int[] random, int bits) {
    int mask = (1 << bits) - 1;
    for (int i = 0; i < items.length; i++) items[i] = items[i] << bits | (random[i] & mask);
  }

  private static void lookUp(int[] table, int[] items, int[] found) {
    for (int i = 0; i < items.length; i++) found[i] = table[items[i]];
  }

  /** Takes the alias unless the draw's top 30 − b bits are below the units kept. */
  private static void choose(int[] items, int[] found, int[] random, int bits) {
    int mask = (1 << bits) - 1;
    for (int i = 0; i < items.length; i++) {
      items[i] ^= found[i] & mask & ~(((random[i] >>> 2 | mask) - found[i]) >> 31);
    }
  }
}
