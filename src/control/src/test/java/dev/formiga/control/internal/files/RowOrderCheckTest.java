package dev.formiga.control.internal.files;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.filter.ReadingSeries;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowOrderCheckTest {
  @TempDir Path folder;

  private Path write(String header, List<String> times) throws IOException {
    List<String> lines = new ArrayList<>(List.of(header + ";y"));
    for (String time : times) lines.add(time + ";1");
    return Files.write(folder.resolve("log.csv"), lines);
  }

  private void check(String header, List<String> times, double period) throws IOException {
    TimeKeys keys = new LogFormat().timeKeys(new Schedule(0, false, period));
    SeriesTable table = new SeriesTable(write(header, times), List.of("y"), List.of(), keys);
    InputException disorder = table.disorder(Long.MAX_VALUE).orElse(null);
    if (disorder != null) throw disorder;
  }

  private static void assertRefused(Executable reading, String... words) {
    String message = assertThrows(InputException.class, reading).getMessage();
    for (String word : words) assertTrue(message.contains(word), message);
  }

  /** Each series has 300 rows, and passes midnight and the end of a year. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          stamp | uuuu-MM-dd HH:mm:ss | 15
          `` | uuuu-MM-dd'T'HH:mm:ss.SSS'Z' | 2
          when | uuuu-MM-dd'T'HH:mm'+01:00[Europe/Oslo]' | 900
          when | uuuu/MM/dd HH:mm 'CET' | 3600
          Time | M/d/uuuu H:mm | 3600
          Time | M/d/uu h:mm:ss a | 1800
          Start | dd.MM.uuuu HH:mm | 7200
          when | uu-MM-dd HH:mm | 7200
          when | dd-MMM-uuuu HH:mm | 3600
          when | EEE MMM d HH:mm:ss uuuu | 3600
          when | MMMM d, uuuu | 86400
          MTU | dd.MM.uuuu HH:mm' - later' | 3600
          timestamp | uuuuMMddHHmmss | 15
          date | uuuuMMdd | 86400
          `` | H:mm:ss | 2
          clock | HH:mm | 900
          Date;Time | dd/MM/uuuu;HH:mm:ss | 600
          date;hour | uuuu-MM-dd;H | 3600
          Year;Month;Day;Hour;Minute | uuuu;M;d;H;m | 1800
          hour | H | 3600
          """)
  void stampsAreComparedWithThePeriod(String header, String format, int period) throws IOException {
    DateTimeFormatter formatter = DateTimeFormatter.ofPattern(format, Locale.ENGLISH);
    LocalDateTime newYear = LocalDateTime.of(2027, 1, 1, 0, 0);
    assertOnlyConsecutiveRowsPass(
        header,
        IntStream.range(-100, 200)
            .mapToObj(i -> formatter.format(newYear.plusSeconds((long) i * period)))
            .toList(),
        period);
  }

  @ParameterizedTest
  @CsvSource({
    "seconds, 0, 4, 4",
    "Time (sec), 0, 0.1, 0.1",
    "time, 1800000000, 15, 15",
    "timestamp, 1800000000000, 15000, 15",
    "time_ms, 0, 250, 0.25",
    "elapsedMinutes, 5, 0.25, 15",
    "t, 0, 1, 15",
    "t, 0, 15, 15",
    "T [h], 0, 0.5, 1800",
    "Step, 1, 1, 15",
    "minute, 0, 1, 60",
    "year, 1700, 1, 31557600",
    "date, 46388, 0.25, 21600"
  })
  void numbersAreComparedInTheirHeadersUnit(String header, double first, double gap, double period)
      throws IOException {
    assertOnlyConsecutiveRowsPass(
        header,
        IntStream.range(0, 300)
            .mapToObj(i -> String.format(Locale.ROOT, "%.2f", first + i * gap))
            .toList(),
        period);
  }

  private void assertOnlyConsecutiveRowsPass(String header, List<String> times, double period)
      throws IOException {
    List<String> reversed = new ArrayList<>(times);
    Collections.reverse(reversed);
    List<String> holed = new ArrayList<>(times);
    holed.remove(250);
    List<String> repeated = new ArrayList<>(times);
    repeated.add(250, times.get(249));
    for (double given : new double[] {period, 0}) {
      check(header, times, given);
      assertRefused(() -> check(header, reversed, given), "log.csv:3:", "goes back");
      assertRefused(() -> check(header, holed, given), "log.csv:252:", "leaves out 1 step");
      assertRefused(() -> check(header, repeated, given), "log.csv:252:", "twice");
    }
    List<String> thinned = IntStream.range(0, 100).mapToObj(i -> times.get(3 * i)).toList();
    assertRefused(() -> check(header, thinned, period), "has a row every");
  }

  @Test
  void aLoggersJitterAndSlightDriftPassButAnotherRateDoesNot() throws IOException {
    check(
        "time",
        IntStream.range(0, 900).mapToObj(i -> "" + (1.002 * i + 0.2 * Math.sin(i))).toList(),
        1);
    assertRefused(
        () -> check("time", IntStream.range(0, 900).mapToObj(i -> "" + 16 * i).toList(), 15),
        "every 16 s",
        "period is 15 s");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          T;min;id;run time | 5;1;9;3, 2;7;4;1, 3;1;5;8 | 15
          exported | 2027-01-01 10:00, 2027-01-01 10:00, 2027-01-01 10:00 | 15
          time | 10:00, 10:00, 10:01, 10:01, 10:02 | 30
          time | 0, NA, 30, 45 | 15
          month | 2027-01, 2027-02, 2027-03, 2027-04 | 0
          time | 2027-10-31T01:00+02:00, 2027-10-31T02:00+02:00, 2027-10-31T02:00+01:00 | 3600
          utc;local | 00:00;02:00, 01:00;02:00, 02:00;03:00 | 3600
          """)
  void whatDoesNotSayOtherwisePasses(String header, String rows, double period) {
    assertDoesNotThrow(() -> check(header, List.of(rows.split(", ")), period));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          step;time | 0;0, 1;15, 2;60 | 15 | leaves out 2 steps
          date;seconds | 2027-01-01;0, 2027-01-01;15, 2027-01-01;60 | 15 | leaves out 2 steps
          date;hour | 2027-01-01;22, 2027-01-01;23, 2027-01-03;0 | 3600 | leaves out 24 steps
          at;hour | 2027-01-01 22:00;22, 2027-01-01 23:00;23, 2027-01-03 00:00;0 | 3600 | leaves out 24 steps
          time | 0, 1, 2 | 60 | with a unit
          time | 01:00, 02:00, 02:00, 03:00 | 3600 | Add time: time to log
          time | noon, dusk, night | 0 | cannot be read as a time
          time | 0, 10, 13, 20, 30, 40 | 10 | unevenly spaced
          """)
  void aRefusalNamesItsCause(String header, String rows, double period, String words) {
    assertRefused(
        () -> check(header, List.of(rows.split(", ")), period), words, "delete that column");
  }

  @Test
  void logsAndBothReferencesAreChecked() throws IOException {
    String plant =
        """
        plant: {type: markov, states: 2, actions: 1, transitions: {0: [[0.5, 0.5], [0.5, 0.5]]}}
        period: 15
        horizon: 3
        """;
    Path file = write("seconds", List.of("0", "2", "4", "6"));
    String column = "{file: '" + file + "', column: y}";
    String track = plant + "objective: {type: track, output: state, weight: 1, reference: %s}\n";
    Scenario sensed = Scenario.parse(plant + "sensor: {y: {mean: state, std: 1}}");
    assertRefused(() -> new ReadingSeries(sensed, file), "log.csv:3:", "every 2 s");
    assertRefused(() -> Scenario.parse(track.formatted(column)), "every 2 s");
    assertRefused(
        () -> Scenario.parse(track.formatted("0") + "simulation: {reference: " + column + "}"),
        "every 2 s");

    // A hole past the horizon does no harm, but a row that belongs before its end does.
    write("seconds", List.of("0", "15", "30", "90"));
    assertEquals(3, Scenario.parse(track.formatted(column)).schedule().horizon());
    write("seconds", List.of("15", "30", "45", "60", "0"));
    assertRefused(() -> Scenario.parse(track.formatted(column)), "log.csv:6:", "goes back");
  }
}
