package dev.formiga.bench;

import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.simulator.Bid;
import dev.formiga.simulator.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The jobs of a fleet with many classes. */
final class ClassWorkloads {
  private static final String ROOM =
      """
      plant:
        type: equations
        constants: {leak: 0.03}
        state: {x: {range: [0, 8], points: 81}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: x + leak*(20 - x) - u, std: 0.1}}
      ideal: {action: {forbid: (x > 6 and not u) or (x < 2 and u)}}
      initial: nominal
      outputs: {power: u}
      safe_action: nominal
      """;

  private static final String FLEET =
      """
      horizon: 100
      swarm:
        classes:
      """;

  private static final String TRACK =
      """
      objective: {type: track, output: power, reference: baseline + 0.05*sin(t/5), weight: 100}
      simulation: {runs: 5, require: {precision: {min: 0.85}}}
      """;

  private static final String LIMIT =
      "objective: {type: limit, output: power, max: baseline + 0.1*cos(t/5) + 0.05}\n";

  private ClassWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    Files.writeString(folder.resolve("room.yaml"), ROOM);
    StringBuilder fleet = new StringBuilder(FLEET);
    for (int c = 0; c < 3 * scale; c++)
      fleet.append(
          "    c"
              + c
              + ": {scenario: room.yaml, agents: 10000, constants: {leak: 0.02 + "
              + c
              + "/3000}}\n");
    Path file = Files.writeString(folder.resolve("classes.yaml"), fleet + TRACK);
    Path limited = Files.writeString(folder.resolve("limited.yaml"), fleet + LIMIT);
    return List.of(
        Job.synthesize("classes", "3 classes", file),
        Job.simulate("classes with feedback", "3 classes of 10,000", file),
        new Job(
            "bid",
            "3 classes of 10,000",
            List.of("bid", file),
            () -> Bid.of(ScenarioFile.read(file)).run(Plan.of(1))),
        Job.synthesize("a limit with a risk", "3 classes", limited));
  }
}
