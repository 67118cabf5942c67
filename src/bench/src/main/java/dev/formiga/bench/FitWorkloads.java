package dev.formiga.bench;

import dev.formiga.control.fit.Fitter;
import dev.formiga.control.yaml.ScenarioText;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** The jobs that make a model from a log. */
final class FitWorkloads {
  private static final String TANKS =
      """
      period: 1 s
      plant:
        type: equations
        constants:
          gain: {guess: 0.1, min: 0.01, max: 1}
          first: {guess: 0.03, min: 0.005, max: 0.5}
          second: {guess: 0.1, min: 0.005, max: 0.5}
          ripple: {guess: 0.1, min: 0.001, max: 1}
          error: {guess: 0.1, min: 0.001, max: 1}
        state:
          upper: {range: [0, 20], points: 41}
          lower: {range: [0, 20], points: 41}
        action: {pump: {range: [0, 1], points: 5}}
        let: {fall: "first*sqrt(max(upper, 0))"}
        next:
          upper: {rate: gain*pump - fall, std: ripple}
          lower: {rate: "fall - second*sqrt(max(lower, 0))"}
      sensor: {level: {mean: lower, std: error}}
      initial: {normal: {upper: {mean: 4, std: 0.5}, lower: {mean: 4, std: 0.5}}}
      """;

  private static final String CHAIN =
      """
      plant: {type: markov, states: 100, actions: [left, right], transitions: {log: moves.csv}}
      horizon: 50
      cost: abs(state - 50)
      """;

  private FitWorkloads() {}

  static List<Job> jobs(Path folder, int scale) throws IOException {
    Path log = writeLevels(folder.resolve("levels.csv"), 2_000 * scale);
    Path tanks = Files.writeString(folder.resolve("tanks.yaml"), TANKS);
    Path fitted = folder.resolve("fitted.yaml");
    writeMoves(folder.resolve("moves.csv"), 200_000 * scale);
    Path chain = Files.writeString(folder.resolve("logged-chain.yaml"), CHAIN);

    return List.of(
        new Job(
            "fit: five constants of two tanks",
            "2,000 rows",
            List.of("fit", tanks, log, "-o", fitted),
            () -> {
              ScenarioText text = ScenarioText.read(tanks);
              text.write(fitted, Fitter.fit(text.scenario(), log).values());
            }),
        Job.synthesize("transitions from a log", "200,000 rows", chain));
  }

  private static Path writeLevels(Path file, int rows) throws IOException {
    Random random = new Random(1);
    double upper = 4;
    double lower = 4;
    double pump = 0;
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("pump,level\n");
      for (int t = 0; t < rows; t++) {
        if (t % 60 == 0) pump = 0.25 * (1 + random.nextInt(4));
        out.write(pump + "," + (float) (lower + 0.05 * random.nextGaussian()) + "\n");
        for (int part = 0; part < 100; part++) {
          double fall = 0.06 * Math.sqrt(Math.max(upper, 0));
          upper += (0.2 * pump - fall) / 100;
          lower += (fall - 0.05 * Math.sqrt(Math.max(lower, 0))) / 100;
        }
        upper += 0.02 * random.nextGaussian();
      }
    }
    return file;
  }

  private static void writeMoves(Path file, int rows) throws IOException {
    Random random = new Random(1);
    int[] states = random.ints(100, 0, 100).toArray();
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("agent,state,action\n");
      for (int row = 0; row < rows; row++) {
        int agent = row % states.length;
        boolean right = random.nextBoolean();
        out.write(agent + "," + states[agent] + (right ? ",right\n" : ",left\n"));
        states[agent] = Math.floorMod(states[agent] + (right ? 1 : -1) * random.nextInt(3), 100);
      }
    }
  }
}
