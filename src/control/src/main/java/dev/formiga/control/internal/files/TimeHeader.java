package dev.formiga.control.internal.files;

import static dev.formiga.control.internal.files.Timestamp.DAY;
import static dev.formiga.control.internal.files.Timestamp.HOUR;
import static dev.formiga.control.internal.files.Timestamp.MINUTE;
import static dev.formiga.control.internal.files.Timestamp.MONTH;
import static dev.formiga.control.internal.files.Timestamp.YEAR;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What a column's header says about time, as "elapsed (min)" says that it is one, in minutes. */
final class TimeHeader {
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

  private final List<String> words;
  private final List<String> units;
  private final boolean isT;

  /** Whether all its words are about time, and at most one is a unit. */
  private final boolean known;

  TimeHeader(String name) {
    words =
        Arrays.stream(
                name.replaceAll("(\\p{Ll})(\\p{Lu})", "$1 $2")
                    .toLowerCase(Locale.ROOT)
                    .split("[^\\p{L}\\d]+"))
            .filter(word -> !word.isEmpty() && !OTHER_WORDS.contains(word))
            .toList();
    units = words.stream().filter(UNITS::containsKey).toList();
    // A capital T is a temperature, unless a unit in brackets follows it.
    isT = name.matches("t|t[_/ ].*|[tT] ?[(\\[].*");
    known =
        units.size() < 2
            && words.stream()
                .allMatch(
                    word ->
                        TIME_WORDS.contains(word)
                            || STEP_WORDS.contains(word)
                            || UNITS.containsKey(word)
                            || (isT && word.equals("t")));
  }

  private static void addUnit(double seconds, String names) {
    for (String name : names.split(" ", -1)) UNITS.put(name, seconds);
  }

  /** Whether it is t, which may also count steps. */
  boolean isT() {
    return isT;
  }

  /** Whether it calls the column a time. */
  boolean namesTime() {
    return known && (isT || words.stream().anyMatch(TIME_WORDS::contains));
  }

  /** Whether it calls the column a count of steps. */
  boolean namesSteps() {
    return known && units.isEmpty() && words.stream().anyMatch(STEP_WORDS::contains);
  }

  /** Whether it is one part of a date, such as Month. */
  boolean namesPart() {
    return words.size() == 1 && PARTS.contains(words.get(0));
  }

  /** Whether it names a unit, and is surely about time. */
  boolean namesUnit() {
    return known && !units.isEmpty() && (namesTime() || !DOUBTFUL_UNITS.contains(units.get(0)));
  }

  /** The seconds in the one unit that it names, or 0 if it names none or several. */
  double unit() {
    return units.size() == 1 ? UNITS.getOrDefault(units.get(0), 0.0) : 0;
  }
}
