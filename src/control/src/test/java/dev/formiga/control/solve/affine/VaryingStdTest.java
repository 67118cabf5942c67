package dev.formiga.control.solve.affine;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ideals whose std names the state, the step before or the action, with no grid. */
class VaryingStdTest {
  private static final String AFFINE = "controller: {family: affine}\n";

  /** The nodes and the weights of the five-point Gauss-Hermite rule for a standard normal. */
  private static final double[] NODES = {
    -2.856970013873, -1.355626179974, 0, 1.355626179974, 2.856970013873
  };

  private static final double[] WEIGHTS = {
    0.011257411328, 0.222075922006, 0.533333333332, 0.222075922006, 0.011257411328
  };

  private static String scenario(String horizon, String actionStd, String stateStd, String cost) {
    return """
        horizon: %s
        plant:
          type: equations
          state: {x: {range: [0.5, 4.5], points: 201}}
          action: {u: {range: [-3, 3], points: 61}}
          next: {x: {mean: 0.9*x + 0.2 + 0.3*u, std: 0.1}}
        initial: {normal: {x: {mean: 2, std: 0.1}}}
        ideal:
          action: {normal: {u: {mean: 0, std: "%s"}}}
          state: %s
        cost: %s
        """
        .formatted(
            horizon,
            actionStd,
            stateStd.isEmpty() ? "plant" : "{normal: {x: {mean: 2.5, std: " + stateStd + "}}}",
            cost);
  }

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  private static GaussianLaw law(Design design) {
    return (GaussianLaw) design.controller().law();
  }

  /** By step: the mean action at x = 2.3, the gain, and the std of the draw. */
  private static double[][] parameters(GaussianLaw law) {
    double[][] steps = new double[law.steps()][];
    for (int t = 0; t < steps.length; t++) {
      double gain = law.gain(t, 0, 0);
      steps[t] = new double[] {law.offset(t, 0) + 2.3 * gain, gain, law.factor(t, 0, 0)};
    }
    return steps;
  }

  /**
   * The expected cost of such steps, if the ideal stds are 0.3 + c₀·x for the action and 0.3 + c₁·x
   * + c₂·u for the next state. The state stays normal, so a quadrature gives it.
   */
  private static double expectedCost(double[][] steps, double[] c, int agents) {
    double mean = 2;
    double variance = 0.01;
    double sum = 0;
    for (double[] step : steps) {
      double felt = step[2] / Math.sqrt(agents);
      for (int i = 0; i < NODES.length; i++) {
        double x = mean + Math.sqrt(variance) * NODES[i];
        double action = step[0] + step[1] * (x - 2.3);
        sum += WEIGHTS[i] * divergence(action, step[2], 0.3 + c[0] * x);
        for (int j = 0; j < NODES.length; j++) {
          double u = action + felt * NODES[j];
          double gap = 0.9 * x + 0.2 + 0.3 * u - 2.5;
          sum += WEIGHTS[i] * WEIGHTS[j] * divergence(gap, 0.1, 0.3 + c[1] * x + c[2] * u);
        }
      }
      mean = 0.9 * mean + 0.2 + 0.3 * (step[0] + step[1] * (mean - 2.3));
      variance = Math.pow(0.9 + 0.3 * step[1], 2) * variance + 0.09 * felt * felt + 0.01;
    }
    return sum;
  }

  private static double divergence(double gap, double std, double idealStd) {
    return Math.log(idealStd / std) + (std * std + gap * gap) / (2 * idealStd * idealStd) - 0.5;
  }

  /**
   * The design leaves out terms of the third order in the share by which a std changes over the
   * spread. That share is about 0.05 here, so a step's error is of the order of 10⁻⁴.
   */
  @ParameterizedTest
  @ValueSource(strings = {"", "swarm: {agents: 9, coupling: shared}", "objective"})
  void noChangeOfOneParameterLowersTheExactCost(String rest) {
    String text =
        rest.equals("objective")
            ? "swarm: {agents: 1000}\nobjective: [{type: limit, output: x, max: 9}]"
            : rest;
    checkOptimal(new double[] {0.15, 0.1, 0.03}, text, rest.contains("shared") ? 9 : 1);
  }

