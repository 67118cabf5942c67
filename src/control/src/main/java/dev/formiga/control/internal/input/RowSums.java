package dev.formiga.control.internal.input;

import dev.formiga.control.io.InputException;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Checks rows of probabilities. A sum within 0.001 of 1 is taken as rounded; any other is refused.
 */
public final class RowSums {
  private static final double ROUNDING = 0.001 + 1e-12;

  private RowSums() {}

  /** Whether a sum is 1, but for rounding. */
  public static boolean isOne(double sum) {
    return Math.abs(sum - 1) <= ROUNDING;
  }

  /**
   * Rescales each row in place to sum to 1, or refuses the first that is not a distribution.
   *
   * @param place each row's file and line
   * @param name how a message names a row, such as "row 3"
   * @param meaning what a row stands for, such as "the current state"
   */
  public static void normalize(
      double[][] rows, IntFunction<String> place, IntFunction<String> name, String meaning) {
    double[] columnSums = new double[rows[0].length];
    double[] rowSums = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < columnSums.length; j++) {
        if (rows[i][j] < 0) {
          throw new InputException(
              place.apply(i),
              name.apply(i) + " has the probability " + Numbers.show(rows[i][j]),
              "Give numbers from 0 to 1");
        }
        rowSums[i] += rows[i][j];
        columnSums[j] += rows[i][j];
      }
    }
    for (int i = 0; i < rows.length; i++) {
      if (!isOne(rowSums[i]))
        throw refusal(place.apply(i), name.apply(i), rowSums[i], columnSums, meaning);
      for (int j = 0; j < columnSums.length; j++) rows[i][j] /= rowSums[i];
    }
  }

  /** The refusal of a row's sum. It says so if the table's columns sum to 1 instead. */
  public static InputException refusal(
      String place, String row, double sum, double[] columnSums, String meaning) {
    return new InputException(
        place,
        row + " sums to " + Numbers.show(sum),
        Arrays.stream(columnSums).allMatch(RowSums::isOne)
            ? "Each column sums to 1, so the table looks transposed: a row must be " + meaning
            : "Make it sum to 1, within 0.001");
  }
}
