package dev.formiga.control.internal.files;

import static dev.formiga.control.internal.files.Timestamp.DAY;
import static dev.formiga.control.internal.files.Timestamp.HOUR;
import static dev.formiga.control.internal.files.Timestamp.MINUTE;
import static dev.formiga.control.internal.files.Timestamp.MONTH;
import static dev.formiga.control.internal.files.Timestamp.YEAR;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.formiga.control.internal.files.TimeColumn.CellFormat;
import dev.formiga.control.internal.files.TimeColumn.Scale;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's time columns: stamps by what the first rows hold, and numbers by their header.
 */
final class TimeColumns {
  private static final Set<String> TIME_WORDS =
      Set.of(
          "time",
          "times",
          "timestamp",
          "stamp",
          "datetime",
          "date",
          "ts",
          "epoch",
          "unix",
          "unixtime",
          "elapsed",
          "uptime");
  private static final Set<String> STEP_WORDS =
      Set.of("step", "steps", "timestep", "tick", "ticks");
  private static final Set<String> OTHER_WORDS =
      Set.of("utc", "gmt", "local", "in", "since", "start", "sim", "simulation", "of", "ending");

  /** The seconds in each unit that a header may name. */
  private static final Map<String, Double> UNITS = new HashMap<>();

  /** Units that alone could as well name a reading, such as a minimum or a height. */
  private static final Set<String> DOUBTFUL_UNITS =
      Set.of("s", "ms", "us", "µs", "ns", "min", "h", "d");

  static {
    addUnit(1e-9, "ns nanos nanoseconds");
    addUnit(1e-6, "us µs micros microseconds");
    addUnit(1e-3, "ms msec millis milliseconds");
    addUnit(1, "s sec secs second seconds");
    addUnit(MINUTE, "min mins minute minutes");
    addUnit(HOUR, "h hr hrs hour hours");
    addUnit(DAY, "d day days");
    addUnit(7 * DAY, "week weeks");
    addUnit(MONTH, "month months");
    addUnit(YEAR, "year years");
  }

  /** The headers of a date's parts, when each has a column. */
  private static final Set<String> PARTS =
      Set.of("year", "month", "day", "hour", "minute", "second");

  private final List<CsvRecord> sample;
  private final double period;
  private final List<TimeColumn> found = new ArrayList<>();
  private final List<TimeColumn> dates = new ArrayList<>();
  private final List<TimeColumn> clocks = new ArrayList<>();

  /** The position of each part of a date, by the seconds in its unit. */
  private final TreeMap<Double, Integer> parts = new TreeMap<>();

  private TimeColumns(List<CsvRecord> sample, double period) {
    this.sample = sample;
    this.period = period;
  }

  private static void addUnit(double seconds, String names) {
    for (String name : names.split(" ", -1)) UNITS.put(name, seconds);
  }

  /**
   * The time columns among those that are not wanted for their values.
   *
   * @param sample the first rows under the header
   * @param period the seconds in a step, which is above 0
   */
  static List<TimeColumn> find(
      CsvRecord header, List<CsvRecord> sample, Set<Integer> wanted, double period) {
    TimeColumns columns = new TimeColumns(sample, period);
    for (int at = 0; at < header.getFieldCount(); at++) {
      if (!wanted.contains(at)) columns.classify(at, Sheet.cell(header, at));
    }
    columns.joinDateAndClock();
    return columns.found;
  }

  private void classify(int at, String name) {
    List<String> cells = cells(at);
    if (cells.isEmpty() || name.equals("Ts")) return; // Ts is a temperature or a sampling period.
    List<String> words =
        Arrays.stream(
                name.replaceAll("(\\p{Ll})(\\p{Lu})", "$1 $2")
                    .toLowerCase(Locale.ROOT)
                    .split("[^\\p{L}\\d]+"))
            .filter(word -> !word.isEmpty() && !OTHER_WORDS.contains(word))
            .toList();
    List<String> units = words.stream().filter(UNITS::containsKey).toList();
    // A capital T is a temperature, unless a unit in brackets follows it.
    boolean isT = name.matches("t|t[_/ ].*|[tT] ?[(\\[].*");
    boolean known =
        units.size() < 2
            && words.stream()
                .allMatch(
                    word ->
                        TIME_WORDS.contains(word)
                            || STEP_WORDS.contains(word)
                            || UNITS.containsKey(word)
                            || (isT && word.equals("t")));
    boolean named = known && (isT || words.stream().anyMatch(TIME_WORDS::contains));
    boolean numeric = majority(cells, Sheet::isNumber);
    // A date that is the same in every row, such as that of an export, is no time column.
    boolean mayBeStamps = named || (!numeric && cells.stream().distinct().count() > 1);
    if (mayBeStamps && addStamps(at, cells)) return;
    if (!numeric) {
      if (named)
        found.add(
            new TimeColumn(
                List.of(at), CellFormat.UNREADABLE, List.of(new Scale(row -> Double.NaN, 0, 0))));
    } else if (known && units.isEmpty() && words.stream().anyMatch(STEP_WORDS::contains)) {
      found.add(new TimeColumn(List.of(at), CellFormat.STEPS, List.of(numbers(at, period, 0))));
    } else if (words.size() == 1 && PARTS.contains(words.get(0))) {
      parts.putIfAbsent(UNITS.get(words.get(0)), at);
    } else if (known && !units.isEmpty() && (named || !DOUBTFUL_UNITS.contains(units.get(0)))) {
      double unit = Objects.requireNonNull(UNITS.get(units.get(0)));
      found.add(new TimeColumn(List.of(at), CellFormat.TIMES, List.of(numbers(at, unit, 0))));
    } else if (named) {
      addPlainNumbers(at, isT, Sheet.value(cells.get(0)));
    }
  }

