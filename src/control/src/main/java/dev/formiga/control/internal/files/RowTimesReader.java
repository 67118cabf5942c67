package dev.formiga.control.internal.files;

import dev.formiga.control.internal.files.TimeColumn.Anchor;
import dev.formiga.control.internal.files.TimeColumn.CellFormat;
import dev.formiga.control.internal.files.TimeColumn.Scale;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a time column row by row, and settles what only the whole column can show. */
final class RowTimesReader {
  private static final Pattern SAYS_UTC =
      Pattern.compile("UTC|GMT|(?<!\\p{L})(?:utc|gmt)(?!\\p{L})");

  /** The bytes that a row takes while its time and one value are read and sorted. */
  private static final double ROW_BYTES = 64;

  /** A count of seconds since 1970 will not reach this for thousands of years. */
  private static final double MAX_UNIX_SECONDS = 1e11;

  /** No date is this many seconds from 1970, and arithmetic on dates fails not far beyond. */
  private static final double MAX_DATE_SECONDS = 1e15;

  private final Header header;
  private final TimeColumn column;
  private final TimeKeys keys;

  /** The ways of reading the column that have fitted every row so far. */
  private final List<Candidate> candidates = new ArrayList<>();

  private int[] lines = new int[1024];
  private int size;

  /** The rows in a repeated hour that the file's order does not place. */
  private final BitSet unplaced = new BitSet();

  private static final class Candidate {
    final Scale scale;
    double[] seconds = new double[1024];

    Candidate(Scale scale) {
      this.scale = scale;
    }
  }

  RowTimesReader(Header header, TimeColumn column, TimeKeys keys) {
    this.header = header;
    this.column = column;
    this.keys = keys;
    for (Scale scale : column.scales()) candidates.add(new Candidate(scale));
  }

  void accept(SheetRow row) {
    if (size == lines.length) {
      Memory.require(header.sheet().place(row.line()), ROW_BYTES * size, "this table");
      lines = Arrays.copyOf(lines, 2 * size);
      for (Candidate candidate : candidates)
        candidate.seconds = Arrays.copyOf(candidate.seconds, 2 * size);
    }
    double limit = column.anchor() == Anchor.NONE ? Double.MAX_VALUE : MAX_DATE_SECONDS;
    for (int i = candidates.size() - 1; i >= 0; i--) {
      Candidate candidate = candidates.get(i);
      candidate.seconds[size] = candidate.scale.seconds(row);
      if (!(Math.abs(candidate.seconds[size]) <= limit)) candidates.remove(i);
    }
    if (candidates.isEmpty()) throw unreadable(row);
    lines[size++] = (int) row.line();
  }

  private InputException unreadable(SheetRow row) {
    if (column.isMissing(row))
      return header.sheet().error(row, "this row has no time", "Give it one, or delete the row");
    return header
        .sheet()
        .error(
            row,
            Names.quote(column.text(row))
                + (keys.format() != null
                    ? " does not fit the format"
                    : " cannot be read as a time" + (size > 0 ? " like those above it" : "")),
            "Write every time in one form, such as 2027-07-15 14:30:00, or describe theirs in "
                + keys.owner()
                + ", as in format: dd.MM.yyyy HH:mm");
  }

  RowTimes finish() {
    if (size == 0) throw header.error("there are no values under the header", "Add rows");
    if (keys.period() == 0 && column.kind() != CellFormat.STEPS)
      throw keys.location()
          .error(
              keys.owner() + " is read by time, and the scenario has no period",
              "Add one, as in period: 15 min, or add unit: step if the column counts steps");
    Candidate candidate = candidates.get(0);
    for (Candidate other : candidates) requireSame(candidate, other);
    double[] seconds = Arrays.copyOf(candidate.seconds, size);
    if (column.kind() == CellFormat.PLAIN_NUMBERS) requireLikelySeconds(seconds);
    double cycle = candidate.scale.cycle();
    if (cycle > 0 && !unwrap(seconds, cycle, direction(seconds)))
      unwrap(seconds, cycle, -direction(seconds));
    ZoneId zone = keys.zoneOfStamps();
    if (column.anchor() == Anchor.LOCAL || column.anchor() == Anchor.NAMED_ZONE) {
      if (keys.zone() == null && zone != null) requireNoOtherZone(zone);
      if (zone != null) toInstants(seconds, zone);
    }
    return new RowTimes(header.sheet(), column, candidate.scale, keys, seconds, lines, unplaced);
  }