  @Property(tries = 6, seed = "1")
  void theLawIsTheBestAffineOneForAnySlopes(@ForAll long seed) {
    double[] c = new Random(seed).doubles(3, 0, 0.15).toArray();
    checkOptimal(new double[] {c[0], c[1], (c[2] - 0.075) / 3}, "", 1);
  }

  private static void checkOptimal(double[] c, String rest, int agents) {
    String stateStd = "0.3 + %s*prev_x + %s*u".formatted(c[1], c[2]);
    Design design =
        design(
            scenario("6", "0.3 + " + c[0] + "*x", stateStd, "0").replace("[-3, 3]", "[-9, 9]")
                + AFFINE
                + rest);
    double[][] steps = parameters(law(design));
    double cost = expectedCost(steps, c, agents);
    assertEquals(cost, design.cost(), 6 * 2e-4);
    double h = 1e-3;
    for (double[] step : steps) {
      for (int k = 0; k < step.length; k++) {
        step[k] += h;
        double above = expectedCost(steps, c, agents);
        step[k] -= 2 * h;
        double below = expectedCost(steps, c, agents);
        step[k] += h;
        // Newton's step in this parameter would gain slope²/(2·curvature).
        double gain = Math.pow(above - below, 2) / (8 * (above + below - 2 * cost));
        assertEquals(0, gain, 1e-4);
      }
    }
  }

  /** The grid's law is free to follow the std from state to state, so it costs a little less. */
  @ParameterizedTest
  @CsvSource({
    "8, 0.3 + 0.1*x, '', 2*(x - 2.5)^2",
    "8, 0.5, 0.1 + 0.1*prev_x, 0",
    "infinite, 0.3 + 0.1*x, 0.1 + 0.1*prev_x, 0"
  })
  void aFineGridAgrees(String horizon, String actionStd, String stateStd, String cost) {
    String yaml = scenario(horizon, actionStd, stateStd, cost);
    Design grid = design(yaml);
    Design affine = design(yaml + AFFINE);
    assertEquals(grid.cost(), affine.cost(), 0.01 * grid.cost());
    int t = law(affine).steps() / 2;
    double x = Math.round(50 * law(affine).path().orElseThrow().state(t, 0)) / 50.0;
    Law table = grid.controller().law();
    assertEquals(meanAction(table, t, x), meanAction(law(affine), t, x), 0.01);
    double slope = (meanAction(table, t, x + 0.2) - meanAction(table, t, x - 0.2)) / 0.4;
    assertEquals(slope, law(affine).gain(t, 0, 0), 0.03 * Math.abs(slope));
  }

  private static double meanAction(Law law, int t, double x) {
    return Objects.requireNonNull(law.meanAction(t, new double[] {x}))[0];
  }

  @ParameterizedTest
  @ValueSource(strings = {"8", "infinite"})
  void aCoefficientOfZeroChangesNothing(String horizon) {
    Design fixed = design(scenario(horizon, "0.5", "0.3", "sin(x)") + AFFINE);
    Design named =
        design(scenario(horizon, "0.5 + 0*x", "0.3 + 0*prev_x + 0*u", "sin(x)") + AFFINE);
    assertEquals(fixed.cost(), named.cost(), 1e-5);
    for (int t = 0; t < law(fixed).steps(); t++)
      assertArrayEquals(parameters(law(fixed))[t], parameters(law(named))[t], 1e-4);
  }

  /** With nothing else to pay for, following the ideal costs nothing wherever the plant is. */
  @Test
  void aNarrowerIdealDoesNotAttractThePath() {
    Design design =
        design(
            scenario("20", "0.1*x", "", "0").replace("0.3*u, std: 0.1", "0.3*u, std: 0.001")
                + AFFINE);
    assertEquals(2, law(design).path().orElseThrow().state(10, 0), 0.01);
    assertEquals(0.2, law(design).factor(10, 0, 0), 0.002);
  }

