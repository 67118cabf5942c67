package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.LogFormat;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingSeriesTest {
  /** The state has next to no noise, so its estimate shows the inputs that the filter was given. */
  private static final String MODEL =
      """
      period: 1 min
      plant:
        type: equations
        state: {x: {range: [-100, 100], points: 3}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: u + 10*s, std: 1.0e-9}}
      sensor: {y: {mean: x, std: 1.0e+6}}
      initial: {normal: {x: {mean: 0, std: 1.0e-9}}}
      """;

  @TempDir Path folder;

  private Scenario scenario(String keys) {
    return ScenarioFile.parse(folder.resolve("a.yaml"), MODEL + keys.replace("~", "\n"))
        .toScenario();
  }

  private Path write(String name, String rows) throws IOException {
    return Files.writeString(folder.resolve(name), rows.replace("~", "\n"));
  }

  /** Each step as "reading:estimate". */
  private static String steps(ReadingSeries series) {
    Filter filter = Filters.of(series.scenario());
    List<String> steps = new ArrayList<>();
    series.forEach(
        (action, reading) -> {
          filter.next(action, reading);
          steps.add(Numbers.show(reading[0]) + ":" + Math.round(filter.mean(0)));
        });
    return String.join(" ", steps);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          signals: {s: 2} | y,u~5,1~6,0~7, | 5:0 6:21 7:20
          signals: {s: 2} | y,u,s~5,ON,3~6,off,~7,true,4 | 5:0 6:31 7:30
          signals: {s: 2} | note,y,u~a,5,1~b,6,0~Total,11,1 | 5:0 6:21
          signals: {s: 2} | seconds,y,u~0,5,1~120,7,0~Sum,12,1 | 5:0 NaN:21 7:21
          signals: {s: 2} | seconds,y,u~180,7,0~0,5,1 | 5:0 NaN:21 NaN:21 7:21
          signals: {s: 2}~log: {time: at} | at,y,u~100,5,1~165,6,0~215,7,0 | 5:0 6:21 7:20
          signals: {s: 2}~log: {time: at} | at,y,u~0,5,1~40,9,1~65,6,0~120,7, | 5:0 6:21 7:20
          signals: {s: 2}~log: {time: at} | at,y,u~0,5,~0,,1~60,6, | 5:0 6:21
          signals: {s: a + 1, a: 0}~log: {time: 1, unit: step, columns: {a: A, y: 2}} | n,Y,u,A~-,m,-,K~3,5,0,1~5,6,0,2 | 5:0 NaN:20 6:20
          signals: {s: [1, 2]}~horizon: 2~then: repeat | y,u~0,0~0,0~0,0~0,0 | 0:0 0:10 0:20 0:10
          signals: {s: t + 1}~horizon: 2~then: repeat | y,u~0,0~0,0~0,0~0,0 | 0:0 0:10 0:20 0:10
          signals: {s: t + 1}~horizon: 3~then: repeat~start: 2027-01-01T00:00Z | at,y,u~2027-01-01 00:05,0,0~2027-01-01 00:06,0,0~2027-01-01 00:07,0,0 | 0:0 0:30 0:10
          signals: {s: 0}~log: {time: at, zone: Europe/Oslo} | at,y,u~2027-03-28 01:59,5,1~2027-03-28 03:00,6,0 | 5:0 6:1
          """)
  void rowsBecomeSteps(String keys, String rows, String expected) throws IOException {
    assertEquals(expected, steps(new ReadingSeries(scenario(keys), write("log.csv", rows))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          signals: {s: [1]} | y,u~5,1~6,0~7,0~8,0 | step 1 needs one
          signals: {s: 2} | y,u,s~5,1,~6,0,1 | log.csv:2: the signal "s" is missing
          signals: {s: 2} | y,u~5,~6,0 | log.csv:2: the action "u" is missing
          signals: {s: 2} | seconds,y,u~0,5,1~10,5,1~20,5,1 | Add time: seconds to log
          signals: {s: 2}~log: {time: at} | at,y,u~2027-01-01 00:00,5,1~2027-01-01 00:01,6,1~2027-01-01 00:72,6,1 | log.csv:4: "2027-01-01 00:72" cannot be read
          signals: {s: 2}~log: {time: at} | at,y,u~1 Jan 2027 0:00,5,1~1 Jan 2027 0:01,6,1~1 Jan 2027 41:02,6,1 | log.csv:4: "1 Jan 2027 41:02" cannot be read
          signals: {s: 2}~log: {columns: {s: Ta}} | y,u~5,1 | there is no column "Ta"
          signals: {s: 2}~log: {columns: {z: Ta}} | y,u~5,1 | unknown key "z"
          signals: {s: 2}~log: {time: at} | at,y,u~0,5,1~0,6,1 | log.csv:3: this row and line 2
          signals: {s: 2}~log: {time: at} | at,y,u~0,5,1~60,5,1~1e10,6,1~10000000060,6,1 | past the limit
          signals: {s: 2}~log: {time: at} | at,y,u~0,5,1~6e8,6,1 | log.csv:3: this row's time is 10,000,000 steps after
          signals: {s: 2} | at,y,u~2027-01-01 00:00,5,1~2028-01-01 00:01,6,1~2027-01-01 00:02,6,1 | log.csv:3: this row's time (2028-01-01T00:01Z) is 525,599 steps after that of line 4
          signals: {s: 2} | at,y,u~2027-01-01 00:00,5,1~2027-01-01 00:01,6,1~1927-01-01 00:02,6,1 | log.csv:4: this row's time (1927
          signals: {s: 2}~log: {time: at} | at,y,u~46388.0,5,1~46388.0007,6,1 | a spreadsheet's dates
          signals: {s: 2}~log: {time: at} | at,y,u~1800000000000,5,1~1800000060000,6,1 | milliseconds
          signals: {s: 2}~log: {time: at} | at,y,u~0,5,1~1,6,1~2,6,1 | all fall on one step
          """)
  void aRefusalNamesItsCause(String keys, String rows, String words) throws IOException {
    Path log = write("log.csv", rows);
    String message =
        assertThrows(InputException.class, () -> steps(new ReadingSeries(scenario(keys), log)))
            .getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void twoRunsThatAreFarApartAreOneLog() throws IOException {
    Path log = write("log.csv", "minutes,y,u~0,5,1~1,5,1~20000,5,1~20001,5,1");
    assertEquals(20_002, new ReadingSeries(scenario("signals: {s: 2}"), log).check());
  }

  @Test
  void aMistypedYearInASignalIsRefusedAndNotBridged() throws IOException {
    write("s.csv", "at,s~2027-01-01 00:00,0~2072-01-01 00:01,9~2027-01-01 00:02,0");
    String keys = "start: 2027-01-01T00:00Z~horizon: 2~signals: {s: {file: s.csv, column: s}}";
    String message = assertThrows(InputException.class, () -> scenario(keys)).getMessage();
    assertTrue(message.contains("s.csv:3: this row's time (2072"), message);
  }

  @Test
  void aSignalFromAFileIsReadAtTheTimesOfTheLog() throws IOException {
    write("s.csv", "at,s~2027-01-01 00:00,0~2027-01-01 00:09,9");
    Scenario scenario =
        scenario("start: 2027-01-01T00:00Z~signals: {s: {file: s.csv, column: s, time: at}}");
    Path log =
        write("log.csv", "at,y,u~2027-01-01 00:05,0,0~2027-01-01 00:06,0,0~2027-01-01 00:07,0,0");
    assertEquals("0:0 0:50 0:60", steps(new ReadingSeries(scenario, log)));
  }

  @Test
  void aFormatInCodeReadsCountsOfStepsAndLocalStamps() throws IOException {
    LogFormat timed = new LogFormat().withTime("at");
    Scenario plain = scenario("signals: {s: t}");
    Path counted = write("counted.csv", "at,y,u~0,0,0~2,0,0");
    Path minutes = write("minutes.csv", "at,y,u~2027-03-28 00:59Z,0,0~2027-03-28 01:01Z,0,0");
    // Rome's clocks skip an hour here, so these stamps are two minutes apart.
    Path local = write("local.csv", "at,y,u~0159h 28 03 2027,0,0~0301h 28 03 2027,0,0");
    LogFormat rome =
        timed
            .withZone(ZoneId.of("Europe/Rome"))
            .withFormat(DateTimeFormatter.ofPattern("HHmm'h' dd MM uuuu"));
    String expected = steps(new ReadingSeries(plain.toBuilder().log(timed).build(), minutes));
    assertEquals(3, expected.split(" ", -1).length);
    assertEquals(expected, steps(new ReadingSeries(plain.toBuilder().log(rome).build(), local)));
    assertEquals(
        expected,
        steps(new ReadingSeries(plain.toBuilder().log(timed.countingSteps()).build(), counted)));
  }

  @Test
  void onlyAHoleOfOverTenStepsIsNamed() throws IOException {
    LogFormat format = new LogFormat().withTime("at").withUnit(Duration.ofMinutes(1));
    Scenario scenario = scenario("signals: {s: 0}").toBuilder().log(format).build();
    List<String> warnings =
        new ReadingSeries(scenario, write("log.csv", "at,y,u~0,0,0~11,0,0~23,0,0")).warnings();
    assertEquals(1, warnings.size());
    assertTrue(
        warnings.get(0).contains("1 hole") && warnings.get(0).contains("steps 12 to 22"),
        warnings.get(0));
  }
}
