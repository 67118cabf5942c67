package dev.formiga.control.internal.series;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.InputException;
import dev.formiga.control.yaml.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnSeriesTest {
  private static final String NEW_YEAR = "2027-01-01T00:00+01:00";
  private static final String AUTUMN = "2027-10-31T00:00[Europe/Oslo]";

  @TempDir Path folder;

  /** A column's values at steps 0 to {@code count} − 1. A tilde in the file ends a line. */
  private double[] read(String file, String keys, String start, String period, int count)
      throws IOException {
    Files.writeString(folder.resolve("s.csv"), file.replace("~", "\n") + "\n");
    String yaml =
        """
        plant: {type: markov, states: 1, transitions: [[1]]}
        period: %s
        signals: {s: {file: s.csv, %s}}
        """
                .formatted(period, keys)
            + (start.isEmpty() ? "" : "start: " + start);
    Scope scope = ScenarioFile.parse(folder.resolve("a.yaml"), yaml).toScenario().plant().scope();
    return IntStream.range(0, count).mapToDouble(scope.signals().get(0).byStep(scope)).toArray();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          at,y~0,0~120,4 | column: y, time: at | 0 2 4
          at,y~0,0~120,4 | column: y, time: at, between: hold | 0 0 4 4
          at,y~0,1~30,2~60,5~90,7 | column: y, time: at, between: mean | 1.5 6
          at,y~7,0~9,4 | column: y, time: at, unit: min, scale: 2, offset: 1 | 1 5 9
          at,y~1798757940,9~1798758000,0~1798758120,4 | column: y, time: at | 0 2 4
          at,y~1798757940000,9~1798758000000,0~1798758060000,4 | column: y, time: at, unit: ms | 0 4
          at,y~1500000000,9~1500000060,0~1500000120,4 | column: y, time: at, from: 1500000060 | 0 4
          at,y~1500000000,9~1500000060,0~1500000120,4 | column: y, time: at, from: 2017-07-14T03:41 | 0 4
          Time (min),y~0,0~2,4 | column: 2, time: 1 | 0 2 4
          at,y~7,0~9,4~8,1 | column: y, time: at, unit: step, from: 8 | 1 4
          at,y~0,0~60,~120,4 | column: y, time: at | 0 2 4
          at,y~0,0~60,~120,4 | column: y, time: at, empty: 9 | 0 9 4
          at,y~0,1~0,1~60,2~120,n/e | column: y, time: at | 1 2
          ,y~23:59:00,1~0:00:00,2~0:01:00,3 | column: y, time: 1 | 1 2 3
          ,y~0:01:00,3~0:00:00,2~23:59:00,1 | column: y, time: 1 | 1 2 3
          seconds,y~120,4~0,0 | column: y | 0 2 4
          Title~y;z~kW;kW~1,5;0~ON;0~false;0 | column: y | 1.5 1 0
          Title~y;z~kW;kW~1,5;0~2;0 | column: 1 | 1.5 2
          1,5~2,6 | column: 2 | 5 6
          y,z~,~3,~,~, | column: y, empty: 0 | 0 3 0 0
          y~~3~~4 | column: y, empty: 0 | 0 3 0 4
          Y,M,D,H,N,y~2026,12,31,23,59,0~2027,1,1,0,1,2~2027,1,1,0,2,7 | column: y, time: [Y, M, D, H, N] | 1 2 7
          Day,Month,Year,y~1,1,2027,0~2,1,2027,1440 | column: y, time: [Day, Month, Year] | 0 1 2
          d;h;y~01.01.2027;00:00;0~01.01.2027;00:02;4 | column: y, time: [d, h] | 0 2 4
          d,h,y~2027-01-01,0,0~2027-01-01,1,60 | column: y, time: [d, h] | 0 1 2
          at,y~2026-12-31 23:00,0~2026-12-31 23:02,4 | column: y, time: at, zone: UTC | 0 2 4
          at,y~2026-12-31 23:00 UTC,0~2026-12-31 23:02 UTC,4 | column: y, time: at | 0 2 4
          at,y~2026-12-31T22:59Z,9~2026-12-31T23:00Z,0~2026-12-31T23:01Z,4 | column: y | 0 4
          at,y~1/2/2020 0:00,0~1/2/2020 0:02,4 | column: y, time: at, format: MM/dd/yyyy HH:mm, from: 2020-01-02T00:01 | 2 4
          at,y~1/2/2020 0:00,0~1/2/2020 0:02,4 | column: y, time: at, format: "%d/%m/%Y %H:%M", from: 2020-02-01 | 0 2
          at,y~1/13/2020 0:00,0~1/13/2020 0:02,4 | column: y, time: at, from: 1/13/2020 0:01 | 2 4
          """)
  void aColumnGivesItsValueAtEachStep(String file, String keys, String values) throws IOException {
    double[] expected = Arrays.stream(values.split(" ")).mapToDouble(Double::parseDouble).toArray();
    assertArrayEquals(expected, read(file, keys, NEW_YEAR, "1 min", expected.length), 1e-9);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          at,y~0,0~60,4 | column: y, time: at | s.csv:3: signals.s ends
          at,y~0,0~60,4 | column: y, time: at, between: hold | step 2 needs
          at,y~0,0~600,4 | column: y, time: at, from: -60 | s.csv:2: signals.s begins
          at,y~0,0~5,0~10,0~600,4 | column: y, time: at | s.csv:4: signals.s has a hole
          at,y~0,0~1,0~2,0~59,0~60,0~61,0 | column: y, time: at, between: mean | hole
          at,y~0,0~600,1~600,2 | column: y, time: at | s.csv:4: this row and line 3 give two values
          at,y~0,0~60,x~600,1 | column: y, time: at | s.csv:3: "x" is not a number
          at,y~0,0~60,1~,2~600,1 | column: y, time: at | s.csv:4: this row has no time
          y,z~1,1~,~2,2~3,3 | column: y | s.csv:3: signals.s has no value for step 1
          y~12 kW~1~2~3 | column: y | s.csv:2: "12 kW" is not a number
          y~1~2 | column: y | step 2 needs
          at,y~1798758060,0~1798758600,4 | column: y, time: at | s.csv:2: signals.s begins
          y~1~2 | column: 2 | there is no column 2
          y~1~2 | column: y, zone: UTC | has zone but no time
          time,y~0,1~1,2~2,3 | column: y | Add time: time to signals.s
          at,y~1/2/2027 0:00,0~1/3/2027 0:00,4 | column: y, time: at | 2027-02-01 or 2027-01-02
          at,y~2027-01-01 00:00,0~2027-01-01 00:05Z,4 | column: y, time: at | s.csv:3:
          at,y~2027-01-01 00:00,0~2027-01-01 00:05,4 | column: y, time: at, unit: h | Remove the unit
          at,y~2027-01-01 00:00,0~2027-01-01 00:05,4 | column: y, time: at, format: d.M.yyyy | does not fit
          at,y~2026-01-01 00:00,0~2026-01-01 00:01,4 | column: y | add from
          HourUTC,y~2027-01-01 00:00,0~2027-01-01 01:00,4 | column: y, time: 1 | zone: UTC
          at,y~2027-01-01 00:00 EST,0~2027-01-01 01:00 EST,4 | column: y, time: 1 | names its zone
          a,b,y~2027-01-01 00:00,2027-01-01 01:00,0~2027-01-01 00:01,2027-01-01 01:01,0 | column: y | Add time: a
          at,y~2027-03-28 01:30,0~2027-03-28 02:30,4 | column: y, time: 1, zone: Europe/Oslo | s.csv:3: the clocks skip
          """)
  void whatIsMissingOrInDoubtIsRefused(String file, String keys, String words) {
    String message =
        assertThrows(InputException.class, () -> read(file, keys, NEW_YEAR, "1 min", 3))
            .getMessage();
    assertTrue(message.contains(words), message);
  }

  /** Rows every 15 minutes whose values count them, from three hours before the clocks go back. */
  private static List<String> autumnRows(String pattern) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    ZonedDateTime midnight = Instant.parse("2027-10-30T22:00:00Z").atZone(ZoneId.of("Europe/Oslo"));
    return new ArrayList<>(
        IntStream.range(0, 24)
            .mapToObj(i -> format.format(midnight.plusMinutes(15L * i)) + ";" + i)
            .toList());
  }

  private double[] readAutumn(List<String> rows, int count) throws IOException {
    return read("at;y~" + String.join("~", rows), "column: y, time: at", AUTUMN, "15 min", count);
  }

  @ParameterizedTest
  @CsvSource({"uuuu-MM-dd HH:mm", "dd.MM.uuuu H:mm:ss", "M/d/uuuu h:mm a", "d MMM uuuu HH:mm"})
  void theOrderOfTheFileTellsARepeatedHourApart(String pattern) throws IOException {
    double[] counts = IntStream.range(0, 24).asDoubleStream().toArray();
    List<String> rows = autumnRows(pattern);
    assertArrayEquals(counts, readAutumn(rows, 24));
    Collections.reverse(rows);
    assertArrayEquals(counts, readAutumn(rows, 24));

    // In no order, only the steps before the repeated hour can be read.
    Collections.shuffle(rows, new Random(1));
    assertArrayEquals(Arrays.copyOf(counts, 8), readAutumn(rows, 8));
    String message = assertThrows(InputException.class, () -> readAutumn(rows, 24)).getMessage();
    assertTrue(message.contains("comes twice"), message);
  }

  @Test
  void stampsWithOffsetsMayComeInAnyOrder() throws IOException {
    List<String> rows = autumnRows("uuuu-MM-dd'T'HH:mm:ss.SSSXXX");
    Collections.shuffle(rows, new Random(1));
    assertArrayEquals(IntStream.range(0, 24).asDoubleStream().toArray(), readAutumn(rows, 24));
  }

  @Test
  void roundingDoesNotMoveARowToAnotherStep() throws IOException {
    StringBuilder file = new StringBuilder("at,y");
    for (int i = 0; i < 100; i++)
      file.append(String.format(Locale.ROOT, "~2027-01-01 00:00:%04.1f,%d", i / 10.0, i));
    for (String between : List.of("hold", "mean")) {
      double[] values =
          read(
              file.toString(), "column: y, time: at, between: " + between, NEW_YEAR, "100 ms", 100);
      for (int i = 0; i < 100; i++) assertEquals(i, values[i]);
    }
  }
}
