package dev.formiga.control.internal.files;

import static dev.formiga.control.internal.files.Timestamp.HOUR;
import static dev.formiga.control.internal.files.Timestamp.MINUTE;

import dev.formiga.control.internal.files.TimeColumn.Anchor;
import dev.formiga.control.internal.files.Timestamp.FieldOrder;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commonest timestamps digit by digit, which is many times quicker than the patterns that
 * read every form. They have a date of three numbers with the year in full, a T or a space, hours
 * and minutes, and then perhaps seconds, their fraction, and Z or an offset such as +02:00.
 */
final class NumericStamp {
  private final String cell;
  private int at;

  /** Whether the text so far has the form. */
  private boolean fits = true;

  private NumericStamp(String cell) {
    this.cell = cell;
  }

  /**
   * Reads a cell, or gives null if it has another form.
   *
   * @throws java.time.DateTimeException if it has the form, and there is no such date or time
   */
  static @Nullable Timestamp parse(String cell, FieldOrder order) {
    return new NumericStamp(cell).read(order);
  }

  private @Nullable Timestamp read(FieldOrder order) {
    int first = number(1, 4);
    boolean yearFirst = at == 4;
    char separator = at == 3 || at == cell.length() ? ' ' : cell.charAt(at++);
    if (separator != '-' && separator != '/' && separator != '.') return null;
    int second = number(1, 2);
    fits &= skip(separator);
    int third = yearFirst ? number(1, 2) : number(4, 4);
    fits &= skip(' ') || skip('T');
    int hour = number(1, 2);
    fits &= skip(':');
    int minute = number(2, 2);
    boolean hasSeconds = skip(':');
    int wholeSeconds = hasSeconds ? number(2, 2) : 0;
    if (!fits) return null;
    double seconds = Timestamp.sinceMidnight(hour, minute, wholeSeconds);
    double resolution = hasSeconds ? 1 : MINUTE;
    if (hasSeconds && skip('.')) {
      int from = at;
      seconds += number(1, 9) / Math.pow(10, at - from);
      resolution = 0;
    }
    seconds = Timestamp.withinDay(seconds);
    Anchor anchor = at == cell.length() ? Anchor.LOCAL : Anchor.INSTANT;
    if (skip('+')) seconds -= offset();
    else if (skip('-')) seconds += offset();
    else if (anchor == Anchor.INSTANT) fits &= skip('Z');
    if (!fits || at < cell.length()) return null;
    if (yearFirst) seconds += Timestamp.midnight(first, second, third);
    else if (order == FieldOrder.DAY_FIRST || separator == '.')
      seconds += Timestamp.midnight(third, second, first);
    else seconds += Timestamp.midnight(third, first, second);
    return new Timestamp(seconds, resolution, anchor, true);
  }

  private double offset() {
    int hours = number(1, 2);
    fits &= skip(':');
    return HOUR * hours + MINUTE * number(2, 2);
  }

  private boolean skip(char wanted) {
    if (at == cell.length() || cell.charAt(at) != wanted) return false;
    at++;
    return true;
  }

  private int number(int minDigits, int maxDigits) {
    int from = at;
    int value = 0;
    while (at < Math.min(cell.length(), from + maxDigits)
        && cell.charAt(at) >= '0'
        && cell.charAt(at) <= '9') value = 10 * value + cell.charAt(at++) - '0';
    fits &= at - from >= minDigits;
    return value;
  }
}