  private void requireSame(Candidate one, Candidate other) {
    int row = Arrays.mismatch(one.seconds, 0, size, other.seconds, 0, size);
    if (row < 0) return;
    throw error(
        row,
        "this date could be "
            + local(one.seconds[row]).toLocalDate()
            + " or "
            + local(other.seconds[row]).toLocalDate()
            + ", and no row of the file shows which",
        keys.add("a format") + ", as in format: d/M/yyyy H:mm or format: M/d/yyyy H:mm");
  }

  /** Refuses numbers with no stated unit that are surely not seconds, which is the default. */
  private void requireLikelySeconds(double[] numbers) {
    DoubleSummaryStatistics range = Arrays.stream(numbers).summaryStatistics();
    double span = range.getMax() - range.getMin();
    if (span == 0) return;
    boolean crowded = span / (size - 1) < keys.period() / 1000;
    String likely;
    if (range.getMin() > MAX_UNIX_SECONDS) likely = "they look like milliseconds since 1970";
    else if (crowded && TimeColumns.mayBeDateNumber(range.getMin()))
      likely = "they look like a spreadsheet's dates, which count days";
    else if (span < keys.period() / 2) likely = "as seconds, they all fall on one step";
    else return;
    throw error(
        0,
        "the times in column " + column.name(header) + " have no unit, and " + likely,
        keys.add("their unit") + ": ms, s, min, h, d or step");
  }

  /** Refuses to read stamps in the zone of the start when the file names a zone of its own. */
  private void requireNoOtherZone(ZoneId assumed) {
    if (column.anchor() == Anchor.NAMED_ZONE)
      throw error(
          0,
          "this time names its zone but gives no offset",
          keys.add("the zone") + ", as in zone: Europe/Oslo");
    if (SAYS_UTC.matcher(column.name(header)).find()
        && !assumed.normalized().equals(ZoneOffset.UTC))
      throw header.error(
          "the column " + column.name(header) + " names a zone, and start is in " + assumed,
          keys.add("zone: UTC") + ", or the zone that its times are in");
  }

  /** 1 if most rows are later than the row above them, and otherwise −1. */
  private static int direction(double[] seconds) {
    double balance = 0;
    for (int i = 1; i < seconds.length; i++) balance += Math.signum(seconds[i] - seconds[i - 1]);
    return balance >= 0 ? 1 : -1;
  }

  /**
   * Lets times of day run on past midnight, and says whether that put the whole file in order. If
   * it would not, they stay as they are.
   */
  private static boolean unwrap(double[] seconds, double cycle, int direction) {
    double[] unwrapped = seconds.clone();
    double added = 0;
    for (int i = 1; i < seconds.length; i++) {
      double back = direction * (seconds[i - 1] - seconds[i]);
      if (back > 0 && (back <= cycle / 2 || back >= cycle)) return false;
      if (back > 0) added += direction * cycle;
      unwrapped[i] += added;
    }
    System.arraycopy(unwrapped, 0, seconds, 0, seconds.length);
    return true;
  }

  /**
   * Turns local times into instants. Going from the oldest row to the newest, a time in a repeated
   * hour is the earlier of its two instants unless the row before it has already reached that one.
   */
  private void toInstants(double[] seconds, ZoneId zone) {
    ZoneRules rules = zone.getRules();
    int direction = direction(seconds);
    boolean ordered = true;
    double before = Double.NEGATIVE_INFINITY;
    BitSet repeated = new BitSet();
    for (int n = 0, row = direction > 0 ? 0 : size - 1; n < size; n++, row += direction) {
      LocalDateTime time = local(seconds[row]);
      ZoneOffsetTransition change = rules.getTransition(time);
      if (change != null && change.isGap())
        throw error(
            row,
            "the clocks skip " + time + " in " + zone,
            keys.add("the file's own zone")
                + ", as in zone: UTC or zone: "
                + change.getOffsetBefore());
      ZoneOffset offset = rules.getOffset(time);
      if (change != null) {
        repeated.set(row);
        if (seconds[row] - offset.getTotalSeconds() <= before) offset = change.getOffsetAfter();
      }
      seconds[row] -= offset.getTotalSeconds();
      ordered &= seconds[row] >= before;
      before = seconds[row];
    }
    if (!ordered) unplaced.or(repeated);
  }

  private static LocalDateTime local(double seconds) {
    return LocalDateTime.ofEpochSecond((long) Math.floor(seconds), 0, ZoneOffset.UTC);
  }

  private InputException error(int row, String cause, String fix) {
    return new InputException(header.sheet().place(lines[row]), cause, fix);
  }
}
