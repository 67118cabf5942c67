package dev.formiga.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;

/** The jobs that read a long table by its timestamps. */
final class SignalWorkloads {
  private static final String ROOM =
      """
      period: 1 min
      start: 2027-01-01T00:00Z
      horizon: 1440
      signals: {outside: {file: minutes.csv, column: outside, time: stamp}}
      plant:
        type: equations
        state: {x: {range: [-20, 20], points: 41}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: x + 0.1*(outside - x) + u, std: 0.3}}
      initial: {normal: {x: {mean: 0, std: 1}}}
      cost: u + (x - 3)^2
      sensor: {y: {mean: x, std: 1}}
      log: {time: stamp}
      """;

  private SignalWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    Path table = folder.resolve("minutes.csv");
    LocalDateTime start = LocalDateTime.of(2027, 1, 1, 0, 0);
    try (Writer out = Files.newBufferedWriter(table)) {
      out.write("stamp,outside,u,y\n");
      for (int minute = 100_000 * scale - 1; minute >= 0; minute--) {
        double outside = (double) Math.round(300 * Math.sin(minute / 229.0)) / 100;
        out.write(start.plusMinutes(minute) + "," + outside + ",0," + outside + "\n");
      }
    }
    Path file = Files.writeString(folder.resolve("signals.yaml"), ROOM);
    return List.of(
        Job.synthesize("a signal read by time", "100,000 rows", file),
        Job.filter("a log read by time", "100,000 rows", file, table, 0));
  }
}
