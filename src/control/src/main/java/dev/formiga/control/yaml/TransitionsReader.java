package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Matrix;
import dev.formiga.control.internal.files.NpyFile;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.RowSums;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.finite.DenseKernel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.SparseKernel;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Reads a Markov plant's transitions in any of their forms, and checks that rows sum to 1. */
final class TransitionsReader {
  static final String ROW = "the current state";
  private static final String MISFIT = "its transitions do not fit its states";

  /** The pairs that a stored model has no row for, since its log never showed them. */
  final BitSet unknownPairs = new BitSet();

  private final NamedSpace states;
  private final Space actions;

  TransitionsReader(NamedSpace states, Space actions) {
    this.states = states;
    this.actions = actions;
  }

  Kernel read(Node node) {
    if (node.isStored()) return stored(node);
    if (node.isText() && NpyFile.is(node.toFile())) return array(node.toFile());
    if (!(actions instanceof NamedSpace named)) return kernel(new double[][][] {matrix(node, 0)});
    if (node.isText()) return new TransitionCsvReader(states, named, this).read(node.toFile());
    node.allow(named.names());
    double[][][] rows = new double[actions.size()][][];
    ErrorCollector problems = new ErrorCollector();
    for (int u = 0; u < rows.length; u++) {
      int action = u;
      problems.check(() -> rows[action] = matrix(node.get(named.name(action)), action));
    }
    problems.throwIfAny();
    return kernel(rows);
  }

  /** Reads the rows that {@link ResolvedPlant} wrote in a controller file. */
  private Kernel stored(Node node) {
    List<Node> rows = node.items();
    Decoder.require(rows.size() == (long) states.size() * actions.size(), MISFIT);
    int[] start = new int[rows.size() + 1];
    for (int pair = 0; pair < rows.size(); pair++) {
      List<Node> lists = rows.get(pair).items();
      Decoder.require(lists.size() == 2, MISFIT);
      start[pair + 1] = start[pair] + Math.max(1, lists.get(1).items().size());
    }
    int[] next = new int[start[rows.size()]];
    double[] probability = new double[next.length];
    for (int pair = 0; pair < rows.size(); pair++) {
      double[] listed = rows.get(pair).items().get(0).numbers();
      double[] row = rows.get(pair).items().get(1).numbers();
      if (row.length == 0 && listed.length == 0) {
        unknownPairs.set(pair);
        listed = new double[] {pair % states.size()};
        row = new double[] {1};
      }
      Decoder.require(row.length == (listed.length > 0 ? listed.length : states.size()), MISFIT);
      Decoder.require(RowSums.isOne(Arrays.stream(row).sum()), MISFIT);
      for (int i = 0, k = start[pair]; i < row.length; i++, k++) {
        next[k] = listed.length > 0 ? (int) listed[i] : i;
        probability[k] = row[i];
        Decoder.require(next[k] >= 0 && next[k] < states.size() && row[i] > 0, MISFIT);
      }
    }
    return new SparseKernel(states.size(), actions.size(), start, next, probability);
  }

  private Kernel array(Path file) {
    NpyFile array = NpyFile.read(file, 3);
    List<Integer> shape = List.of(array.size(0), array.size(1), array.size(2));
    List<Integer> wanted = List.of(states.size(), actions.size(), states.size());
    if (!shape.equals(wanted)) {
      throw new InputException(
          file.toString(),
          "the array has shape " + shape,
          "Save it as [state, action, next state], here " + wanted);
    }
    double[][][] rows = new double[actions.size()][states.size()][];
    for (int u = 0; u < rows.length; u++) {
      for (int x = 0; x < states.size(); x++) rows[u][x] = array.row(x, u);
      normalize(rows[u], u, x -> file.toString());
    }
    return kernel(rows);
  }

  private double[][] matrix(Node node, int action) {
    Matrix matrix = node.matrix();
    Checks.shape(node, matrix.values(), states.size(), states.size());
    int[] rowOf = order(matrix.rowLabels());
    int[] columnOf = order(matrix.columnLabels());
    if (matrix.rowLabels().isEmpty() && !Arrays.equals(rowOf, columnOf)) {
      throw node.error(
          "the columns of "
              + node.path()
              + " are not in the states' order, and its rows have no labels",
          "Label the rows, or follow the order of plant.states");
    }
    double[][] saved = matrix.values();
    double[][] rows = new double[saved.length][];
    for (int x = 0; x < rows.length; x++) {
      double[] row = saved[rowOf[x]];
      rows[x] = Arrays.stream(columnOf).mapToDouble(y -> row[y]).toArray();
    }
    normalize(rows, action, x -> matrix.place(rowOf[x]));
    return rows;
  }

  /** Where each state stands among labels that name them all; otherwise the states' own order. */
  private int[] order(List<String> labels) {
    boolean named = Set.copyOf(labels).equals(Set.copyOf(states.names()));
    return IntStream.range(0, states.size())
        .map(x -> named ? labels.indexOf(states.name(x)) : x)
        .toArray();
  }

  private void normalize(double[][] rows, int action, IntFunction<String> place) {
    RowSums.normalize(rows, place, x -> "the row of " + describePair(x, action), ROW);
  }

  String describePair(int state, int action) {
    String from = "state " + Names.quote(states.name(state));
    return actions instanceof NamedSpace
        ? from + " under action " + Names.quote(actions.name(action))
        : from;
  }

  private Kernel kernel(double[][][] rows) {
    long entries = 0;
    for (double[][] matrix : rows) {
      for (double[] row : matrix) {
        for (double p : row) entries += p > 0 ? 1 : 0;
      }
    }
    int size = states.size();
    if (3 * entries > (long) size * size * rows.length) return new DenseKernel(rows);
    int[] start = new int[size * rows.length + 1];
    int[] next = new int[(int) entries];
    double[] probability = new double[next.length];
    for (int pair = 0, k = 0; pair < start.length - 1; pair++) {
      double[] row = rows[pair / size][pair % size];
      for (int y = 0; y < size; y++) {
        if (row[y] == 0) continue;
        next[k] = y;
        probability[k++] = row[y];
      }
      start[pair + 1] = k;
    }
    return new SparseKernel(size, rows.length, start, next, probability);
  }
}
