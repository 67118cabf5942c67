package dev.formiga.control.dynamics;

/** A block of states, such as particles or agents, stored as one column for each variable. */
public final class Points {
  /** A block of this many points keeps the columns of a step in the fastest cache. */
  public static final int BLOCK = 1024;

  /** The states, as [variable][item]. */
  public final double[][] state;

  /** The constants that differ from item to item, as [constant][item]. */
  public final double[][] constants;

  private final int count;

  /** Points at the origin, with no constants of their own. */
  public Points(int dimension, int count) {
    this(dimension, 0, count);
  }

  /** Points at the origin, with room for {@code varied} constants each. */
  public Points(int dimension, int varied, int count) {
    this.state = new double[dimension][count];
    this.constants = new double[varied][count];
    this.count = count;
  }

  /** The number of items. */
  public int count() {
    return count;
  }

  /** Copies an item's state into the start of {@code point}. */
  public void get(int item, double[] point) {
    for (int v = 0; v < state.length; v++) point[v] = state[v][item];
  }

  /** Sets an item's state from the start of {@code point}. */
  public void set(int item, double[] point) {
    for (int v = 0; v < state.length; v++) state[v][item] = point[v];
  }
}
