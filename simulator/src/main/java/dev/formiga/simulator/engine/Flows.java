package dev.formiga.simulator.engine;

import java.util.Arrays;

/** Groups of agents that made the same move in one step, with what it cost them. */
final class Flows {
  int size;

  /** The position in the occupancy of the state that each group left. */
  int[] from = new int[64];

  int[] to = new int[64];
  int[] counts = new int[64];

  /** The mean of one agent's cost, and of its square. */
  double[] means = new double[64];

  double[] squares = new double[64];

  // What OccupancyCosts.weigh finds: the cost that each group carries to its new state, and what
  // all of them add to the sum of the paths' costs and to the sum of their squares.
  double[] arriving = new double[64];
  double costSum;
  double squareSum;

  /** How many agents took each action. */
  final double[] actions;

  /** Which actions were taken in which states. It is kept only if an output names the action. */
  final TakenActions taken = new TakenActions();

  Flows(int actions) {
    this.actions = new double[actions];
  }

  void clear() {
    size = 0;
    taken.clear();
    Arrays.fill(actions, 0);
  }

  void add(int position, int next, int count, double mean, double square) {
    if (size == from.length) grow();
    from[size] = position;
    to[size] = next;
    counts[size] = count;
    means[size] = mean;
    squares[size++] = square;
  }

  private void grow() {
    from = Arrays.copyOf(from, 2 * size);
    to = Arrays.copyOf(to, 2 * size);
    counts = Arrays.copyOf(counts, 2 * size);
    means = Arrays.copyOf(means, 2 * size);
    squares = Arrays.copyOf(squares, 2 * size);
    arriving = new double[2 * size];
  }
}
