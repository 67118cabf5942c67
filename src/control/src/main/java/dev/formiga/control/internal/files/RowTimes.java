package dev.formiga.control.internal.files;

import dev.formiga.control.internal.files.TimeColumn.Anchor;
import dev.formiga.control.internal.files.TimeColumn.Scale;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The times of a table's rows, earliest first. A row's rank is its place in that order. Dates are
 * seconds since 1970, and other times are seconds from an origin that only the file knows.
 */
public final class RowTimes {
  /** Only a gap of more than this many steps can set rows apart as stray. */
  private static final int STRAY_STEPS = 10_000;

  /** That gap must also be this many times as long as all the rows take at their usual spacing. */
  private static final int STRAY_LENGTHS = 10;

  /** Stray rows are a single row, or at most this share of all the rows. */
  private static final double STRAY_SHARE = 0.1;

  private final Sheet sheet;
  private final TimeColumn column;
  private final Scale scale;
  private final TimeKeys keys;
  private final double[] seconds;
  private final int[] lines;
  private final BitSet unplaced;

  /** The row that has each rank. */
  private final int[] rows;

  RowTimes(
      Sheet sheet,
      TimeColumn column,
      Scale scale,
      TimeKeys keys,
      double[] seconds,
      int[] lines,
      BitSet unplaced) {
    this.sheet = sheet;
    this.column = column;
    this.scale = scale;
    this.keys = keys;
    this.seconds = seconds;
    this.lines = lines;
    this.unplaced = unplaced;
    rows = order(seconds);
  }

  private static int[] order(double[] seconds) {
    int size = seconds.length;
    if (IntStream.range(1, size).allMatch(i -> seconds[i - 1] <= seconds[i]))
      return IntStream.range(0, size).toArray();
    if (IntStream.range(1, size).allMatch(i -> seconds[i - 1] > seconds[i]))
      return IntStream.range(0, size).map(i -> size - 1 - i).toArray();
    return IntStream.range(0, size)
        .boxed()
        .sorted(Comparator.comparingDouble(row -> seconds[row]))
        .mapToInt(row -> row)
        .toArray();
  }

  /** The number of rows, which is at least 1. */
  public int size() {
    return rows.length;
  }

  /** The place in the file's order, among the rows that were kept, of the row with this rank. */
  public int row(int rank) {
    return rows[rank];
  }

  /** A row's time. */
  public double seconds(int rank) {
    return seconds[rows[rank]];
  }

  /** A row's line. */
  public int line(int rank) {
    return lines[rows[rank]];
  }

  /** The seconds in a step. */
  public double step() {
    return keys.step();
  }

  /** Whether the times are dates. */
  public boolean isDated() {
    return column.anchor() != Anchor.NONE;
  }

  /** The median of the seconds between different times, or 0 if there is only one time. */
  public double usualSpacing() {
    double[] gaps =
        IntStream.range(1, size())
            .mapToDouble(rank -> seconds(rank) - seconds(rank - 1))
            .filter(gap -> gap > 0)
            .toArray();
    Arrays.sort(gaps);
    return gaps.length == 0 ? 0 : gaps[(gaps.length - 1) / 2];
  }

  /** Refuses a few rows whose times are far from all the others, as one with a mistyped year is. */
  public void requireNoStrayRows() {
    // The only gap between two rows cannot be its own measure.
    double length = size() > 2 ? size() * usualSpacing() : 0;
    double longestGap = Math.max(STRAY_STEPS * step(), STRAY_LENGTHS * length);
    for (int rank = 1; rank < size(); rank++) {
      double gap = seconds(rank) - seconds(rank - 1);
      int fewer = Math.min(rank, size() - rank);
      if (gap <= longestGap || fewer > Math.max(1, STRAY_SHARE * size())) continue;
      boolean late = fewer == size() - rank;
      int stray = late ? rank : rank - 1;
      throw error(
          stray,
          "this row's time"
              + describe(seconds(stray))
              + " is "
              + Numbers.count(Math.round(gap / step()), "step")
              + (late ? " after" : " before")
              + " that of line "
              + line(late ? rank - 1 : rank)
              + ", far from the rest of the file",
          "Correct the time. If it is right, put the rows on each side of the gap in a file of their own");
    }
  }

  /** Whether a row's time is certain. It is not in a repeated hour of a file in no order. */
  public boolean isPlaced(int rank) {
    return !unplaced.get(rows[rank]);
  }

  /** Refuses a row whose time is not certain. */
  public void requirePlaced(int rank) {
    if (!isPlaced(rank))
      throw error(
          rank,
          "this time comes twice in "
              + zone()
              + ", and the rows are in no order that tells which it is",
          "Sort the rows by time, or give the times in UTC or with their offset");
  }

  /** The refusal of a row whose time is that of the row ranked before it, with another value. */
  public InputException twoValues(int rank) {
    boolean hasNoZone = column.anchor() == Anchor.LOCAL && zone().getRules().isFixedOffset();
    return error(
        rank,
        "this row and line " + line(rank - 1) + " give two values for one time",
        "Keep one of them"
            + (hasNoZone
                ? ". If the clocks changed here, give "
                    + keys.owner()
                    + " a zone, as in zone: Europe/Oslo"
                : ""));
  }

  /** The time that a scenario writes as the file does, or as a date in the ISO form. */
  public double parse(String text, Location at) {
    double own = column.parse(text, scale);
    if (!isDated()) {
      if (Double.isFinite(own)) return own;
      throw at.error(
          at.path() + " is " + Names.quote(text) + ", and the file's times have no date",
          "Write it as the file writes its times");
    }
    Timestamp stamp = Timestamp.parse(text, Timestamp.FieldOrder.YEAR_FIRST);
    boolean iso = stamp != null && text.matches("\\d{4}\\D.*");
    if (!iso && !Double.isFinite(own))
      throw at.error(
          at.path() + " is " + Names.quote(text) + ", which cannot be read as a date",
          "Write it as 2027-07-15T00:00");
    Anchor anchor = iso ? Objects.requireNonNull(stamp).anchor() : column.anchor();
    double time = iso ? Objects.requireNonNull(stamp).seconds() : own;
    if (anchor == Anchor.INSTANT) return time;
    if (column.anchor() == Anchor.INSTANT && keys.zoneOfStamps() == null)
      throw at.error(
          at.path() + " has no offset, and the file's times have one",
          "Write it as 2027-07-15T00:00+02:00");
    LocalDateTime local = LocalDateTime.ofEpochSecond((long) time, 0, ZoneOffset.UTC);
    return time - zone().getRules().getOffset(local).getTotalSeconds();
  }

  /** A time for a message, in the zone of the start. It is empty if the times are not dates. */
  public String describe(double time) {
    if (!isDated()) return "";
    ZonedDateTime start = keys.start();
    ZoneId shown = start == null ? zone() : start.getZone();
    return " ("
        + Instant.ofEpochMilli(Math.round(time * 1000)).atZone(shown).toOffsetDateTime()
        + ")";
  }

  private ZoneId zone() {
    return Objects.requireNonNullElse(keys.zoneOfStamps(), ZoneOffset.UTC);
  }

  /** A problem with a row, to throw. */
  public InputException error(int rank, String cause, String fix) {
    return new InputException(place(rank), cause, fix);
  }

  /** How a message about a row begins. */
  public String place(int rank) {
    return sheet.place(line(rank));
  }
}
