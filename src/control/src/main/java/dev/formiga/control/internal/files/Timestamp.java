package dev.formiga.control.internal.files;

import dev.formiga.control.internal.files.TimeColumn.Anchor;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, a clock time or both, as people write them in a table. A timestamp with no offset is
 * taken as it stands, as if it were in UTC.
 *
 * @param seconds since 1970, or since midnight if there is no date
 * @param resolution the seconds in its smallest field, or 0 if that has a fraction
 */
record Timestamp(double seconds, double resolution, Anchor anchor, boolean hasClock) {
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
              + "(?:\\h?(?:(?:UTC|GMT)?(?<offset>[-+]\\d\\d(?::?\\d\\d)?)|(?<utc>Z|UTC|GMT)))?(?<zone>\\[.*])?");
  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:[T_ ]?(\\d\\d)(\\d\\d)(\\d\\d)?(Z)?)?");
  private static final Pattern FIELD = Pattern.compile("\\d+|\\p{L}+");
  private static final Pattern ZONE_OR_SEPARATOR = Pattern.compile("T|[A-Z]{3,4}");

  /** A date such as 01.02.2027, which is written with the day first wherever it is used. */
  private static final Pattern DOTTED = Pattern.compile("\\d\\d?\\.\\d\\d?\\.\\d{4}");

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
    try {
      Timestamp common = NumericStamp.parse(cell, order);
      if (common != null) return common;
      int dash = cell.indexOf(" - ");
      String text = dash < 0 ? cell : cell.substring(0, dash);
      Matcher compact = COMPACT.matcher(text);
      if (compact.matches()) return compact(compact);
      if (Cells.isNumber(text)) return null;
      Matcher clock = CLOCK.matcher(text);
      if (!clock.find()) return date(text, order, false);
      String rest = text.substring(0, clock.start()) + " " + text.substring(clock.end());
      if (rest.isBlank()) return clock(clock);
      Timestamp date = date(rest, order, true);
      if (date == null) return null;
      Timestamp time = clock(clock);
      String offset = clock.group("offset");
      int ahead = offset == null ? 0 : ZoneOffset.of(offset).getTotalSeconds();
      boolean namesZone = date.anchor == Anchor.NAMED_ZONE || clock.group("zone") != null;
      Anchor anchor = namesZone ? Anchor.NAMED_ZONE : Anchor.LOCAL;
      if (offset != null || clock.group("utc") != null) anchor = Anchor.INSTANT;
      return new Timestamp(
          date.seconds + withinDay(time.seconds) - ahead, time.resolution, anchor, true);
    } catch (DateTimeException | NumberFormatException noSuchTime) {
      return null;
    }
  }

  /** Reads a cell that is written in a given format, or gives null if it is not. */
  static @Nullable Timestamp parse(String cell, DateTimeFormatter format) {
    try {
      TemporalAccessor fields = format.parse(cell);
      LocalDate date = fields.query(TemporalQueries.localDate());
      LocalTime clock = fields.query(TemporalQueries.localTime());
      // A pattern can match a cell and still not settle it, as hh does with no AM or PM.
      boolean unsettled =
          (date == null && (clock == null || fields.isSupported(ChronoField.MONTH_OF_YEAR)))
              || (clock == null && fields.isSupported(ChronoField.MINUTE_OF_HOUR));
      if (unsettled) return null;
      double fraction = clock == null ? 0 : clock.get(ChronoField.NANO_OF_SECOND) / 1e9;
      if (fields.isSupported(ChronoField.INSTANT_SECONDS))
        return new Timestamp(
            (double) fields.getLong(ChronoField.INSTANT_SECONDS) + fraction,
            0,
            Anchor.INSTANT,
            true);
      double seconds = clock == null ? 0 : clock.toSecondOfDay() + fraction;
      if (date == null) return new Timestamp(seconds, 0, Anchor.NONE, true);
      seconds += DAY * (double) date.toEpochDay();
      return new Timestamp(seconds, 0, Anchor.LOCAL, clock != null);
    } catch (DateTimeException doesNotFit) {
      return null;
    }
  }

  /** Whether it has a date. */
  boolean hasDate() {
    return anchor != Anchor.NONE;
  }

  private static Timestamp compact(Matcher fields) {
    double seconds = midnight(field(fields, 1), field(fields, 2), field(fields, 3));
    if (fields.group(4) == null) return new Timestamp(seconds, DAY, Anchor.LOCAL, false);
    seconds += withinDay(sinceMidnight(field(fields, 4), field(fields, 5), field(fields, 6)));
    return new Timestamp(
        seconds,
        fields.group(6) == null ? MINUTE : 1,
        fields.group(7) == null ? Anchor.LOCAL : Anchor.INSTANT,
        true);
  }

  private static int field(Matcher fields, int group) {
    return fields.group(group) == null ? 0 : Integer.parseInt(fields.group(group));
  }

  private static Timestamp clock(Matcher clock) {
    int hour = field(clock, 1);
    String half = clock.group("half");
    if (half != null) hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    double seconds = sinceMidnight(hour, field(clock, 2), field(clock, 3));
    boolean hasSeconds = clock.group("second") != null;
    String fraction = clock.group("fraction");
    if (fraction == null) return new Timestamp(seconds, hasSeconds ? 1 : MINUTE, Anchor.NONE, true);
    // Two fields and a fraction, as in 01:15.5, are minutes and seconds.
    double whole = hasSeconds ? seconds : seconds / MINUTE;
    return new Timestamp(whole + Double.parseDouble("0." + fraction), 0, Anchor.NONE, true);
  }

  private static @Nullable Timestamp date(String text, FieldOrder order, boolean besideClock) {
    List<Integer> numbers = new ArrayList<>();
    int month = 0;
    int year = 0;
    Anchor anchor = Anchor.LOCAL;
    FieldOrder fieldOrder = DOTTED.matcher(text).lookingAt() ? FieldOrder.DAY_FIRST : order;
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
      } else if (numberOf(word, DayOfWeek.values()) == 0) {
        if (!besideClock || !ZONE_OR_SEPARATOR.matcher(word).matches()) return null;
        if (!word.equals("T")) anchor = Anchor.NAMED_ZONE;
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
      return new Timestamp(midnight(year, numbers.get(0), 1), MONTH, anchor, false);
    int day = numbers.remove(fieldOrder == FieldOrder.DAY_FIRST ? 0 : 1);
    return new Timestamp(midnight(year, numbers.get(0), day), DAY, anchor, false);
  }

  /** The number, from 1, of the month or weekday that a word of three letters or more begins. */
  private static int numberOf(String word, Enum<?>[] names) {
    String start = word.toUpperCase(Locale.ROOT);
    for (int i = 0; word.length() >= 3 && i < names.length; i++) {
      if (names[i].name().startsWith(start)) return i + 1;
    }
    return 0;
  }

  /** The seconds in a clock's time. With no date it may be a duration, so any hour is allowed. */
  static double sinceMidnight(int hour, int minute, int second) {
    if (minute > 59 || second > 60) throw new DateTimeException("no clock shows this");
    return HOUR * hour + MINUTE * minute + second;
  }

  /** Requires the time beside a date to be at most 24:00. */
  static double withinDay(double seconds) {
    if (seconds > DAY) throw new DateTimeException("no day is this long");
    return seconds;
  }

  /** The seconds from 1970 to the start of a day. */
  static double midnight(int year, int month, int day) {
    return DAY * (double) LocalDate.of(year, month, day).toEpochDay();
  }
}
