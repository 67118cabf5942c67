package dev.formiga.control.solve.affine;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filter.ReadingOutcome;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.filter.OutlierGate;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.space.Axis;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AffineRandomTest {
  /** Once in 10,000 steps a gust adds 3 to the speed, which is 100 stds of that gust. */
  private static final String CART =
      """
      plant:
        type: equations
        state: {x: {range: [-5, 5]}, v: {range: [-5, 5]}}
        action: {u: {range: [-3, 3]}}
        random: {gust: {values: [0, 3], weights: [9999, 1]}}
        next: {x: x + 0.1*v, v: {mean: 0.95*v + 0.1*u + gust, std: 0.001}}
      initial: {normal: {x: {mean: 0, std: 0.001}, v: {mean: 0, std: 0.001}}}
      ideal: {action: {normal: {u: {mean: 0, std: 0.01}}}}
      cost: 10000*x^2
      controller: {family: affine}
      """;

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  /** The mean, and then the covariance by rows, of the plant in the next test. */
  private static double[] enumerated(double x, double y, double u) {
    double[] sums = new double[6];
    double[] weights = {1, x * x, Math.exp(u)};
    for (int g = 0; g < 3; g++) {
      for (int h = 0; h < 2; h++) {
        double p = weights[g] / (1 + x * x + Math.exp(u)) * (h == 0 ? 2 : 2 + y) / (4 + y);
        double[] f = {x * Math.exp(-0.1 * g) + h * u, Math.sin(y + g) * (1 + h)};
        for (int v = 0; v < 2; v++) {
          sums[v] += p * f[v];
          for (int w = 0; w < 2; w++) sums[2 + 2 * v + w] += p * f[v] * f[w];
        }
        sums[5] += p * 0.01 * h;
      }
    }
    for (int k = 0; k < 4; k++) sums[2 + k] -= sums[k / 2] * sums[k % 2];
    return sums;
  }

  @Test
  void momentsAndSlopesAreThoseOfTheEnumeratedOutcomes() {
    Plant plant =
        EquationsPlant.builder()
            .state(Axis.continuous("x", -2, 2, false), "x*exp(-0.1*g) + h*u", "0")
            .state(Axis.continuous("y", -2, 2, false), "sin(y + g)*(1 + h)", "0.1*h")
            .action(Axis.continuous("u", -1, 1, false))
            .random(Axis.values("g", 0, 1, 2), "1", "x^2", "exp(u)")
            .random(Axis.values("h", 0, 1), "2", "2 + y")
            .buildWithoutGrid();
    DifferentiableStep step = new DifferentiableStep(plant.stepEquations().orElseThrow()).copy();
    Random random = new Random(1);
    for (int trial = 0; trial < 20; trial++) {
      double[] at = random.doubles(4, -1, 1).toArray();
      double[] expected = enumerated(at[0], at[1], at[2]);
      double[] mean = new double[2];
      double[] jacobian = new double[6];
      step.linearize(at, 1, mean, jacobian);
      assertArrayEquals(new double[] {expected[0], expected[1]}, mean, 1e-12);
      double[] covariance = step.noise(at, 1).covariance().data;
      for (int k = 0; k < 4; k++) assertEquals(expected[2 + k], covariance[k], 1e-12);
      for (int j = 0; j < 3; j++) {
        double[] up = at.clone();
        double[] down = at.clone();
        up[j] += 1e-5;
        down[j] -= 1e-5;
        double[] above = enumerated(up[0], up[1], up[2]);
        double[] below = enumerated(down[0], down[1], down[2]);
        for (int v = 0; v < 2; v++)
          assertEquals((above[v] - below[v]) / 2e-5, jacobian[3 * v + j], 1e-8);
      }
    }
  }

  @Test
  void outcomesOnBothSidesOfASeamAverageTheShortWayRound() {
    Plant plant =
        EquationsPlant.builder()
            .state(Axis.continuous("a", 0, 360, true), "a + turn", "0")
            .random(Axis.values("turn", -10, 30))
            .buildWithoutGrid();
    DifferentiableStep step = new DifferentiableStep(plant.stepEquations().orElseThrow());
    double[] next = new double[1];
    step.mean(new double[] {355, 0}, 1, next);
    assertEquals(5, next[0], 1e-12);
    assertEquals(400, step.noise(new double[] {355, 0}, 1).covariance().get(0), 1e-9);
  }

  /** The gust has the mean 0 and the variance 4, and moves the variables by 0.1 and −0.2 of it. */
  @Property(tries = 8, seed = "1")
  void anAddedGustCostsWhatNormalNoiseOfItsCovarianceDoes(
      @ForAll long seed, @ForAll boolean endless) {
    Object[] entries = new Random(seed).doubles(6, -0.8, 0.8).boxed().toArray();
    String rest = "cost: (x + y - 1)^2 + y^2\nhorizon: " + (endless ? "infinite\n" : "7\n");
    Design linear =
        design(
            rest
                + """
                plant: {type: linear, states: [x, y], A: [[%s, %s], [%s, %s]], B: [[%s], [%s]], noise: [[0.05, -0.08], [-0.08, 0.16]]}
                initial: {mean: [1, -2], covariance: [[0.09, 0], [0, 0.01]]}
                ideal: {action: {covariance: [[4]]}}
                """
                    .formatted(entries));
    Design affine =
        design(
            rest
                + """
                plant:
                  type: equations
                  state: {x: {range: [-9, 9]}, y: {range: [-9, 9]}}
                  action: {u: {range: [-99, 99]}}
                  random: {gust: {values: [-1, 4], weights: [4, 1]}}
                  next:
                    x: {mean: %1$s*x + %2$s*y + %5$s*u + 0.1*gust, std: 0.1}
                    y: %3$s*x + %4$s*y + %6$s*u - 0.2*gust
                initial: {normal: {x: {mean: 1, std: 0.3}, y: {mean: -2, std: 0.1}}}
                ideal: {action: {normal: {u: {mean: 0, std: 2}}}}
                controller: {family: affine}
                """
                    .formatted(entries));
    assertEquals(linear.cost(), affine.cost(), 1e-9);
    assertEquals(
        ((GaussianLaw) linear.controller().law()).block(0).get(0),
        ((GaussianLaw) affine.controller().law()).block(0).get(0),
        1e-9);
  }

  /** The cart is moved here by its own equations, with a gust at each step in turn. */
  @ParameterizedTest
  @ValueSource(strings = {"infinite", "30", "30\nthen: hold", "30\nthen: repeat"})
  void oneRareGustDoesNotTakeThePlantFarFromThePath(String horizon) {
    Design design = design(CART + "horizon: " + horizon);
    GaussianLaw law = (GaussianLaw) design.controller().law();
    double[] action = new double[1];
    for (int gust = 0; gust < 32; gust++) {
      double[] state = {0, 0};
      for (int t = 0; t < (horizon.equals("30") ? 30 : 90); t++) {
        int step = design.controller().schedule().lawStep(t);
        assertFalse(law.isFarFromPath(step, state), "gust " + gust + ", step " + t);
        assertTrue(law.sampler().mean(step, state, action));
        state[0] += 0.1 * state[1];
        state[1] = 0.95 * state[1] + 0.1 * Math.max(-3, Math.min(3, action[0]));
        if (t == gust) state[1] += 3;
      }
    }
    assertTrue(law.isFarFromPath(law.steps() - 1, new double[] {0, 8}));
  }

  @Test
  void aLimitThatOneOutcomePassesIsNoted() {
    String yaml = CART.replace("affine", "affine, max_deviation: {v: 2}") + "horizon: 9";
    assertTrue(
        design(yaml).solution().notes().toString().contains("take v further than 2 from the path"));
  }

  @ParameterizedTest
  @CsvSource({
    "'1, -1', 9, 'weights are [1, -1] at step 0'",
    "'t < 4, 0', 9, 'weights are [0, 0] at step 4'",
    "'1, t', infinite, horizon"
  })
  void wrongWeightsAreRefused(String weights, String horizon, String cause) {
    String yaml = CART.replace("9999, 1", weights) + "horizon: " + horizon;
    String message = assertThrows(InputException.class, () -> design(yaml)).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void theFilterFollowsARareGustAndSetsAWildReadingAside() {
    Scenario scenario = Scenario.parse(CART + "horizon: 40\nsensor: {y: {mean: x, std: 0.001}}");
    Filter filter = Filters.of(scenario, FilterOptions.DEFAULT.withGate(OutlierGate.LIVE));
    assertEquals("extended", filter.method());
    double x = 0;
    double v = 0;
    for (int t = 0; t < 30; t++) {
      ReadingOutcome outcome = filter.next(Input.known(0), t == 20 ? x + 3 : x);
      assertEquals(t == 20 ? ReadingOutcome.SET_ASIDE : ReadingOutcome.USED, outcome);
      // The position shows a gust one step after the speed has felt it.
      if (t != 11) assertEquals(v, filter.mean(1), 0.03);
      x += 0.1 * v;
      v = 0.95 * v + (t == 10 ? 3 : 0);
    }
  }
}
