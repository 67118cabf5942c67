package dev.formiga.simulator.run;

import java.util.Arrays;

/**
 * Takes some items out of a block's columns. A column that is empty is not in use, and stays empty.
 */
final class Items {
  private Items() {}

  static double[] select(double[] column, int[] kept) {
    return column.length == 0 ? column : Arrays.stream(kept).mapToDouble(i -> column[i]).toArray();
  }

  static int[] select(int[] column, int[] kept) {
    return column.length == 0 ? column : Arrays.stream(kept).map(i -> column[i]).toArray();
  }
}
