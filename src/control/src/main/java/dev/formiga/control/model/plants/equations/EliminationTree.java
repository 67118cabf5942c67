package dev.formiga.control.model.plants.equations;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The plan by which E_s[V] sums out the next state's variables one at a time, so that pairs (x, u)
 * share their partial sums. A variable whose move ignores the action is thus summed out once for
 * all actions, and one that names few variables is summed out once for many states.
 *
 * <p>Level k sums out the k-th variable of an {@link EliminationOrder}. A node stands for pairs
 * that have the same bands at its level and above. It needs the partial sum only within its
 * <i>box</i>: the stretch of each later variable that those pairs can reach. Each leaf is one pair.
 */
final class EliminationTree {
  /** No node has more than this share of the leaves, so that threads can share the work. */
  private static final int MIN_ROOTS = 8;

  private static final int MIN_SHARED_LEAVES = 4096;

  /** The nodes of one level, in the order in which they are visited. */
  static final class Level {
    /** The variable that it sums out, and that variable's weights. */
    final int variable;

    final double[] weights;

    /** Each node's band, as in {@link Bands}. */
    final int[] first;

    final int[] width;
    final int[] start;

    /** Node i's children are those of the next level from children[i] up to children[i + 1]. */
    final int[] children;

    /** For each node and each later level, the box's first point and one past its last. */
    final int[] boxes;

    private Level(int variable, Bands bands, int[] bandOfNode, int[] children, int[] boxes) {
      this.variable = variable;
      this.children = children;
      this.boxes = boxes;
      weights = bands.weights(bandOfNode);
      first = select(bands.first, bandOfNode);
      width = select(bands.width, bandOfNode);
      start = select(bands.start, bandOfNode);
    }
  }

  final Level[] levels;

  /** The leaf of the pair numbered u·states + x. */
  final int[] leafOfPair;

  EliminationTree(Factor[] factors, int states, int actions) {
    int[] order = EliminationOrder.of(factors, actions);
    int depth = order.length;
    int[][] bandOfLeaf = new int[depth][];
    int[] pairOfLeaf = IntStream.range(0, states * actions).toArray();
    for (int k = depth - 1; k >= 0; k--) {
      bandOfLeaf[k] = factors[order[k]].bandOfEachPair(states, actions);
      pairOfLeaf = sortByBand(pairOfLeaf, bandOfLeaf[k], factors[order[k]].bands());
    }
    leafOfPair = new int[pairOfLeaf.length];
    for (int leaf = 0; leaf < pairOfLeaf.length; leaf++) leafOfPair[pairOfLeaf[leaf]] = leaf;
    for (int k = 0; k < depth; k++) bandOfLeaf[k] = select(bandOfLeaf[k], pairOfLeaf);

    levels = new Level[depth];
    int[] none = {};
    int last = order[depth - 1];
    levels[depth - 1] = new Level(last, factors[last].bands(), bandOfLeaf[depth - 1], none, none);
    int[] firstLeaves = IntStream.rangeClosed(0, pairOfLeaf.length).toArray();
    for (int k = depth - 2; k >= 0; k--) {
      Grouping nodes = new Grouping(levels[k + 1], depth - 1 - k, firstLeaves);
      nodes.group(Arrays.copyOf(bandOfLeaf, k + 1));
      int[] children = nodes.children.add(firstLeaves.length - 1).build().toArray();
      firstLeaves = select(firstLeaves, children);
      int[] bands = select(bandOfLeaf[k], Arrays.copyOf(firstLeaves, children.length - 1));
      levels[k] =
          new Level(
              order[k], factors[order[k]].bands(), bands, children, nodes.boxes.build().toArray());
    }
  }

  private static int[] select(int[] values, int[] indices) {
    int[] selected = new int[indices.length];
    for (int i = 0; i < selected.length; i++) selected[i] = values[indices[i]];
    return selected;
  }

  /** A stable sort that brings equal bands together, in the order of their first points. */
  private static int[] sortByBand(int[] pairs, int[] bandOfPair, Bands bands) {
    return sort(
        sort(pairs, bandOfPair, bands.count()), select(bands.first, bandOfPair), bands.extent);
  }

  private static int[] sort(int[] items, int[] keyOfItem, int keys) {
    int[] next = new int[keys + 1];
    for (int key : keyOfItem) next[key + 1]++;
    for (int key = 0; key < keys; key++) next[key + 1] += next[key];
    int[] sorted = new int[items.length];
    for (int item : items) sorted[next[keyOfItem[item]]++] = item;
    return sorted;
  }

  /** Gathers the nodes of one level under those of the level above. */
  private static final class Grouping {
    final IntStream.Builder children = IntStream.builder();
    final IntStream.Builder boxes = IntStream.builder();

    private final Level below;
    private final int[] firstLeaves;
    private final int[] box;
    private final int[] child;
    private final int[] union;

    Grouping(Level below, int dimensions, int[] firstLeaves) {
      this.below = below;
      this.firstLeaves = firstLeaves;
      box = new int[2 * dimensions];
      child = new int[box.length];
      union = new int[box.length];
    }

    /** Finds the runs of nodes whose leaves have the same band at each of the given levels. */
    void group(int[][] bandOfLeaf) {
      int count = firstLeaves.length - 1;
      int maxLeaves = Math.max(MIN_SHARED_LEAVES, firstLeaves[count] / MIN_ROOTS);
      for (int from = 0, to = 1; to <= count; to++) {
        boolean same = to < count && firstLeaves[to] - firstLeaves[from] < maxLeaves;
        for (int k = 0; same && k < bandOfLeaf.length; k++)
          same = bandOfLeaf[k][firstLeaves[to]] == bandOfLeaf[k][firstLeaves[from]];
        if (same) continue;
        addRun(from, to);
        from = to;
      }
    }

    /** A run gets one parent, unless its nodes are so far apart that several are less work. */
    private void addRun(int from, int to) {
      double separate = load(from, box);
      for (int node = from + 1; node < to; node++) {
        separate += load(node, child);
        unite(box, child, box);
      }
      if (volume(box) <= separate) {
        addParent(from);
        return;
      }
      int first = from;
      load(from, box);
      for (int node = from + 1; node < to; node++) {
        double apart = volume(box) + load(node, child);
        unite(box, child, union);
        boolean joins = volume(union) <= apart;
        if (!joins) {
          addParent(first);
          first = node;
        }
        System.arraycopy(joins ? union : child, 0, box, 0, box.length);
      }
      addParent(first);
    }

    private void addParent(int firstChild) {
      children.add(firstChild);
      for (int bound : box) boxes.add(bound);
    }

    /** Writes the box that a node reads from its parent, and returns its volume. */
    private double load(int node, int[] out) {
      out[0] = below.first[node];
      out[1] = below.first[node] + below.width[node];
      for (int j = 2; j < out.length; j++) out[j] = below.boxes[node * (out.length - 2) + j - 2];
      return volume(out);
    }

    private static void unite(int[] a, int[] b, int[] out) {
      for (int j = 0; j < out.length; j += 2) {
        out[j] = Math.min(a[j], b[j]);
        out[j + 1] = Math.max(a[j + 1], b[j + 1]);
      }
    }

    private static double volume(int[] bounds) {
      double volume = 1;
      for (int j = 0; j < bounds.length; j += 2) volume *= bounds[j + 1] - bounds[j];
      return volume;
    }
  }
}
