package dev.formiga.control.internal.files;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, a clock time or both, as people write them in a table. It serves to compare the rows of
 * one file, so a timestamp with no offset is taken as it stands.
 *
 * @param seconds since 1970, or since midnight if there is no date
 * @param resolution the seconds in its smallest field, or 0 if that has a fraction
 */
record Timestamp(double seconds, double resolution, boolean hasDate, boolean hasClock) {
  static final double MINUTE = 60;
  static final double HOUR = 3600;
  static final double DAY = 86_400;
  static final double MONTH = 31 * DAY;
  static final double YEAR = 366 * DAY;

  /** The year of a date that gives none. */
  static final int COMMON_YEAR = 2001;

  private static final int MAX_LENGTH = 80;
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?<hour>\\d{1,4}):(?<minute>\\d\\d)(?::(?<second>\\d\\d))?(?:[.,](?<fraction>\\d+))?"
              + "(?:\\h?(?<half>[AaPp])\\.?[Mm]\\.?)?"
              + "(?:\\h?(?:Z|(?:UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)))?(?:\\[.*])?");
  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:[T_ ]?(\\d\\d)(\\d\\d)(\\d\\d)?Z?)?");
  private static final Pattern FIELD = Pattern.compile("\\d+|\\p{L}+");
  private static final Pattern ZONE_OR_SEPARATOR = Pattern.compile("T|[A-Z]{3,4}");

  /**
   * The order of a date's fields, where neither a four-digit year nor a month's name decides it.
   */
  enum FieldOrder {
    DAY_FIRST,
    MONTH_FIRST,
    YEAR_FIRST
  }

  /**
   * Reads a cell, or gives null if it is not a timestamp. An interval, "A - B", stands for its
   * start.
   */
  static @Nullable Timestamp parse(String cell, FieldOrder order) {
    if (cell.length() > MAX_LENGTH) return null;
    int dash = cell.indexOf(" - ");
    String text = dash < 0 ? cell : cell.substring(0, dash);
    Matcher compact = COMPACT.matcher(text);
    try {
      if (compact.matches()) return compact(compact);
      if (Sheet.isNumber(text)) return null;
      Matcher clock = CLOCK.matcher(text);
      if (!clock.find()) return date(text, order, false);
      String rest = text.substring(0, clock.start()) + " " + text.substring(clock.end());
      if (rest.isBlank()) return clock(clock);
      Timestamp date = date(rest, order, true);
      if (date == null) return null;
      Timestamp time = clock(clock);
      String offset = clock.group("offset");
      int ahead = offset == null ? 0 : ZoneOffset.of(offset).getTotalSeconds();
      return new Timestamp(date.seconds + time.seconds - ahead, time.resolution, true, true);
    } catch (DateTimeException | NumberFormatException noSuchTime) {
      return null;
    }
  }

  private static Timestamp compact(Matcher fields) {
    double seconds = midnight(field(fields, 1), field(fields, 2), field(fields, 3));
    if (fields.group(4) == null) return new Timestamp(seconds, DAY, true, false);
    seconds += HOUR * field(fields, 4) + MINUTE * field(fields, 5) + field(fields, 6);
    return new Timestamp(seconds, fields.group(6) == null ? MINUTE : 1, true, true);
  }

  private static int field(Matcher fields, int group) {
    return fields.group(group) == null ? 0 : Integer.parseInt(fields.group(group));
  }

  private static Timestamp clock(Matcher clock) {
    int hour = field(clock, 1);
    String half = clock.group("half");
    if (half != null) hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    double seconds = HOUR * hour + MINUTE * field(clock, 2) + field(clock, 3);
    boolean hasSeconds = clock.group("second") != null;
    String fraction = clock.group("fraction");
    if (fraction == null) return new Timestamp(seconds, hasSeconds ? 1 : MINUTE, false, true);
    // Two fields and a fraction, as in 01:15.5, are minutes and seconds.
    double whole = hasSeconds ? seconds : seconds / MINUTE;
    return new Timestamp(whole + Double.parseDouble("0." + fraction), 0, false, true);
  }

  private static @Nullable Timestamp date(String text, FieldOrder order, boolean besideClock) {
    List<Integer> numbers = new ArrayList<>();
    int month = 0;
    int year = 0;
    FieldOrder fieldOrder = order;
    for (Matcher field = FIELD.matcher(text); field.find(); ) {
      String word = field.group();
      if (Character.isDigit(word.charAt(0))) {
        if (word.length() == 4 && year == 0) {
          year = Integer.parseInt(word);
          if (numbers.isEmpty()) fieldOrder = FieldOrder.MONTH_FIRST;
        } else if (word.length() <= 2) numbers.add(Integer.parseInt(word));
        else return null;
      } else if (numberOf(word, Month.values()) > 0) {
        month = numberOf(word, Month.values());
      } else if (numberOf(word, DayOfWeek.values()) == 0
          && !(besideClock && ZONE_OR_SEPARATOR.matcher(word).matches())) {
        return null;
      }
    }
    if (month > 0)
      numbers.add(fieldOrder == FieldOrder.MONTH_FIRST ? 0 : Math.min(1, numbers.size()), month);
    if (year == 0 && numbers.size() == 3)
      year = 2000 + numbers.remove(fieldOrder == FieldOrder.YEAR_FIRST ? 0 : 2);
    else if (year == 0 && (month > 0 || besideClock) && numbers.size() == 2) year = COMMON_YEAR;
    else if (fieldOrder == FieldOrder.YEAR_FIRST && month > 0) fieldOrder = FieldOrder.DAY_FIRST;
    if (year < 1000 || numbers.isEmpty() || numbers.size() > 2) return null;
    if (numbers.size() == 1)
      return new Timestamp(midnight(year, numbers.get(0), 1), MONTH, true, false);
    int day = numbers.remove(fieldOrder == FieldOrder.DAY_FIRST ? 0 : 1);
    return new Timestamp(midnight(year, numbers.get(0), day), DAY, true, false);
  }

  /** The number, from 1, of the month or weekday that a word of three letters or more begins. */
  private static int numberOf(String word, Enum<?>[] names) {
    String start = word.toUpperCase(Locale.ROOT);
    for (int i = 0; word.length() >= 3 && i < names.length; i++) {
      if (names[i].name().startsWith(start)) return i + 1;
    }
    return 0;
  }

  /** The seconds from 1970 to the start of a day. */
  static double midnight(int year, int month, int day) {
    return DAY * (double) LocalDate.of(year, month, day).toEpochDay();
  }
}
