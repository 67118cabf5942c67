package dev.formiga.simulator.draw;

import java.util.Arrays;

/** Random bits for a block of agents, as a keyed hash of each one's place in the block. */
public final class RandomBits {
  /** The most items in a block. */
  public static final int BLOCK = 1024;

  private static final int[] PLACES = new int[BLOCK];

  static {
    Arrays.setAll(PLACES, i -> i * 0x9E3779B9);
  }

  private RandomBits() {}

  /** Fills an array from a key, which must itself be a fresh random number. */
  public static void fill(long key, int[] out) {
    fill((int) key, (int) (key >>> 32), PLACES, out);
  }

  /**
   * Three rounds of xorshift and multiply, in 32 bits so that the compiler runs them on vectors.
   */
  private static void fill(int low, int high, int[] places, int[] out) {
    for (int i = 0; i < out.length; i++) {
      int z = low + places[i];
      z = (z ^ z >>> 17) * 0xED5AD4BB;
      z = ((z ^ z >>> 11) + high) * 0xAC4C1B51;
      z = (z ^ z >>> 15) * 0x31848BAB;
      out[i] = z ^ z >>> 14;
    }
  }
}
