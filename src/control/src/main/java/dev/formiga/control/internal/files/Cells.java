package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Numbers;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;

/** Tells what the text of a table's cell stands for. */
public final class Cells {
  private static final Set<String> MISSING = Set.of("", "na", "n/a", "#n/a", "nan", "null");

  private Cells() {}

  /** A cell's number under either decimal mark, or NaN. */
  static double number(String cell) {
    double plain = Numbers.parse(cell);
    if (!Double.isNaN(plain)) return plain;
    boolean percent = cell.endsWith("%");
    String digits = percent ? cell.substring(0, cell.length() - 1).strip() : cell;
    return Numbers.parse(digits.replace(',', '.').replace('−', '-')) / (percent ? 100 : 1);
  }

  /** Whether a cell looks like a number under either decimal mark. */
  public static boolean isNumber(String cell) {
    return !Double.isNaN(number(cell.strip()));
  }

  /** Whether a cell is a number, a time, or a switch's position. */
  static boolean isData(String cell) {
    return isNumber(cell)
        || switchPosition(cell) >= 0
        || Arrays.stream(Timestamp.FieldOrder.values())
            .anyMatch(order -> Timestamp.parse(cell, order) != null);
  }

  /** 1 for ON and true, 0 for OFF and false, in any letter case, and −1 for any other cell. */
  static int switchPosition(String cell) {
    if (endsInDigit(cell)) return -1;
    if (cell.equalsIgnoreCase("on") || cell.equalsIgnoreCase("true")) return 1;
    return cell.equalsIgnoreCase("off") || cell.equalsIgnoreCase("false") ? 0 : -1;
  }

  /** Whether a cell is empty, or says NA, N/A, NaN or null. */
  static boolean isMissing(String cell) {
    return !endsInDigit(cell) && MISSING.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Most cells end in a digit, and this test spares them every comparison with a word. */
  static boolean endsInDigit(String cell) {
    char last = cell.isEmpty() ? ' ' : cell.charAt(cell.length() - 1);
    return last >= '0' && last <= '9';
  }
}
