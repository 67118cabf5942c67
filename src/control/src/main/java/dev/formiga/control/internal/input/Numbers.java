package dev.formiga.control.internal.input;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** Plain decimal numbers, in files and in messages. */
public final class Numbers {
  private static final int EXACT_DIGITS = 15;
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  private Numbers() {}

  /** The value of a decimal number with an optional exponent, or NaN for any other text. */
  public static double parse(String text) {
    double plain = parseShort(text);
    if (!Double.isNaN(plain)) return plain;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean digit = c >= '0' && c <= '9';
      if (!digit && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E') return Double.NaN;
    }
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  /**
   * The value of a short number with no exponent, or NaN. Its digits and its power of ten are both
   * exact as doubles, so their quotient is correctly rounded.
   */
  private static double parseShort(String text) {
    boolean negative = text.startsWith("-");
    long digits = 0;
    int count = 0;
    int point = -1;
    for (int i = negative ? 1 : 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '.' && point < 0) point = count;
      else if (c < '0' || c > '9' || ++count > EXACT_DIGITS) return Double.NaN;
      else digits = 10 * digits + (c - '0');
    }
    if (count == 0) return Double.NaN;
    double value = point < 0 ? (double) digits : (double) digits / POWERS_OF_TEN[count - point];
    return negative ? -value : value;
  }

  /** A number to ten significant digits, with no trailing zeros. */
  public static String show(double value) {
    if (!Double.isFinite(value)) return Double.toString(value);
    BigDecimal rounded = new BigDecimal(value, new MathContext(10)).stripTrailingZeros();
    return Math.abs(value) >= 1 && Math.abs(value) < 1e15
        ? rounded.toPlainString()
        : rounded.toString();
  }

  /** A number to so many significant digits, rounded in the given direction. */
  public static String show(double value, int digits, RoundingMode rounding) {
    if (!Double.isFinite(value)) return show(value);
    return show(BigDecimal.valueOf(value).round(new MathContext(digits, rounding)).doubleValue());
  }

  /** A number to so many significant digits, rounded to the nearest. */
  public static String show(double value, int digits) {
    return show(value, digits, RoundingMode.HALF_EVEN);
  }

  /**
   * The chosen variables of a point, to end a message, as in " at x=1 u=0". It is empty for none.
   */
  public static String atPoint(List<String> names, double[] point, Predicate<String> chosen) {
    StringJoiner text = new StringJoiner(" ", " at ", "").setEmptyValue("");
    for (int i = 0; i < point.length; i++) {
      if (chosen.test(names.get(i))) text.add(names.get(i) + "=" + show(point[i]));
    }
    return text.toString();
  }

  /** A count of things, as in "1 run" and "2,000 runs". */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
