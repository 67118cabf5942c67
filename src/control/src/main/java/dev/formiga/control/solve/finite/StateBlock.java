package dev.formiga.control.solve.finite;

/**
 * A range of consecutive states, with the arrays that one step of the recursion needs for it. The
 * arrays may be longer than the range.
 */
public final class StateBlock {
  /** As [u][i]: first ln c̃(u|x), then, once projected, c(u|x). */
  public final double[][] law;

  /**
   * Once projected, the least D(c ‖ c̃) at each state; +∞, with a law of zeros, if none is finite.
   */
  public final double[] least;

  /** A scratch array, as long as the others, that any user of the block may overwrite. */
  final double[] scratch;

  private int first;
  private int count;

  /** Room for {@code capacity} states. */
  public StateBlock(int actions, int capacity) {
    law = new double[actions][capacity];
    least = new double[capacity];
    scratch = new double[capacity];
  }

  /** Makes it stand for the states from {@code from} up to {@code to}. */
  public void cover(int from, int to) {
    first = from;
    count = to - from;
  }

  /** The first state. */
  public int first() {
    return first;
  }

  /** The number of states. */
  public int count() {
    return count;
  }
}
