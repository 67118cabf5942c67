package dev.formiga.control.fit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.scenario.Scenario;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;

class LogLikelihoodTest {
  private static final String MODEL =
      """
      period: 1 s
      signals: {wind: sin(t/3), push: b*cos(t)}
      plant:
        type: equations
        constants:
          a: {guess: 0.5, min: 0.01, max: 10}
          b: {guess: 0.3, min: -2, max: 2}
          s: {guess: 0.2, min: 0.01, max: 10}
          half: s/2
        state: {x: {range: [-5, 5], points: 3}, v: {range: [-5, 5], points: 3}}
        action: {u: {range: [-1, 1], points: 3}}
        next:
          x: {rate: v + wind/10, std: half}
          v: {rate: "%s", std: "%s"}
      sensor:
        y: {mean: "%s", std: s}
        z: {mean: v + b, std: 0.3}
      initial: {normal: {x: {mean: b, std: 1}, v: {mean: 0, std: s}}}
      """;

  private static final int STEPS = 30;
  private final double[][] readings = new double[STEPS][2];
  private final double[][] actions = new double[STEPS][1];

  private LogLikelihood likelihood(Scenario scenario, long seed) {
    Random random = new Random(seed);
    for (int t = 0; t < STEPS; t++) {
      actions[t][0] = random.nextDouble(-1, 1);
      for (int s = 0; s < 2; s++)
        readings[t][s] = random.nextInt(4) == 0 ? Double.NaN : random.nextGaussian();
    }
    return new LogLikelihood(
        new FitEquations(scenario), List.of(FitLog.of(scenario, readings, actions)));
  }

  private static double[] point(LogLikelihood likelihood, double a, double b, double s) {
    SearchSpace space = likelihood.space;
    return new double[] {space.coordinate(0, a), space.coordinate(1, b), space.coordinate(2, s)};
  }

  @Property(tries = 8, seed = "1")
  void onALinearPlantWithGapsItIsKalmans(
      @ForAll long seed,
      @ForAll @DoubleRange(min = 0.1, max = 3) double a,
      @ForAll @DoubleRange(min = -1, max = 1) double b,
      @ForAll boolean slopesVary) {
    String rate = slopesVary ? "u + push - a*x - (1 + u/2)*v" : "u + push - a*x - v";
    Scenario scenario = Scenario.parse(MODEL.formatted(rate, "0.1", "2*x - a*v"));
    LogLikelihood likelihood = likelihood(scenario, seed);
    Filter kalman = Filters.of(scenario.withConstants(Map.of("a", a, "b", b, "s", 0.7)));
    for (int t = 0; t < STEPS; t++)
      kalman.next(t == 0 ? Input.NONE : Input.known(actions[t - 1]), readings[t]);
    assertEquals("kalman", kalman.method());
    Score score = likelihood.at(point(likelihood, a, b, 0.7), likelihood.substeps(1e-9, 1024));
    // Each of 60 terms has a slope of at most about 30 in a state that is integrated to 1e-9.
    assertEquals(kalman.logLikelihood(), score.logLikelihood, 1e-5);
  }

  /** With no grid, the filter is the extended one, which is exact on linear equations. */
  @Example
  void randomVariablesCountAsNoiseOfTheirCovariance() {
    String yaml =
        withGust(MODEL.formatted("u + b*gust - a*x - v", "0.1 + s*gust", "2*x - a*v"), "wind");
    Scenario scenario = Scenario.parse(yaml + "controller: {family: affine}");
    LogLikelihood likelihood = likelihood(scenario, 1);
    Filter kalman = Filters.of(scenario);
    for (int t = 0; t < STEPS; t++)
      kalman.next(t == 0 ? Input.NONE : Input.known(actions[t - 1]), readings[t]);
    Score score = likelihood.at(point(likelihood, 0.5, 0.3, 0.2), likelihood.substeps(1e-9, 1024));
    // The filter integrates to 1e-6, and each of 60 terms has a slope of at most about 30.
    assertEquals(kalman.logLikelihood(), score.logLikelihood, 2e-3);
  }

  private static String withGust(String yaml, String cause) {
    String gust = "  random: {gust: {values: [0, 2], weights: [1, a*exp(%s)]}}\n".formatted(cause);
    return yaml.replace("  next:", gust + "  next:");
  }

  @Example
  void aFastPlantAtRestKeepsItsStationaryVariance() {
    Scenario scenario =
        Scenario.parse(
            """
            period: 1 s
            plant:
              type: equations
              constants: {k: {guess: 20, min: 1, max: 50}}
              state: {x: {range: [-5, 5], points: 3}}
              next: {x: {rate: -k*x, std: 1}}
            sensor: {y: {mean: x, std: 1}}
            initial: {normal: {x: {mean: 0, std: 1}}}
            """);
    FitLog zeros = FitLog.of(scenario, new double[STEPS][1], new double[STEPS][0]);
    LogLikelihood likelihood = new LogLikelihood(new FitEquations(scenario), List.of(zeros));
    Score score = likelihood.at(new double[] {Math.log(20)}, likelihood.substeps(1e-6, 1024));
    // A step keeps e^−20 of the state, so every reading has variance 2.
    assertEquals(-STEPS * Math.log(4 * Math.PI) / 2, score.logLikelihood, 1e-6);
  }

  @Property(tries = 8, seed = "1")
  void theGradientIsThatOfTheLikelihood(
      @ForAll long seed,
      @ForAll @DoubleRange(min = 0.1, max = 1) double a,
      @ForAll @DoubleRange(min = -1, max = 1) double b,
      @ForAll boolean isRandom) {
    String rate = "u + push - a*sin(x) - v" + (isRandom ? " + b*gust*cos(v)" : "");
    String std = "s*(1 + tanh(x)/2)" + (isRandom ? " + s*gust" : "");
    String yaml = MODEL.formatted(rate, std, "x + a*tanh(x)");
    if (isRandom) yaml = withGust(yaml, "sin(x)");
    LogLikelihood likelihood = likelihood(Scenario.parse(yaml), seed);
    List<Substeps> substeps = likelihood.substeps(1e-4, 1024);
    double[] point = point(likelihood, a, b, 0.5);
    Score score = likelihood.at(point, substeps);
    double h = 1e-5;
    for (int k = 0; k < point.length; k++) {
      double[] above = point.clone();
      double[] below = point.clone();
      above[k] += h;
      below[k] -= h;
      double rise =
          likelihood.at(above, substeps).logLikelihood
              - likelihood.at(below, substeps).logLikelihood;
      // The difference is off by h² times a third derivative, and by 1e-13/h from rounding.
      assertEquals(rise / (2 * h), score.gradient[k], 1e-5);
    }
  }
}
