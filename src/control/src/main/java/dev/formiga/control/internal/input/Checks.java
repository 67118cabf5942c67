package dev.formiga.control.internal.input;

import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.space.Space;
import java.util.Collection;
import java.util.Set;

/**
 * Checks of single values, which a scenario's reader and its builder share. Each returns the value
 * that it was given, or refuses it with a message that points at its location.
 */
public final class Checks {
  /** The advice for a piece of an expression that YAML has cut off at a comma. */
  public static final String QUOTE_COMMAS =
      "Inside { } or [ ], put quotes around an expression that has a comma";

  private Checks() {}

  /** Requires a finite number from {@code min} to {@code max}. */
  public static double within(Location at, double value, double min, double max) {
    if (value >= min && value <= max && Double.isFinite(value)) return value;
    String range =
        max == Double.POSITIVE_INFINITY
            ? "of at least " + Numbers.show(min)
            : "from " + Numbers.show(min) + " to " + Numbers.show(max);
    throw refusal(at, value, "Give a number " + range);
  }

  /** Requires a finite number. */
  public static double finite(Location at, double value) {
    if (Double.isFinite(value)) return value;
    throw refusal(at, value, "Give a finite number");
  }

  /** Requires a finite number above 0. */
  public static double positive(Location at, double value) {
    if (value > 0) return finite(at, value);
    throw refusal(at, value, "Give a number above 0");
  }

  /** Requires a whole number from {@code min} to {@code limit}. */
  public static int whole(Location at, double value, int min, int limit) {
    within(at, value, min, Double.POSITIVE_INFINITY);
    if (value != Math.rint(value)) throw refusal(at, value, "Give a whole number");
    if (value <= limit) return (int) value;
    throw at.error(
        at.path() + " is " + Numbers.show(value) + ", past the limit of " + limit,
        "Give a smaller number");
  }

  /** Requires a list of {@code wanted} numbers, given how many it has. */
  public static void count(Location at, int count, int wanted) {
    if (count != wanted) throw at.error(at.path() + " has " + count + " numbers", "Give " + wanted);
  }

  /** Requires a matrix of finite numbers with this shape. */
  public static double[][] shape(Location at, double[][] matrix, int rows, int columns) {
    int width = matrix.length == 0 ? 0 : columns;
    for (double[] row : matrix) {
      if (row.length != columns) width = row.length;
      for (double value : row) finite(at, value);
    }
    if (matrix.length == rows && width == columns) return matrix;
    throw at.error(
        at.path() + " is " + matrix.length + " by " + width,
        "Give " + rows + " rows of " + columns + " numbers");
  }

  /** Requires every key that a part has to be one of the allowed keys. */
  public static void keys(Location part, Collection<String> keys, Collection<String> allowed) {
    ErrorCollector problems = new ErrorCollector();
    for (String key : keys) {
      if (allowed.contains(key)) continue;
      problems.add(
          part.near(key)
              .error(
                  "unknown key " + Names.quote(key) + " in " + part.path(),
                  keys.stream().anyMatch(Checks::hasUnmatchedBrackets)
                      ? QUOTE_COMMAS
                      : Names.suggest(key, allowed)));
    }
    problems.throwIfAny();
  }

  /** The index of the point with this name, or −1. A lone variable's values name the points. */
  public static int indexOrNone(String name, Space space) {
    double value = space.dimension() == 1 ? space.valueOf(0, name) : Double.NaN;
    return Double.isNaN(value) ? space.indexOf(name) : (int) value;
  }

  /** Requires the name of one of a space's points, and returns that point's index. */
  public static int index(Location at, String name, Space space) {
    int index = indexOrNone(name, space);
    if (index >= 0) return index;
    String fix =
        space.dimension() == 1 && !space.valueNames(0).isEmpty()
            ? Names.suggest(name, space.valueNames(0))
            : space.indexOf(space.name(0)) == 0
                ? "Write one digit for each of " + Names.list(space.variables())
                : "These have no names: use the variables " + Names.list(space.variables());
    throw at.error("unknown name " + Names.quote(name) + " in " + at.path(), fix);
  }

  /**
   * Checks that expressions can use a name and that it is not taken, and adds it to those that are.
   */
  public static String newName(Location at, String name, Set<String> taken) {
    if (!name.matches("[\\p{L}_][\\p{L}\\p{Nd}_]*+")) {
      throw at.error(
          Names.quote(name) + " cannot be used in expressions",
          "Use letters, digits and _, and start with a letter");
    }
    if (name.equals("t") || name.equals("pi") || !taken.add(name))
      throw at.error("the name " + Names.quote(name) + " already has a meaning", "Rename it");
    return name;
  }

  /** Whether a text opens and closes different numbers of round brackets. */
  public static boolean hasUnmatchedBrackets(String text) {
    return text.chars().map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum() != 0;
  }

  private static InputException refusal(Location at, double value, String fix) {
    return at.error(at.path() + " is " + Numbers.show(value), fix);
  }
}
