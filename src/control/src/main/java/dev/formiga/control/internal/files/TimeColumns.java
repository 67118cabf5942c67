package dev.formiga.control.internal.files;

import static dev.formiga.control.internal.files.Timestamp.DAY;
import static dev.formiga.control.internal.files.Timestamp.HOUR;
import static dev.formiga.control.internal.files.Timestamp.MINUTE;
import static dev.formiga.control.internal.files.Timestamp.MONTH;
import static dev.formiga.control.internal.files.Timestamp.YEAR;

import dev.formiga.control.internal.files.TimeColumn.Anchor;
import dev.formiga.control.internal.files.TimeColumn.CellFormat;
import dev.formiga.control.internal.files.TimeColumn.Scale;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds how to read the time column that a scenario names, or finds a table's time columns: stamps
 * by what the first rows hold, and numbers by their header.
 */
final class TimeColumns {
  /** The seconds in each part of a date, in the order in which a scenario lists them. */
  private static final List<Double> PART_UNITS = List.of(YEAR, MONTH, DAY, HOUR, MINUTE, 1.0);

  /** The start of a date whose fields can be in only one order. */
  private static final Pattern HAS_ONE_ORDER = Pattern.compile("(?:\\d\\d?\\.\\d\\d?\\.)?\\d{4}");

  /** A parser for each order of a date's fields. */
  private static final List<StampParser> ANY_FORM =
      Arrays.stream(Timestamp.FieldOrder.values())
          .<StampParser>map(order -> cell -> Timestamp.parse(cell, order))
          .toList();

  /** Reads a cell, or gives null. */
  private interface StampParser {
    @Nullable Timestamp parse(String cell);
  }

  private final List<SheetRow> sample;
  private final double period;
  private final List<TimeColumn> found = new ArrayList<>();
  private final List<TimeColumn> dates = new ArrayList<>();
  private final List<TimeColumn> clocks = new ArrayList<>();

  /** The position of each part of a date, by the seconds in its unit. */
  private final TreeMap<Double, Integer> parts = new TreeMap<>();

  private TimeColumns(List<SheetRow> sample, double period) {
    this.sample = sample;
    this.period = period;
  }

  /**
   * The time columns among those that are not wanted for their values.
   *
   * @param sample the first rows under the header
   * @param period the seconds in a step, which is above 0
   */
  static List<TimeColumn> find(
      Header header, List<SheetRow> sample, Set<Integer> wanted, double period) {
    TimeColumns columns = new TimeColumns(sample, period);
    for (int at = 0; at < header.names().size(); at++) {
      if (!wanted.contains(at)) columns.classify(at, header.names().get(at));
    }
    columns.joinDateAndClock();
    return columns.found;
  }

  /** The time column that a scenario names, whose parts are at these positions. */
  static TimeColumn named(
      Header header, List<SheetRow> sample, List<Integer> positions, TimeKeys keys) {
    TimeColumns columns = new TimeColumns(sample, keys.step());
    DateTimeFormatter format = keys.format();
    int first = positions.get(0);
    if (format != null) {
      columns.addStamps(positions, List.of(cell -> Timestamp.parse(cell, format)));
    } else if (positions.size() > 1) {
      columns.addParts(header, positions);
    } else if (keys.unit() != 0 || !columns.addStamps(positions, ANY_FORM)) {
      if (majority(columns.cells(first), Cells::isNumber))
        return columns.namedNumbers(first, new TimeHeader(header.names().get(first)), keys);
      columns.addStamps(positions, ANY_FORM);
    }
    columns.joinDateAndClock();
    if (columns.found.size() != 1) return unreadable(positions);
    if (keys.unit() != 0)
      throw keys.location()
          .near("unit")
          .error(
              keys.owner() + " has a unit, and its times are not plain numbers", "Remove the unit");
    return columns.found.get(0);
  }

  /**
   * Plain numbers are in the unit that the scenario gives, or else their header, or else seconds.
   * Unix times are dates if the scenario has a start to compare them with.
   */
  private TimeColumn namedNumbers(int at, TimeHeader name, TimeKeys keys) {
    double given = keys.unit();
    if (given == TimeKeys.STEPS || (given == 0 && name.namesSteps())) return steps(at);
    double stated = given > 0 ? given : name.unit();
    double unit = stated > 0 ? stated : 1;
    boolean isDated =
        keys.start() != null && majority(cells(at), cell -> isUnixTime(Cells.number(cell), unit));
    return new TimeColumn(
        List.of(at),
        stated > 0 ? CellFormat.TIMES : CellFormat.PLAIN_NUMBERS,
        isDated ? Anchor.INSTANT : Anchor.NONE,
        List.of(numbers(at, unit, 0)));
  }

