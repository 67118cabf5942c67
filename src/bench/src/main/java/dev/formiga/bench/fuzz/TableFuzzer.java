package dev.formiga.bench.fuzz;

import dev.formiga.control.filter.ReadingSeries;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.log.LogReport;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** CSV files: as a signal, a table of devices, a log to filter or fit, and a broadcaster's log. */
public final class TableFuzzer {
  private static final String ROOM =
      """
      period: 15 min
      start: 2027-01-15T00:00[Europe/Oslo]
      horizon: 2
      plant:
        type: equations
        constants: {leak: 0.1}
        state: {temp: {range: [18, 22], points: 3}}
        action: {heat: {values: [0, 1]}}
        next: {temp: {mean: temp + leak*(x - temp) + heat, std: 1}}
      sensor: {room: {mean: temp, std: 0.5}}
      swarm: {agents: 10, coupling: shared}
      """;

  /** The keys that make the scenario itself read the table. */
  private static final List<String> READERS =
      List.of(
          "signals: {x: {file: table.csv, column: x}}",
          "signals: {x: {file: table.csv, column: x, time: 1, between: mean}}",
          "signals: {x: {file: table.csv, column: x, time: [1, 2], between: hold, empty: 0}}",
          "signals: {x: 5}\nsimulation: {vary: {file: table.csv}}");

  private static final Scenario LOGGED =
      Scenario.parse(ROOM + "signals: {x: 5}\nsimulation: {require: {never: {hot: temp > 22}}}");

  private TableFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Path table = Scratch.write("table.csv", input);
    String reader = READERS.get(input.length % READERS.size());
    String room = reader.contains("vary") ? ROOM.replace(", coupling: shared", "") : ROOM;
    Path file = Scratch.write("fuzz.yaml", (room + reader).getBytes(StandardCharsets.UTF_8));
    readOrRefuse(() -> Scenario.load(file));
    readOrRefuse(() -> new ReadingSeries(LOGGED, table).check());
    readOrRefuse(() -> new LogReport(LOGGED, table).findings());
  }

  private static void readOrRefuse(Runnable reading) {
    try {
      reading.run();
    } catch (InputException refused) {
      Scratch.requireFileName(refused);
    }
  }
}