  /** The ideal is the plant's own move with four times its std, so every move costs the same. */
  @Test
  void norDoesOneThatNarrowsWithThePlantsNoise() {
    String yaml =
        scenario("10", "0.4", "0.1*prev_x", "(x - 2)^2/2")
            .replace("mean: 2.5", "mean: 0.9*prev_x + 0.2 + 0.3*u")
            .replace("0.3*u, std: 0.1}", "0.3*u, std: 0.025*x}");
    Design named = design(yaml + AFFINE);
    Design without = design(yaml.replaceAll("state: .normal.*", "state: plant") + AFFINE);
    assertEquals(2, law(named).path().orElseThrow().state(5, 0), 1e-3);
    assertEquals(without.cost() + 10 * divergence(0, 1, 4), named.cost(), 0.02);
  }

  /**
   * Both wells cost the same with no noise. Where the ideal is narrow, the draws disturb the plant
   * less, so that well is the cheaper on either side.
   */
  @ParameterizedTest
  @CsvSource({"20, 1", "20, -1", "infinite, 1", "infinite, -1"})
  void minimaAreComparedByTheirExpectedCosts(String horizon, int side) {
    String yaml =
        scenario(horizon, "0.5 - 0.3*tanh(%d*(x - 2))".formatted(side), "", "3*((x - 2)^2 - 1)^2")
            .replace("0.9*x + 0.2", "x");
    GaussianLaw law = law(design(yaml + AFFINE));
    assertEquals(2 + side, law.path().orElseThrow().state(law.steps() / 2, 0), 0.1);
  }

  @Test
  void aNominalSafeActionDrawsWithTheStdAtTheState(@TempDir Path folder) throws IOException {
    String yaml = scenario("8", "0.1*x*(1 + t/4)", "0.3", "0") + AFFINE + "safe_action: nominal";
    design(yaml).controller().save(folder.resolve("law.fpc"));
    Decider decider = new Decider(Controller.load(folder.resolve("law.fpc")));
    double[] action = new double[1];
    for (double x : new double[] {0.7, 4, -1}) {
      assertTrue(decider.fallBack(4, new double[] {x}, new Random(3), action));
      // Beyond the range the std is negative, and the agent takes the mean.
      assertEquals(Math.max(0, 0.2 * x) * new Random(3).nextGaussian(), action[0], 1e-12);
    }
  }

  /** With u = 0.2·x·e, a step keeps the mean 2 and P = 0.81·P + 0.09·0.04·(4 + P) + 0.01. */
  @Test
  void aNominalStartAllowsForIt() {
    Scenario scenario =
        Scenario.parse(
            scenario("8", "0.2*x", "", "0").replaceAll("initial: .*", "initial: nominal") + AFFINE);
    MultivariateNormal start =
        scenario
            .plant()
            .normalStart(scenario.ideals(), new TruePlant(scenario).conditions())
            .orElseThrow();
    // Its 1,024 points have exact second moments, so only the small terms in x·e are sampled.
    assertEquals(2, start.mean().get(0), 0.01);
    assertEquals(0.0244 / (0.19 - 0.0036), start.covariance().get(0, 0), 1e-3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          8 | x - 3 | 0.3 | '' | u.std is -1 at x=2, where the path begins
          8 | 0.5 | prev_x - 3 | '' | x.std is -1 at prev_x=2, on the path from which the search begins
          infinite | 0.5 | 1 + u | '' | within three standard deviations of the path
          8 | x - 1.8 | 0.3 | '' | within three standard deviations of the path
          8 | 0.2*(x - 1) | 0.3 | safe_action: nominal | where a nominal safe action may have to draw
          8 | 0.1 + 40*(x - 2)^2 | 0.3 | '' | u.std goes from 0.1 to 0.5 within one standard deviation
          8 | 0.5 | 0.1*x | '' | cannot name x
          """)
  void aStdThatIsNotAboveZeroOrIsTooSteepIsRefused(
      String horizon, String actionStd, String stateStd, String rest, String cause) {
    String yaml = scenario(horizon, actionStd, stateStd, "0") + AFFINE + rest;
    String message =
        Objects.requireNonNull(assertThrows(InputException.class, () -> design(yaml)).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
