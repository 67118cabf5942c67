package dev.formiga.control.expr;

/** Some operations, applied to each item of a block. Threads may share one. */
interface ItemLoop {
  /**
   * Runs the loop over the first {@code count} items.
   *
   * @param operands for each of its inputs and then each of its results, an index into {@code
   *     columns}, or into {@code scalars} for an input that is common to all items
   */
  void run(double[][] columns, double[] scalars, int[] operands, int count);

  /** This loop in its fastest form. */
  default ItemLoop compile() {
    return this;
  }
}
