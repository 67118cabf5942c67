package dev.formiga.control;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random Markov plants, as arrays and as the YAML that describes them. */
public final class Chains {
  private Chains() {}

  /** Transitions as [u][x][x'], in which each entry is 0 with the given chance. */
  public static double[][][] random(
      SplittableRandom random, int states, int actions, double zeros) {
    double[][][] s = new double[actions][states][];
    for (double[][] matrix : s) Arrays.setAll(matrix, x -> distribution(random, states, zeros));
    return s;
  }

  public static double[] distribution(SplittableRandom random, int size, double zeros) {
    double[] weights =
        random.doubles(size).map(w -> random.nextDouble() < zeros ? 0 : 0.05 + w).toArray();
    weights[random.nextInt(size)] += 0.1;
    return normalized(weights);
  }

  public static double[] normalized(double[] weights) {
    double sum = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> weight / sum).toArray();
  }

  public static String plant(double[][][] s) {
    String matrices =
        IntStream.range(0, s.length)
            .mapToObj(u -> u + ": " + Arrays.deepToString(s[u]))
            .collect(Collectors.joining(", "));
    return "plant: {type: markov, states: %d, actions: %d, transitions: {%s}}\n"
        .formatted(s[0].length, s.length, matrices);
  }
}
