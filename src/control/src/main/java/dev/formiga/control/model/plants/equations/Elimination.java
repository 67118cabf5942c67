package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel.Expectation;
import dev.formiga.control.model.plants.equations.EliminationTree.Level;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Computes E_s[V] and its adjoint along an {@link EliminationTree}.
 *
 * <p>V is first copied into a table whose variables are in the tree's order, and in which circles
 * are unrolled as far as bands run. Each node then takes a weighted sum of some slices of its
 * parent's table, so every table has the same strides and one variable fewer than the last.
 */
final class Elimination {
  /** The adjoint sums this many pieces in order, so that threads do not change the result. */
  private static final int MAX_PIECES = 8;

  private static final int LEAVES_PER_PIECE = 2048;

  private final EliminationTree tree;
  private final Level[] levels;
  private final int states;
  private final int[] extents;

  /** The distance between slices of each level's variable. */
  private final int[] strides;

  /** The state that each entry of the first table stands for. */
  private final int[] stateOfEntry;

  private final Reusable<Tables> forExpectation = new Reusable<>(() -> new Tables(1));
  private final Reusable<Tables> forAdjoint = new Reusable<>(() -> new Tables(pieces(MAX_PIECES)));

  /** The large arrays of one expectation, or of one adjoint with its pieces. */
  private final class Tables {
    final double[] atLeaves = new double[tree.leafOfPair.length];

    /** By piece: the first table, and its slices if they are long. A slice starts as null. */
    final double[][] first;

    final double[][][] slices;

    Tables(int pieces) {
      first = new double[pieces][stateOfEntry.length + Slices.OVERRUN];
      slices = new double[pieces][strides[0] < Slices.LONG_RUN ? 0 : extents[0]][];
    }
  }

  Elimination(Factor[] factors, int states, int actions) {
    this.states = states;
    tree = new EliminationTree(factors, states, actions);
    levels = tree.levels;
    extents = new int[levels.length];
    strides = new int[levels.length];
    int[] entries = {0};
    for (int k = levels.length - 1; k >= 0; k--) {
      int variable = levels[k].variable;
      int size = factors[variable].axis.size();
      int step =
          IntStream.range(variable + 1, factors.length)
              .map(v -> factors[v].axis.size())
              .reduce(1, (a, b) -> a * b);
      extents[k] = factors[variable].bands().extent;
      strides[k] = entries.length;
      int[] slice = entries;
      entries = new int[Math.multiplyExact(extents[k], slice.length)];
      Arrays.setAll(entries, i -> i / slice.length % size * step + slice[i % slice.length]);
    }
    stateOfEntry = entries;
  }

  /** E_s[V] for finite values. */
  Expectation expect(double[] values) {
    Tables scratch = forExpectation.take();
    double[] table = scratch.first[0];
    for (int i = 0; i < stateOfEntry.length; i++) table[i] = values[stateOfEntry[i]];
    double[][] slices = scratch.slices[0];
    for (int j = 0; j < slices.length; j++) {
      if (slices[j] == null) slices[j] = new double[strides[0]];
      System.arraycopy(table, j * strides[0], slices[j], 0, strides[0]);
    }
    double[] atLeaves = scratch.atLeaves;
    int pieces = pieces(8 * Parallel.threads());
    Parallel.forEach(
        pieces,
        piece ->
            new Walk(table, slices, atLeaves)
                .expect(0, firstRoot(piece, pieces), firstRoot(piece + 1, pieces)));
    return new Expectation() {
      @Override
      public void into(int first, int count, double[][] out) {
        for (int u = 0; u * states < atLeaves.length; u++)
          gather(atLeaves, tree.leafOfPair, u * states + first, count, out[u]);
      }

      @Override
      public void release() {
        forExpectation.giveBack(scratch);
      }
    };
  }

  private static void gather(double[] values, int[] indices, int from, int count, double[] out) {
    for (int i = 0; i < count; i++) out[i] = values[indices[from + i]];
  }

  /** Sets next[x'] = Σ mass[u][x]·s(x'|x,u). */
  void pushForward(double[][] mass, double[] next) {
    Tables scratch = forAdjoint.take();
    double[] atLeaves = scratch.atLeaves;
    Parallel.ranges(
        states,
        Math.max(1, (1 << 15) / mass.length),
        (from, to) -> {
          for (int u = 0; u < mass.length; u++) {
            for (int x = from; x < to; x++) atLeaves[tree.leafOfPair[u * states + x]] = mass[u][x];
          }
        });
    int pieces = scratch.first.length;
    Parallel.forEach(
        pieces,
        piece -> {
          double[] table = scratch.first[piece];
          double[][] slices = scratch.slices[piece];
          Arrays.fill(table, 0);
          new Walk(table, slices, atLeaves)
              .push(0, firstRoot(piece, pieces), firstRoot(piece + 1, pieces));
          for (int j = 0; j < slices.length; j++) {
            if (slices[j] == null) continue;
            for (int i = 0; i < strides[0]; i++) table[j * strides[0] + i] += slices[j][i];
            Arrays.fill(slices[j], 0);
          }
        });
    Arrays.fill(next, 0);
    for (double[] sum : scratch.first) {
      for (int i = 0; i < stateOfEntry.length; i++) next[stateOfEntry[i]] += sum[i];
    }
    forAdjoint.giveBack(scratch);
  }

