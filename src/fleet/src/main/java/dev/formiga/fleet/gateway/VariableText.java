package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.runtime.space.Space;
import java.util.List;
import java.util.Locale;

/**
 * The values of one variable as text.
 *
 * @param names the names of the values 0, 1 and so on, or none
 * @param isSwitch whether it runs from 0 to 1, so that off and on stand for those
 */
record VariableText(List<String> names, boolean isSwitch) {
  /** A variable whose values are plain numbers. */
  static final VariableText NUMBER = new VariableText(List.of(), false);

  private static final List<String> SWITCH = List.of("off", "on");

  /** The variable at a position of a space. */
  static VariableText of(Space space, int variable) {
    return new VariableText(
        space.valueNames(variable),
        space.size() > 0
            && space.point(0)[variable] == 0
            && space.point(space.size() - 1)[variable] == 1);
  }

  /** The value that a name or a number stands for, or NaN if it stands for none. */
  double parse(String text) {
    double named = named(text);
    return Double.isNaN(named) ? checked(Numbers.parse(text)) : named;
  }

  /**
   * The value that a name stands for, or NaN. Letter case is ignored if no name matches exactly.
   * True is another word for on and false for off, and a switch with no names takes them as 1 and
   * 0.
   */
  double named(String text) {
    int exact = names.indexOf(text);
    if (exact >= 0) return exact;
    List<String> known = names.isEmpty() && isSwitch ? SWITCH : names;
    String word = normalized(text);
    for (int value = 0; value < known.size(); value++) {
      if (normalized(known.get(value)).equals(word)) return value;
    }
    return Double.NaN;
  }

  /** A number if the variable can hold it, and otherwise NaN. */
  double checked(double number) {
    boolean holds =
        names.isEmpty()
            ? Double.isFinite(number)
            : number >= 0 && number < names.size() && number == Math.rint(number);
    return holds ? number + 0.0 : Double.NaN; // Adding 0 turns −0 into 0.
  }

  /** A value's name, or else the number. */
  String format(double value) {
    return names.isEmpty() ? Space.format(value) : names.get((int) value);
  }

  private static String normalized(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    return word.equals("true") ? "on" : word.equals("false") ? "off" : word;
  }
}