  /** Whether a count of seconds or of a finer unit since 1970 falls between 2001 and 2286. */
  private static boolean isUnixTime(double count, double unit) {
    return unit <= 1 && count * unit >= 1e9 && count * unit < 1e10;
  }

  /** A part that is a number is the one that its header names, or else the next in order. */
  private void addParts(Header header, List<Integer> positions) {
    int next = 0;
    for (int at : positions) {
      TimeHeader name = new TimeHeader(header.names().get(at));
      if (addStamps(List.of(at), ANY_FORM)) {
        next = PART_UNITS.indexOf(HOUR);
        continue;
      }
      if (name.namesPart()) next = PART_UNITS.indexOf(name.unit());
      boolean isNew =
          next < PART_UNITS.size() && parts.putIfAbsent(PART_UNITS.get(next++), at) == null;
      if (!isNew) found.add(unreadable(positions));
    }
    boolean leftOver =
        (!dates.isEmpty() && !parts.tailMap(DAY).isEmpty())
            || ((!clocks.isEmpty() || !found.isEmpty()) && !parts.headMap(DAY).isEmpty());
    if (leftOver) found.add(unreadable(positions));
  }

  private void classify(int at, String header) {
    List<String> cells = cells(at);
    if (cells.isEmpty() || header.equals("Ts")) return; // Ts is a temperature or a sampling period.
    TimeHeader name = new TimeHeader(header);
    boolean numeric = majority(cells, Cells::isNumber);
    // A date that is the same in every row, such as that of an export, is no time column.
    boolean mayBeStamps = name.namesTime() || (!numeric && cells.stream().distinct().count() > 1);
    if (mayBeStamps && addStamps(List.of(at), ANY_FORM)) return;
    if (!numeric) {
      if (name.namesTime()) found.add(unreadable(List.of(at)));
    } else if (name.namesSteps()) {
      found.add(steps(at));
    } else if (name.namesPart()) {
      parts.putIfAbsent(name.unit(), at);
    } else if (name.namesUnit()) {
      found.add(inUnit(at, name.unit()));
    } else if (name.namesTime()) {
      addPlainNumbers(at, name.isT(), Cells.number(cells.get(0)));
    }
  }

  private static TimeColumn unreadable(List<Integer> positions) {
    return new TimeColumn(
        positions, CellFormat.UNREADABLE, Anchor.NONE, List.of(new Scale(row -> Double.NaN, 0, 0)));
  }

  private TimeColumn steps(int at) {
    return new TimeColumn(
        List.of(at), CellFormat.STEPS, Anchor.NONE, List.of(numbers(at, period, 0)));
  }

  private TimeColumn inUnit(int at, double unit) {
    return new TimeColumn(
        List.of(at), CellFormat.TIMES, Anchor.NONE, List.of(numbers(at, unit, 0)));
  }

  private List<String> cells(int at) {
    return sample.stream().map(row -> row.cell(at)).filter(cell -> !Cells.isMissing(cell)).toList();
  }

  private static boolean majority(List<String> cells, Predicate<String> test) {
    return 2 * cells.stream().filter(test).count() > cells.size();
  }

  /** Adds a column of stamps, with a scale for each parser that reads the most cells. */
  private boolean addStamps(List<Integer> positions, List<StampParser> parsers) {
    List<String> cells =
        sample.stream()
            .map(row -> TimeColumn.join(positions, row::cell))
            .filter(cell -> !Cells.isMissing(cell))
            .toList();
    List<Scale> scales = new ArrayList<>();
    List<Timestamp> best = List.of();
    for (StampParser parser : parsers) {
      List<Timestamp> stamps = cells.stream().map(parser::parse).filter(Objects::nonNull).toList();
      if (2 * stamps.size() <= cells.size() || stamps.size() < best.size()) continue;
      if (stamps.size() > best.size()) scales.clear();
      best = stamps;
      double resolution = stamps.stream().mapToDouble(Timestamp::resolution).min().orElseThrow();
      Anchor anchor = stamps.get(0).anchor();
      scales.add(
          new Scale(
              row -> seconds(parser.parse(TimeColumn.join(positions, row)), anchor),
              resolution,
              anchor == Anchor.NONE ? DAY : 0));
      if (anchor == Anchor.NONE || HAS_ONE_ORDER.matcher(cells.get(0)).lookingAt()) break;
    }
    if (scales.isEmpty()) return false;
    boolean hasDate = best.get(0).hasDate();
    boolean hasClock = best.stream().anyMatch(Timestamp::hasClock);
    (hasDate && hasClock ? found : hasDate ? dates : clocks)
        .add(new TimeColumn(positions, CellFormat.TIMES, best.get(0).anchor(), scales));
    return true;
  }

