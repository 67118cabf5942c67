package dev.formiga.control.step;

import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * The terms of the chain rule for the rates' derivatives, less those that are 0 by their form. A
 * variable's derivatives are taken in blocks of slots, and many variables depend on no slot of a
 * block, even by way of other variables. Threads may share an instance.
 */
final class ChainTerms {
  /** The number of slots in a block. */
  static final int BLOCK = 8;

  /**
   * By variable and block, the entries of the rate's Jacobian that are slopes by a variable which
   * has a rate and depends on the block.
   */
  final int[][][] carried;

  /** By variable, the entries that are slopes by a slot with no rate, such as an action. */
  final int[][] direct;

  /** The terms for the variables that have rates, which are differentiated by so many slots. */
  ChainTerms(SparseJacobian rates, int[] variables, int width) {
    BitSet hasRate = new BitSet();
    for (int v : variables) hasRate.set(v);
    BitSet[] dependedOn = dependedOnBlocks(rates, variables, width);
    carried = new int[hasRate.length()][(width + BLOCK - 1) / BLOCK][];
    direct = new int[carried.length][];
    for (int v : variables) {
      direct[v] = entries(rates, v).filter(e -> !hasRate.get(rates.column(e))).toArray();
      for (int b = 0; b < carried[v].length; b++) {
        int block = b;
        carried[v][b] =
            entries(rates, v)
                .filter(e -> hasRate.get(rates.column(e)) && dependedOn[rates.column(e)].get(block))
                .toArray();
      }
    }
  }

  private static IntStream entries(SparseJacobian rates, int variable) {
    return IntStream.range(rates.start(variable), rates.start(variable + 1));
  }

  /** By slot, the blocks on which its value can come to depend within a step. */
  private static BitSet[] dependedOnBlocks(SparseJacobian rates, int[] variables, int width) {
    BitSet[] dependedOn = new BitSet[width];
    for (int slot = 0; slot < width; slot++) {
      dependedOn[slot] = new BitSet();
      dependedOn[slot].set(slot / BLOCK);
    }
    for (boolean grew = true; grew; ) {
      grew = false;
      for (int v : variables) {
        int before = dependedOn[v].cardinality();
        for (int e = rates.start(v); e < rates.start(v + 1); e++)
          dependedOn[v].or(dependedOn[rates.column(e)]);
        grew |= dependedOn[v].cardinality() > before;
      }
    }
    return dependedOn;
  }
}
