package dev.formiga.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** The jobs of the affine family: a ring of pendulums on springs, with a motor at every third. */
final class GridlessWorkloads {
  private static final int PENDULUMS = 12;

  private static final String RING =
      """
      period: 100 ms
      horizon: %d
      plant: {type: equations, state: {%s}, action: {%s}, next: {%s}}
      initial: {normal: {%s}}
      ideal: {action: {normal: {%s}}}
      cost: %s
      effort: 0.02
      controller: {family: affine}
      swarm: {agents: 200}
      simulation: {runs: 2}
      """;

  private GridlessWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    Path file = Files.writeString(folder.resolve("ring.yaml"), ring(100 * scale));
    return List.of(
        Job.synthesize("affine", "24 variables, 100 steps", file),
        Job.simulate("affine", "200 agents, 100 steps", file));
  }

  private static String ring(int steps) {
    StringJoiner state = new StringJoiner(", ");
    StringJoiner action = new StringJoiner(", ");
    StringJoiner next = new StringJoiner(", ");
    StringJoiner initial = new StringJoiner(", ");
    StringJoiner ideal = new StringJoiner(", ");
    StringJoiner cost = new StringJoiner(" + ");
    for (int k = 0; k < PENDULUMS; k++) {
      boolean driven = k % 3 == 0;
      state.add("a%d: {range: [-4, 4]}, w%<d: {range: [-9, 9]}".formatted(k));
      next.add(
          "a%1$d: {rate: w%1$d}, w%1$d: {rate: 4*(a%2$d + a%3$d - 2*a%1$d) - sin(a%1$d) - 0.1*w%1$d%4$s, std: 0.01}"
              .formatted(
                  k,
                  (k + 1) % PENDULUMS,
                  (k + PENDULUMS - 1) % PENDULUMS,
                  driven ? " + u" + k : ""));
      initial.add("a%1$d: {mean: sin(%1$d), std: 0.01}, w%1$d: {mean: 0, std: 0.01}".formatted(k));
      cost.add("a%d^2 + 0.1*w%<d^2".formatted(k));
      if (driven) action.add("u%d: {range: [-5, 5]}".formatted(k));
      if (driven) ideal.add("u%d: {mean: 0, std: 0.5}".formatted(k));
    }
    return RING.formatted(steps, state, action, next, initial, ideal, cost);
  }
}