  /** A stamp cannot be compared with others if only it, or only they, have a date or an offset. */
  private static double seconds(@Nullable Timestamp stamp, Anchor anchor) {
    return stamp == null || stamp.anchor() != anchor ? Double.NaN : stamp.seconds();
  }

  /**
   * Numbers with no unit are seconds. They may also be in a unit that cannot be mistaken for
   * seconds: steps under the name t, a thousandth of a second or less, or a spreadsheet's days
   * since 1900.
   */
  private void addPlainNumbers(int at, boolean isT, double first) {
    List<Scale> scales = new ArrayList<>();
    for (double unit : new double[] {1, 1e-3, 1e-6, 1e-9}) scales.add(numbers(at, unit, 0));
    if (isT) scales.add(numbers(at, period, 0));
    if (mayBeDateNumber(first)) scales.add(numbers(at, DAY, 0));
    found.add(new TimeColumn(List.of(at), CellFormat.PLAIN_NUMBERS, Anchor.NONE, scales));
  }

  /** Whether a number could be a spreadsheet's count of days since 1900. */
  static boolean mayBeDateNumber(double value) {
    return value > 20_000 && value < 80_000;
  }

  private Scale numbers(int at, double unit, double cycle) {
    boolean whole =
        cells(at).stream().map(Cells::number).allMatch(value -> value == Math.rint(value));
    double mean = unit == YEAR ? 365.25 * DAY : unit == MONTH ? 365.25 * DAY / 12 : unit;
    return new Scale(row -> mean * Cells.number(row.apply(at)), whole ? unit : 0, cycle);
  }

  /** A date and a time of day in separate columns are one time column. */
  private void joinDateAndClock() {
    if (dates.isEmpty() && !parts.tailMap(DAY).isEmpty()) dates.add(dateFromParts());
    if (clocks.isEmpty() && !parts.headMap(DAY).isEmpty()) clocks.add(clockFromParts());
    if (dates.isEmpty() || clocks.isEmpty()) {
      found.addAll(dates);
      found.addAll(clocks);
      return;
    }
    for (TimeColumn date : dates) {
      for (TimeColumn clock : clocks) found.add(join(date, clock));
    }
  }

  private static TimeColumn join(TimeColumn date, TimeColumn clock) {
    Scale time = clock.scales().get(0);
    List<Integer> positions = new ArrayList<>(date.positions());
    positions.addAll(clock.positions());
    List<Scale> scales = new ArrayList<>();
    for (Scale day : date.scales())
      scales.add(
          new Scale(
              row -> day.reader().applyAsDouble(row) + time.reader().applyAsDouble(row),
              time.resolution(),
              0));
    return new TimeColumn(positions, CellFormat.TIMES, date.anchor(), scales);
  }

  private TimeColumn dateFromParts() {
    List<Integer> positions = List.copyOf(parts.tailMap(DAY, true).descendingMap().values());
    double finest = parts.tailMap(DAY).firstKey();
    if (positions.size() == 1)
      return new TimeColumn(
          positions,
          CellFormat.TIMES,
          Anchor.NONE,
          List.of(numbers(positions.get(0), finest, finest == MONTH ? YEAR : 0)));
    ToDoubleFunction<IntFunction<String>> seconds =
        row -> {
          double year = part(row, YEAR, Timestamp.COMMON_YEAR);
          if (Double.isNaN(year)) return Double.NaN;
          try {
            return Timestamp.midnight((int) year, (int) part(row, MONTH, 1), 1)
                + DAY * (part(row, DAY, 1) - 1);
          } catch (DateTimeException noSuchDate) {
            return Double.NaN;
          }
        };
    return new TimeColumn(
        positions, CellFormat.TIMES, Anchor.LOCAL, List.of(new Scale(seconds, finest, 0)));
  }

  private TimeColumn clockFromParts() {
    List<Integer> positions = List.copyOf(parts.headMap(DAY, false).descendingMap().values());
    double resolution =
        numbers(positions.get(positions.size() - 1), parts.firstKey(), 0).resolution();
    double coarsest = parts.headMap(DAY).lastKey();
    Scale scale =
        new Scale(
            row -> HOUR * part(row, HOUR, 0) + MINUTE * part(row, MINUTE, 0) + part(row, 1, 0),
            resolution,
            coarsest == HOUR ? DAY : 60 * coarsest);
    return new TimeColumn(positions, CellFormat.TIMES, Anchor.NONE, List.of(scale));
  }

  private double part(IntFunction<String> row, double unit, int otherwise) {
    Integer at = parts.get(unit);
    return at == null ? otherwise : Cells.number(row.apply(at));
  }
}
