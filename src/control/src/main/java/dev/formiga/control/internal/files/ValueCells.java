package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the value of a state or action variable from a table's cell. */
public final class ValueCells {
  private ValueCells() {}

  /** Whether the cell is missing. A value that is named NA or null is not. */
  public static boolean isMissing(Table.TableRow row, int column, Space space, int variable) {
    return row.isMissing(column) && Double.isNaN(space.valueOf(variable, row.text(column)));
  }

  /**
   * The cell's value. A variable with named values takes a name, in any letter case that leaves no
   * doubt, before it takes a number: among the values {@code [on, off]}, ON is 0. A name that is a
   * numeral also matches by value, so 1.0 and ON are both the state "1".
   */
  public static double read(Table.TableRow row, int column, Space space, int variable) {
    List<String> names = space.valueNames(variable);
    if (names.isEmpty()) return row.numberOrSwitch(column);
    String text = row.name(column);
    double exact = space.valueOf(variable, text);
    if (!Double.isNaN(exact)) return exact;
    int[] matches =
        IntStream.range(0, names.size()).filter(i -> names.get(i).equalsIgnoreCase(text)).toArray();
    if (matches.length == 1) return matches[0];
    if (row.isNumberOrSwitch(column)) {
      double number = row.numberOrSwitch(column);
      if (space.axis(variable) != null) return number;
      double numeral = space.valueOf(variable, Numbers.show(number));
      if (!Double.isNaN(numeral)) return numeral;
    }
    throw row.error(
        "unknown name " + Names.quote(text) + " for " + space.variables().get(variable),
        Names.suggest(text, names));
  }
}
