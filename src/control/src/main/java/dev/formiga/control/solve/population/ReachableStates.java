package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.kernel.SparseKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A class's moves on only the states that its agents can reach at each step. A fleet of cars, say,
 * has many combinations of need and deadline, and few of them occur at once. Each step's list is
 * padded to the same length with states that no move enters.
 */
final class ReachableStates {
  /** On fewer states than this, listing the rows would take longer than it saves. */
  private static final int MIN_STATES = 1000;

  private static final double MAX_SHARE = 1 / 3.0;
  private static final double MAX_ROW_SIZE = 32;

  /** Stands for a move's kernel until the padded size is known, so that the whole one can go. */
  private static final Kernel PENDING = Kernel.of(1, 1, (x, u, row) -> row.add(0, 1));

  /** The plant's indices of the states that are reached, in order, for steps 0 to T. */
  private final List<int[]> reached = new ArrayList<>();

  private final List<ClassMove> moves = new ArrayList<>();
  private final double[] wholeInitial;
  private int size;

  /** One move's rows, for the pairs of the states that are reached. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Rows(int[] start, int[] next, double[] probability) {}

  private ReachableStates(double[] initial) {
    wholeInitial = initial;
  }

  /** The restricted moves, unless they would save little or no law is allowed at the start. */
  static Optional<ReachableStates> ifFew(
      double[] initial, int steps, IntFunction<ClassMove> whole) {
    if (initial.length < MIN_STATES) return Optional.empty();
    ReachableStates few = new ReachableStates(initial);
    return few.explore(steps, whole) && few.removeDeadEnds() ? Optional.of(few) : Optional.empty();
  }

  /** Goes forward from the start, and gives up as soon as a step reaches too many states. */
  private boolean explore(int steps, IntFunction<ClassMove> whole) {
    int states = wholeInitial.length;
    int[] from = IntStream.range(0, states).filter(x -> wholeInitial[x] > 0).toArray();
    List<Rows> rows = new ArrayList<>();
    for (int t = 0; from.length > 0 && from.length <= MAX_SHARE * states; t++) {
      reached.add(from);
      size = Math.max(size, from.length);
      if (t == steps) {
        for (int k = 0; k < steps; k++) moves.set(k, padded(moves.get(k), rows.get(k), k));
        return true;
      }
      ClassMove move = whole.apply(t);
      double entries = move.kernel().rowSize() * from.length * move.kernel().actions();
      if (move.kernel().rowSize() > MAX_ROW_SIZE || !Memory.fitsMore(40 * entries * (steps - t)))
        return false;
      rows.add(list(move, from));
      int[] to = renumber(rows.get(t).next, states);
      moves.add(restricted(move, from, to, PENDING));
      from = to;
    }
    return false;
  }

  private static Rows list(ClassMove move, int[] from) {
    int actions = move.kernel().actions();
    int[] start = new int[actions * from.length + 1];
    int[] next = new int[start.length];
    double[] probability = new double[start.length];
    Row row = new Row();
    for (int u = 0, pair = 0; u < actions; u++) {
      for (int x : from) {
        if (move.allows(x, u)) move.kernel().row(x, u, row);
        else row.clear();
        int end = start[pair] + row.size();
        if (end > next.length) {
          next = Arrays.copyOf(next, 2 * end);
          probability = Arrays.copyOf(probability, 2 * end);
        }
        for (int i = 0; i < row.size(); i++) {
          next[start[pair] + i] = row.index(i);
          probability[start[pair] + i] = row.value(i);
        }
        start[++pair] = end;
      }
    }
    int entries = start[start.length - 1];
    return new Rows(start, Arrays.copyOf(next, entries), Arrays.copyOf(probability, entries));
  }

  /** Replaces each state by its position among the distinct ones, and returns those in order. */
  private static int[] renumber(int[] next, int states) {
    int[] position = new int[states];
    for (int x : next) position[x] = 1;
    int[] distinct = IntStream.range(0, states).filter(x -> position[x] > 0).toArray();
    for (int i = 0; i < distinct.length; i++) position[distinct[i]] = i;
    Arrays.setAll(next, k -> position[next[k]]);
    return distinct;
  }

  private static ClassMove restricted(ClassMove move, int[] from, int[] to, Kernel kernel) {
    double[][] pairCost = move.pairCost();
    return new ClassMove(
        kernel,
        Vectors.select(move.logIdeal(), from),
        pairCost == null ? null : Vectors.select(pairCost, from),
        Vectors.select(move.stateCost(), to),
        move.statistics().stream().map(statistic -> statistic.restrictedTo(from, to)).toList());
  }

  /** The padding copies the data of the first state, and has empty rows. */
  private ClassMove padded(ClassMove move, Rows rows, int t) {
    int count = reached.get(t).length;
    int actions = move.logIdeal().length;
    int[] start = new int[actions * size + 1];
    Arrays.setAll(start, pair -> rows.start[pair / size * count + padStart(pair, count, actions)]);
    return restricted(
        move,
        positions(count),
        positions(reached.get(t + 1).length),
        new SparseKernel(size, actions, start, rows.next, rows.probability));
  }

  private int padStart(int pair, int count, int actions) {
    return pair == actions * size ? 0 : Math.min(pair % size, count);
  }

  private int[] positions(int count) {
    return Arrays.copyOf(IntStream.range(0, count).toArray(), size);
  }

  /**
   * Forbids each pair that may lead to a state with no way on. Such states are then never entered,
   * so they get finite values, which spares every later pass the work that infinite ones need.
   * Returns false if an agent may start in one.
   */
  private boolean removeDeadEnds() {
    double[] dead = new double[size];
    for (int t = moves.size() - 1; t >= 0; t--) {
      ClassMove move = moves.get(t);
      for (int x = 0; x < size; x++) {
        if (Double.isFinite(move.stateCost()[x])) continue;
        dead[x] = 1;
        move.stateCost()[x] = 0;
      }
      double[][] risk = move.kernel().expect(dead);
      for (int x = 0; x < size; x++) dead[x] = forbidRisks(move, x, risk) ? 0 : 1;
    }
    return Vectors.dot(initial(), dead) == 0;
  }

  /** Returns whether the state still has an action. If it has none, it is given a dummy. */
  private static boolean forbidRisks(ClassMove move, int x, double[][] risk) {
    double[][] pairCost = move.pairCost();
    boolean alive = false;
    for (int u = 0; u < risk.length; u++) {
      boolean allowed = move.allows(x, u) && risk[u][x] == 0;
      alive |= allowed;
      if (allowed) continue;
      move.logIdeal()[u][x] = Double.NEGATIVE_INFINITY;
      if (pairCost != null && Double.isInfinite(pairCost[u][x])) pairCost[u][x] = 0;
    }
    if (!alive) move.logIdeal()[0][x] = 0;
    return alive;
  }

  List<ClassMove> moves() {
    return moves;
  }

  double[] initial() {
    return Arrays.copyOf(Vectors.select(wholeInitial, reached.get(0)), size);
  }

  /** The plant's index of each state at a step. The padding has the index 0. */
  int[] members(int step) {
    return Arrays.copyOf(reached.get(step), size);
  }
}
