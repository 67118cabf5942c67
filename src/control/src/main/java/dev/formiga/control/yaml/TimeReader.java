package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.TimeKeys;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time, moments and zones. */
final class TimeReader {
  /** The seconds in each unit. */
  private static final Map<String, Double> UNITS =
      Map.of("ms", 1e-3, "s", 1.0, "min", 60.0, "h", 3600.0, "d", 86_400.0);

  private static final Pattern WITH_UNIT = Pattern.compile("([-+]?[\\d.]++)\\h*+(\\p{L}++)");
  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[XXX]['['VV']']")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Pattern STRFTIME_PART = Pattern.compile("%.?|\\p{L}++");

  /** The java.time letters for each code of strftime. */
  private static final Map<String, String> STRFTIME =
      Map.ofEntries(
          Map.entry("Y", "yyyy"),
          Map.entry("y", "yy"),
          Map.entry("m", "MM"),
          Map.entry("b", "MMM"),
          Map.entry("B", "MMMM"),
          Map.entry("d", "dd"),
          Map.entry("j", "DDD"),
          Map.entry("a", "EEE"),
          Map.entry("A", "EEEE"),
          Map.entry("H", "HH"),
          Map.entry("I", "hh"),
          Map.entry("p", "a"),
          Map.entry("M", "mm"),
          Map.entry("S", "ss"),
          Map.entry("f", "SSSSSS"),
          Map.entry("z", "XX"));

  private static final String MOMENT_FORMS =
      "Write it as 2027-07-15T00:00-04:00, or as 2027-07-15T00:00[Europe/Oslo]";

  private TimeReader() {}

  /** Reads seconds above 0, or a number with a unit, as in {@code 15 min}. */
  static double seconds(Node node) {
    Matcher parts = WITH_UNIT.matcher(node.text());
    if (!parts.matches()) return node.positive();
    Double unit = UNITS.get(parts.group(2));
    if (unit == null)
      throw node.error(
          "unknown unit " + Names.quote(parts.group(2)) + " in " + node.path(),
          "Write ms, s, min, h or d, as in 15 min");
    double count = Checks.positive(node, Numbers.parse(parts.group(1)));
    // The product is decimal, so that 9 ms is the same number as 0.009.
    return BigDecimal.valueOf(count).multiply(BigDecimal.valueOf(unit)).doubleValue();
  }

  /** Reads the unit of a time column: its seconds, or {@link TimeKeys#STEPS}. */
  static double unit(Node node) {
    return UNITS.getOrDefault(node.choice("s", "ms", "min", "h", "d", "step"), TimeKeys.STEPS);
  }

  /** Reads a zone's name or an offset. */
  static ZoneId zone(Node node) {
    try {
      return ZoneId.of(node.text());
    } catch (DateTimeException e) {
      throw node.error(
          "unknown zone " + Names.quote(node.text()) + " in " + node.path(),
          Names.nearest(node.text(), ZoneId.getAvailableZoneIds())
              .map(zone -> "Did you mean " + Names.quote(zone) + "?")
              .orElse("Write it as Europe/Oslo, UTC or -07:00"));
    }
  }

  /**
   * Reads a pattern of java.time or of strftime. Its numbers match with or without leading zeros.
   */
  static DateTimeFormatter format(Node node) {
    String pattern = node.text();
    if (pattern.contains("%")) {
      pattern =
          STRFTIME_PART
              .matcher(pattern)
              .replaceAll(
                  part ->
                      part.group().startsWith("%")
                          ? STRFTIME.getOrDefault(part.group().substring(1), "{")
                          : "'" + part.group() + "'");
    }
    try {
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .parseLenient()
          .appendPattern(pattern.replace('y', 'u'))
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw node.error(
          node.path() + " is not a pattern for a date",
          "Write it as dd.MM.yyyy HH:mm, or as \"%d.%m.%Y %H:%M\"");
    }
  }

  /** Reads a date and a time with an offset, a zone or both. */
  static ZonedDateTime moment(Node node) {
    TemporalAccessor fields;
    try {
      fields = MOMENT.parse(node.text().replaceFirst("(?<=\\d) (?=\\d)", "T").replace(" ", ""));
    } catch (DateTimeException e) {
      throw node.error(
          node.path() + " is " + Names.quote(node.text()) + ", which is not a time in a known zone",
          MOMENT_FORMS);
    }
    ZoneId zone = fields.query(TemporalQueries.zone());
    if (zone == null) throw node.error(node.path() + " has no offset or zone", MOMENT_FORMS);
    LocalDateTime local = LocalDateTime.from(fields);
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    ZoneOffset given = fields.query(TemporalQueries.offset());
    if (offsets.isEmpty())
      throw node.error(
          node.path() + " is a time that the clocks skip in " + zone, "Give a time that exists");
    if (given == null ? offsets.size() > 1 : !offsets.contains(given))
      throw node.error(
          node.path()
              + (given == null
                  ? " is a time that comes twice in "
                  : " has an offset that does not hold then in ")
              + zone,
          "Write it as " + ZonedDateTime.of(local, zone));
    return ZonedDateTime.ofLocal(local, zone, given);
  }
}
