package dev.formiga.control.filter;

import dev.formiga.control.scenario.Scenario;
import java.util.Random;

/** Scenarios and series that the filters' tests share. */
final class Models {
  static final double[][] MOVES = {{0.8, 0.2, 0}, {0.1, 0.6, 0.3}, {0.3, 0, 0.7}};
  static final double[][] LAMP = {{0.9, 0.1}, {0.5, 0.5}, {0.15, 0.85}};
  static final double[] START = {0.5, 0.3, 0.2};
  static final double[] SEEN = {0, 1, 1, Double.NaN, 0, 0, 1, 0};

  static final Scenario CHAIN =
      Scenario.parse(
          """
      plant: {type: markov, states: [a, b, c], transitions: [[0.8, 0.2, 0], [0.1, 0.6, 0.3], [0.3, 0, 0.7]]}
      sensor: {lamp: {table: [[0.9, 0.1], [0.5, 0.5], [0.15, 0.85]], values: [dark, lit]}}
      initial: [5, 3, 2]
      """);

  /** A random walk read with noise. */
  static final Scenario WALK =
      Scenario.parse(
          """
      plant:
        type: equations
        state: {level: {range: [0, 2000], points: 401}}
        next: {level: {mean: level, std: 40}}
      sensor: {flow: {mean: level, std: 120}}
      initial: {normal: {level: {mean: 1000, std: 200}}}
      """);

  private Models() {}

  static double[] walk(int steps) {
    Random random = new Random(5);
    double[] readings = new double[steps];
    double level = 1100;
    for (int t = 0; t < steps; t++, level += 40 * random.nextGaussian())
      readings[t] = level + 120 * random.nextGaussian();
    return readings;
  }

  static Filter run(Scenario scenario, FilterOptions options, double... readings) {
    Filter filter = Filters.of(scenario, options);
    for (double reading : readings) filter.next(reading);
    return filter;
  }

  static FilterOptions particles(int count) {
    return FilterOptions.DEFAULT.withParticles(count);
  }
}