  private List<String> cells(int at) {
    return sample.stream()
        .map(row -> Sheet.cell(row, at))
        .filter(cell -> !Sheet.isMissing(cell))
        .toList();
  }

  private static boolean majority(List<String> cells, Predicate<String> test) {
    return 2 * cells.stream().filter(test).count() > cells.size();
  }

  /** Adds a column of stamps, with a scale for each order of the date that reads the most cells. */
  private boolean addStamps(int at, List<String> cells) {
    List<Scale> scales = new ArrayList<>();
    List<Timestamp> best = List.of();
    for (Timestamp.FieldOrder order : Timestamp.FieldOrder.values()) {
      List<Timestamp> stamps =
          cells.stream()
              .map(cell -> Timestamp.parse(cell, order))
              .filter(Objects::nonNull)
              .toList();
      if (2 * stamps.size() <= cells.size() || stamps.size() < best.size()) continue;
      if (stamps.size() > best.size()) scales.clear();
      best = stamps;
      double resolution = stamps.stream().mapToDouble(Timestamp::resolution).min().orElseThrow();
      scales.add(
          new Scale(
              row -> seconds(Timestamp.parse(Sheet.cell(row, at), order)),
              resolution,
              stamps.get(0).hasDate() ? 0 : DAY));
      if (!stamps.get(0).hasDate() || cells.get(0).matches("\\d{4}.*")) break;
    }
    if (scales.isEmpty()) return false;
    boolean hasDate = best.stream().anyMatch(Timestamp::hasDate);
    boolean hasClock = best.stream().anyMatch(Timestamp::hasClock);
    (hasDate && hasClock ? found : hasDate ? dates : clocks)
        .add(new TimeColumn(List.of(at), CellFormat.TIMES, scales));
    return true;
  }

  private static double seconds(@Nullable Timestamp stamp) {
    return stamp == null ? Double.NaN : stamp.seconds();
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
    if (first > 20_000 && first < 80_000) scales.add(numbers(at, DAY, 0));
    found.add(new TimeColumn(List.of(at), CellFormat.PLAIN_NUMBERS, scales));
  }

  private Scale numbers(int at, double unit, double cycle) {
    boolean whole =
        cells(at).stream().map(Sheet::value).allMatch(value -> value == Math.rint(value));
    double mean = unit == YEAR ? 365.25 * DAY : unit == MONTH ? 365.25 * DAY / 12 : unit;
    return new Scale(row -> mean * Sheet.value(Sheet.cell(row, at)), whole ? unit : 0, cycle);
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
              row -> day.seconds().applyAsDouble(row) + time.seconds().applyAsDouble(row),
              time.resolution(),
              0));
    return new TimeColumn(positions, CellFormat.TIMES, scales);
  }

  private TimeColumn dateFromParts() {
    List<Integer> positions = List.copyOf(parts.tailMap(DAY, true).descendingMap().values());
    double finest = parts.tailMap(DAY).firstKey();
    if (positions.size() == 1)
      return new TimeColumn(
          positions,
          CellFormat.TIMES,
          List.of(numbers(positions.get(0), finest, finest == MONTH ? YEAR : 0)));
    ToDoubleFunction<CsvRecord> seconds =
        row -> {
          try {
            return Timestamp.midnight(
                    (int) part(row, YEAR, Timestamp.COMMON_YEAR), (int) part(row, MONTH, 1), 1)
                + DAY * (part(row, DAY, 1) - 1);
          } catch (DateTimeException noSuchDate) {
            return Double.NaN;
          }
        };
    return new TimeColumn(positions, CellFormat.TIMES, List.of(new Scale(seconds, finest, 0)));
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
    return new TimeColumn(positions, CellFormat.TIMES, List.of(scale));
  }

  private double part(CsvRecord row, double unit, int otherwise) {
    Integer at = parts.get(unit);
    return at == null ? otherwise : Sheet.value(Sheet.cell(row, at));
  }
}
