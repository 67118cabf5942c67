package dev.formiga.control.expr;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** A matrix whose entries are numbers, or expressions in t and the signals. */
public final class MatrixFormula {
  private static final List<String> SLOTS = List.of("t");

  /** The entries that are numbers, with 0 in place of each expression. */
  private final double[][] numbers;

  private final List<Entry> expressions;

  private record Entry(int row, int column, Formula formula) {}

  private MatrixFormula(double[][] numbers, List<Entry> expressions) {
    this.numbers = numbers;
    this.expressions = expressions;
  }

  /** A matrix of numbers. */
  public static MatrixFormula of(double[][] rows) {
    return new MatrixFormula(rows, List.of());
  }

  /** Parses the rows of a matrix that stands at a location. */
  public static MatrixFormula parse(String[][] rows, Location at) {
    return parse(rows, (row, column) -> at.item(row).item(column));
  }

  /** Parses a vector, as a matrix of one row. */
  public static MatrixFormula parse(String[] row, Location at) {
    return parse(new String[][] {row}, (unused, column) -> at.item(column));
  }

  private static MatrixFormula parse(
      String[][] rows, BiFunction<Integer, Integer, Location> locations) {
    double[][] numbers = new double[rows.length][];
    List<Entry> expressions = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
      numbers[i] = new double[rows[i].length];
      for (int j = 0; j < rows[i].length; j++) {
        double number = Numbers.parse(rows[i][j]);
        if (Double.isFinite(number)) numbers[i][j] = number;
        else expressions.add(new Entry(i, j, Formula.parse(rows[i][j], locations.apply(i, j))));
      }
    }
    return new MatrixFormula(numbers, List.copyOf(expressions));
  }

  /** The number of rows. */
  public int rows() {
    return numbers.length;
  }

  /** The length of the first row. */
  public int columns() {
    return numbers.length == 0 ? 0 : numbers[0].length;
  }

  /** Refuses any other shape, and returns this matrix. */
  public MatrixFormula requireShape(Location at, int rows, int columns) {
    Checks.shape(at, numbers, rows, columns);
    return this;
  }

  /**
   * What some matrices make at each step. If no entry changes with time, it is made at once. If one
   * does, a refusal names the step.
   *
   * @param maker takes the matrices' rows, in the order of the list, and may refuse them
   */
  public static <T> PerStep<T> byStep(
      List<MatrixFormula> matrices, Scope scope, Function<List<double[][]>, T> maker) {
    List<List<Expression>> bound = matrices.stream().map(matrix -> matrix.bind(scope)).toList();
    boolean varies =
        matrices.stream()
            .flatMap(matrix -> matrix.expressions.stream())
            .anyMatch(entry -> entry.formula.uses("t", scope));
    PerStep<T> made =
        new PerStep<>(
            varies,
            t -> {
              List<double[][]> values = new ArrayList<>();
              for (int k = 0; k < bound.size(); k++)
                values.add(matrices.get(k).evaluate(bound.get(k), t, varies));
              return namingStep(t, varies, () -> maker.apply(values));
            });
    if (!varies) made.at(0);
    return made;
  }

  private List<Expression> bind(Scope scope) {
    return expressions.stream().map(entry -> entry.formula.bind(SLOTS, scope)).toList();
  }

  private double[][] evaluate(List<Expression> bound, int t, boolean varies) {
    if (bound.isEmpty()) return numbers;
    double[][] rows = Vectors.copyOf(numbers);
    double[] slots = {t};
    for (int k = 0; k < bound.size(); k++) {
      Entry entry = expressions.get(k);
      double value = bound.get(k).evaluate(slots);
      rows[entry.row][entry.column] =
          namingStep(t, varies, () -> Checks.finite(entry.formula.location(), value));
    }
    return rows;
  }

  /** Runs a check, and adds the step to its refusal if the matrices vary. */
  private static <T> T namingStep(int t, boolean varies, Supplier<T> check) {
    try {
      return check.get();
    } catch (InputException refused) {
      if (!varies) throw refused;
      throw new InputException(
          refused.refusals().stream()
              .map(
                  each ->
                      new InputException(
                          each.place(), "at step " + t + ", " + each.cause(), each.fix()))
              .toList());
    }
  }
}
