package dev.formiga.bench;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.log.LogReport;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/** The jobs that read a broadcaster's log. */
final class LogWorkloads {
  private static final String TANK =
      """
      period: 1 s
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 101}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.8*level + 2*pump, std: 0.08}}
      swarm: {agents: 200, coupling: shared}
      sensor: {gauge: {mean: level, std: 0.2}}
      ideal: {state: {normal: {level: {mean: 5 + sin(2*pi*t/40), std: 0.2}}}}
      initial: {normal: {level: {mean: 5, std: 0.25}}}
      horizon: 40
      then: repeat
      simulation: {require: {level_rms: 1, never: {overdose: level > 8.5}}}
      """;

  private LogWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    Path log = folder.resolve("broadcast.csv");
    Instant start = Instant.parse("2027-01-01T00:00:00Z");
    SplittableRandom random = new SplittableRandom(1);
    try (Writer out = Files.newBufferedWriter(log)) {
      out.write("time,step,phase,digest,gauge,level_mean,level_std,pump,pump_std\n");
      double level = 5;
      for (int t = 0; t < 100_000 * scale; t++) {
        double pump = (5 + Math.sin(2 * Math.PI * (t + 1) / 40) - 0.8 * level) / 2;
        double gauge = level + 0.2 * random.nextGaussian();
        out.write(start.plusSeconds(t) + "," + t + ",running," + "d".repeat(64));
        out.write("," + gauge + "," + level + ",0.1," + pump + ",0.035\n");
        level = 0.8 * level + 2 * pump + 0.08 * random.nextGaussian();
      }
    }
    Path file = Files.writeString(folder.resolve("logged.yaml"), TANK);
    Path page = folder.resolve("logged.html");
    return List.of(
        new Job(
            "report: a broadcaster's log",
            "100,000 rows",
            List.of("report", file, log, "-o", page),
            () -> new LogReport(Scenario.load(file), log).write(page)),
        Job.filter("a broadcaster's log", "100,000 rows", file, log, 0));
  }
}
