package dev.formiga.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The jobs of heated homes with continuous states, whose horizon grows tenfold. */
final class ContinuousWorkloads {
  private static final String LINEAR =
      """
      horizon: %d
      signals: {price: 0.2 + 0.15*sin(t/8), outside: 5 + 3*sin(t/7)}
      plant:
        type: linear
        states: [air, wall]
        actions: [heat]
        A: [[0.8, 0.15], [0.05, 0.94]]
        B: [[0.3 + outside/50], [0]]
        noise: [[0.01, 0], [0, 0.001]]
      initial: {mean: [-2, -1], covariance: [[0.5, 0.1], [0.1, 0.3]]}
      ideal:
        state: {mean: [1 + sin(t/5), 0], precision: [[2, 0], [0, 0]]}
        action: {covariance: [[1]]}
      swarm: {agents: 2000}
      outputs: {power: 2 + heat}
      safe_action: {heat: 0}
      simulation: {runs: 20}
      """;

  private static final String EQUATIONS =
      """
      horizon: %d
      signals: {price: 0.2 + 0.15*sin(t/8)}
      plant:
        type: equations
        state: {air: {range: [10, 30]}, wall: {range: [10, 30]}}
        action: {heat: {range: [0, 4]}}
        random: {door: {values: [0, 0.5], weights: [1, 0.05]}}
        next:
          air: {mean: air + 0.15*(wall - air) + 0.03*(5 - air) + 0.5*heat - door, std: 0.1}
          wall: {mean: wall + 0.04*(air - wall) + 0.005*(5 - wall), std: 0.02}
      initial: nominal
      ideal: {action: {normal: {heat: {mean: 1.5 + 0.3*(20 - air), std: 1}}}}
      effort: 0.05
      cost: 0.5*price*heat + 0.2*(air - 20)^2
      controller: {family: affine}
      swarm: {agents: 2000}
      outputs: {power: heat}
      safe_action: {heat: 1}
      simulation: {runs: 20}
      """;

  private ContinuousWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    String linear = LINEAR.formatted(96 * scale);
    String equations = EQUATIONS.formatted(96 * scale);
    String track = "objective: {type: track, output: power, reference: 2.3, weight: 50}";
    Path tracking = Files.writeString(folder.resolve("tracking.yaml"), linear + track);
    return List.of(
        design(folder, "linear, changing", linear),
        design(folder, "linear, a smooth cost", linear + "cost: price*sqrt(heat^2 + 0.1)"),
        design(folder, "linear, a limit with a risk", linear + limit(2.6)),
        design(folder, "affine, random", equations),
        design(folder, "affine, a limit with a risk", equations + limit(1.5)),
        Job.simulate("linear, with feedback", "96 steps", tracking));
  }

  private static String limit(double max) {
    return "objective: {type: limit, output: power, max: " + max + "}";
  }

  private static Job design(Path folder, String feature, String yaml) throws IOException {
    Path file = Files.writeString(Files.createTempFile(folder, "homes", ".yaml"), yaml);
    return Job.synthesize(feature, "96 steps", file);
  }
}
