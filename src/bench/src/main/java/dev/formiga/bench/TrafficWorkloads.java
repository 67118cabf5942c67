package dev.formiga.bench;

import dev.formiga.control.compute.Progress;
import dev.formiga.simulator.PathTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** The jobs of robots that block each other, on a floor that grows with the fleet. */
final class TrafficWorkloads {
  private static final String WAREHOUSE =
      """
      plant:
        type: grid
        rows: [%s]
        slip: 0.02
        state: {loaded: {values: [0, 1]}}
        next: {loaded: "if(col == 0, 1, if(col == 23, 0, loaded))"}
      swarm: {agents: %d}
      cost: -loaded*(col == 23)
      outputs: {deliveries: loaded*(col == 23)}
      objective: {type: traffic}
      horizon: infinite
      simulation: {steps: 2000, runs: 10}
      """;

  private TrafficWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    StringJoiner rows = new StringJoiner("\", \"", "\"", "\"");
    for (int row = 0; row < 10 * scale; row++)
      rows.add(row % 2 == 0 ? ".".repeat(24) : "..." + "####.".repeat(4) + ".");
    Path file =
        Files.writeString(folder.resolve("traffic.yaml"), WAREHOUSE.formatted(rows, 25 * scale));
    String limit = "{type: limit, output: action != stay, max: 0.6, risk: expected}";
    Path limited =
        Files.writeString(
            folder.resolve("limited-traffic.yaml"),
            Files.readString(file).replace("{type: traffic}", "[{type: traffic}, " + limit + "]"));
    Path paths = folder.resolve("paths.csv");
    return List.of(
        Job.synthesize("traffic", "25 robots", file),
        Job.synthesize("traffic, with a limit", "25 robots", limited),
        Job.simulate("collisions", "25 robots", file),
        new Job(
            "simulate: paths",
            "25 robots",
            List.of("simulate", file, "--controller", Job.controllerOf(file), "--paths", paths),
            () ->
                PathTable.write(Job.trial(file).withPaths().simulate(Progress.NONE).paths(), paths),
            () -> Job.design(file)));
  }
}
