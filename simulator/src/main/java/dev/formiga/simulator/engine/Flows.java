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
    if (size == from.length) reserve(size);
    from[size] = position;
    to[size] = next;
    counts[size] = count;
    means[size] = mean;
    squares[size++] = square;
  }

  /** Makes room for so many more groups. */
  void reserve(int more) {
    int room = size + more;
    if (room <= from.length) return;
    from = Arrays.copyOf(from, room);
    to = Arrays.copyOf(to, room);
    counts = Arrays.copyOf(counts, room);
    means = Arrays.copyOf(means, room);
    squares = Arrays.copyOf(squares, room);
    arriving = new double[room];
  }
}
