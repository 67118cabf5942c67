package dev.formiga.control.yaml;

import dev.formiga.control.expr.MatrixFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.files.Cells;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.ExpressionException;
import java.util.Arrays;
import java.util.Set;

/** Reads a linear plant's vectors and matrices, whose entries may name t and signals. */
final class MatrixReader {
  private MatrixReader() {}

  /**
   * Whether some entry names something. A single word is a file, unless all its names are t and
   * signals.
   */
  static boolean hasNames(Node node, Scope scope) {
    if (!node.isText()) return hasNamesInList(node);
    Set<String> names = names(node);
    return !names.isEmpty()
        && names.stream().allMatch(name -> name.equals("t") || scope.defines(name));
  }

  private static boolean hasNamesInList(Node node) {
    if (!node.isList() || node.items() instanceof StoredTree.NumberList) return false;
    return node.items().stream()
        .anyMatch(item -> item.isText() ? !names(item).isEmpty() : hasNamesInList(item));
  }

  /** A text that is no expression has no names. Whoever reads it then says what is wrong. */
  private static Set<String> names(Node scalar) {
    if (Cells.isNumber(scalar.text())) return Set.of();
    try {
      return Expression.parse(scalar.text()).names();
    } catch (ExpressionException notAnExpression) {
      return Set.of();
    }
  }

  /** A list of rows, a single entry, or the matrix in the file that the node names. */
  static MatrixFormula formula(Node node, Scope scope) {
    return hasNames(node, scope)
        ? MatrixFormula.parse(rows(node, scope), node)
        : MatrixFormula.of(node.matrix().values());
  }

  /** The same matrix, with each entry as an expression. */
  static String[][] rows(Node node, Scope scope) {
    if (!hasNames(node, scope))
      return Arrays.stream(node.matrix().values())
          .map(row -> Arrays.stream(row).mapToObj(Double::toString).toArray(String[]::new))
          .toArray(String[][]::new);
    if (node.isText()) return new String[][] {{node.text()}};
    return node.items().stream().map(MatrixReader::row).toArray(String[][]::new);
  }

  /** A list, with each entry as an expression. */
  static String[] row(Node node) {
    return node.items().stream()
        .map(item -> names(item).isEmpty() ? Double.toString(item.number()) : item.text())
        .toArray(String[]::new);
  }
}