  private int pieces(int most) {
    return Math.min(most, 1 + tree.leafOfPair.length / LEAVES_PER_PIECE);
  }

  /** Where a piece starts among the first level's nodes. Pieces have about as many leaves each. */
  private int firstRoot(int piece, int pieces) {
    int node = (int) ((long) tree.leafOfPair.length * piece / pieces);
    for (int k = levels.length - 2; k >= 0; k--) {
      int found = Arrays.binarySearch(levels[k].children, node);
      node = found >= 0 ? found : -found - 1;
    }
    return node;
  }

  /** One thread's walk through a part of the tree. */
  private final class Walk {
    /** The table from which each level's variable is summed out. */
    private final double[][] tables = new double[levels.length][];

    /** The first table again, with an array for each slice, if its slices are long. */
    private final double[][] slices;

    private final double[] atLeaves;

    // The runs of consecutive entries that make up the box that was last listed.
    private int[] runStarts = new int[16];
    private int runs;
    private int runLength;

    Walk(double[] table, double[][] slices, double[] atLeaves) {
      this.slices = slices;
      this.atLeaves = atLeaves;
      Arrays.setAll(tables, k -> k == 0 ? table : new double[strides[k - 1] + Slices.OVERRUN]);
    }

    void expect(int k, int from, int to) {
      Level level = levels[k];
      if (k == levels.length - 1) {
        expectLeaves(level, tables[k], from, to);
        return;
      }
      for (int node = from; node < to; node++) {
        sumSlices(k, node);
        expect(k + 1, level.children[node], level.children[node + 1]);
      }
    }

    private void expectLeaves(Level level, double[] line, int from, int to) {
      for (int i = from; i < to; i++)
        atLeaves[i] =
            Bands.dot(level.weights, level.start[i], level.width[i], line, level.first[i]);
    }

    private void sumSlices(int k, int node) {
      listRuns(k, node);
      for (int r = 0; r < runs; r++) {
        int from = runStarts[r];
        if (k == 0 && runLength >= Slices.LONG_RUN)
          Slices.sum(levels[k], node, slices, tables[1], from, from + runLength);
        else
          Slices.sum(levels[k], node, tables[k], strides[k], tables[k + 1], from, from + runLength);
      }
    }

    /** Returns whether the nodes have any mass. It leaves the later tables at 0. */
    boolean push(int k, int from, int to) {
      Level level = levels[k];
      if (k == levels.length - 1) return pushLeaves(level, tables[k], from, to);
      boolean any = false;
      for (int node = from; node < to; node++) {
        if (!push(k + 1, level.children[node], level.children[node + 1])) continue;
        any = true;
        spreadSlices(k, node);
      }
      return any;
    }

    private boolean pushLeaves(Level level, double[] line, int from, int to) {
      boolean any = false;
      for (int i = from; i < to; i++) {
        if (atLeaves[i] == 0) continue;
        any = true;
        Bands.spread(
            level.weights, level.start[i], level.width[i], atLeaves[i], line, level.first[i]);
      }
      return any;
    }

    private void spreadSlices(int k, int node) {
      listRuns(k, node);
      for (int r = 0; r < runs; r++) {
        int from = runStarts[r];
        if (k == 0 && runLength >= Slices.LONG_RUN)
          Slices.spread(levels[k], node, slices, tables[1], from, from + runLength);
        else
          Slices.spread(
              levels[k], node, tables[k], strides[k], tables[k + 1], from, from + runLength);
      }
    }

    /** Lists a node's box as runs. The last variables, if it holds all of them, join one run. */
    private void listRuns(int k, int node) {
      int[] boxes = levels[k].boxes;
      int base = 2 * (node * (levels.length - 1 - k) - k - 1);
      int inner = levels.length - 1;
      while (inner > k + 1
          && boxes[base + 2 * inner + 1] - boxes[base + 2 * inner] == extents[inner]) inner--;
      runStarts[0] = boxes[base + 2 * inner] * strides[inner];
      runLength = boxes[base + 2 * inner + 1] * strides[inner] - runStarts[0];
      runs = 1;
      for (int j = inner - 1; j > k; j--) {
        int low = boxes[base + 2 * j];
        int count = boxes[base + 2 * j + 1] - low;
        if (runs * count > runStarts.length) runStarts = Arrays.copyOf(runStarts, 2 * runs * count);
        for (int point = count - 1; point >= 0; point--) {
          for (int r = 0; r < runs; r++)
            runStarts[point * runs + r] = runStarts[r] + (low + point) * strides[j];
        }
        runs *= count;
      }
    }
  }
}
