package dev.formiga.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The job whose equations are a long chain of named expressions, each of which is used twice. */
final class ExpressionWorkloads {
  private static final String CHAIN =
      """
      horizon: 20
      cost: u^2 + if(-1 < a%1$d < 1, 0, hypot(x, y))
      plant:
        type: equations
        state:
          x: {range: [-3, 3], points: 101}
          y: {range: [-3, 3], points: 101}
        action: {u: {range: [-1, 1], points: 5}}
        next:
          x: {mean: 0.9*a%1$d, std: 0.1}
          y: {mean: 0.8*y + 0.1*a%1$d, std: 0.1}
        let:
          a0: x + 0.3*u
      """;

  private ExpressionWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    int links = 90 * scale;
    StringBuilder text = new StringBuilder(CHAIN.formatted(links));
    for (int k = 1; k <= links; k++)
      text.append("    a%d: a%d + 0.001*clip(y - a%<d, -1, 1)\n".formatted(k, k - 1));
    Path file = Files.writeString(folder.resolve("chain.yaml"), text);
    return List.of(Job.synthesize("a chain of lets", "90 lets, 10,201 states", file));
  }
}
