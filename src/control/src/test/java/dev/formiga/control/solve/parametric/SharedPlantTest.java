package dev.formiga.control.solve.parametric;

import static dev.formiga.control.Chains.normalized;
import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.ExponentialLaw;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.TableLaw;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Restricted laws for three agents that share a tank, against a sum over all their joint draws. */
class SharedPlantTest {
  private static final int STATES = 5;
  private static final double EFFORT = 0.5;

  /**
   * The tank keeps 0.4 of its level at each step, so after this many it has forgotten its start.
   */
  private static final int LONG_RUN = 60;

  private static String tank(int actions, String horizon, String controller) {
    return """
        plant:
          type: equations
          state: {x: {range: [0, 4], points: 5}}
          action: {u: {range: [0, 1], points: %d}}
          next: {x: {mean: 0.4*x + 2*u, std: 0.6}}
        swarm: {agents: 3, coupling: shared}
        cost: 2*(x - 2.5)^2 + u^2
        effort: 0.5
        horizon: %s
        controller: %s
        """
        .formatted(actions, horizon, controller);
  }

  /** Moves a distribution of states one step on, and returns that step's cost. */
  private static double advance(Scenario scenario, Paths.Policy policy, int t, double[] marginal) {
    double[] next = new double[STATES];
    double cost = 0;
    Row row = new Row();
    for (int x = 0; x < STATES; x++) {
      double[] law = policy.at(t, x);
      int n = law.length;
      for (double p : law) cost += p > 0 ? marginal[x] * EFFORT * p * Math.log(p * n) : 0;
      for (int draws = 0; draws < n * n * n; draws++) {
        int a = draws % n;
        int b = draws / n % n;
        int c = draws / n / n;
        double probability = marginal[x] * law[a] * law[b] * law[c];
        double mean = (a + b + c) / (3.0 * (n - 1));
        cost += probability * (2 * (x - 2.5) * (x - 2.5) + mean * mean);
        row.clear();
        scenario.plant().discretization().orElseThrow().row(t, x, new double[] {mean}, row);
        for (int i = 0; i < row.size(); i++) next[row.index(i)] += probability * row.value(i);
      }
    }
    System.arraycopy(next, 0, marginal, 0, STATES);
    return cost;
  }

  private static double cost(Scenario scenario, Law law) {
    FiniteSampler sampler = Families.onGrid(law).finite().orElseThrow().sampler();
    Paths.Policy policy =
        (t, x) -> {
          double[] probabilities = new double[law.actions().size()];
          assertTrue(sampler.probabilities(t % law.steps(), new double[] {x}, probabilities));
          return probabilities;
        };
    double[] marginal = Vectors.filled(STATES, 1.0 / STATES);
    boolean endless = scenario.schedule().isEndless();
    double cost = 0;
    for (int t = 0; t < (endless ? LONG_RUN : law.steps()); t++)
      cost = (endless ? 0 : cost) + advance(scenario, policy, t, marginal);
    return cost;
  }

  @ParameterizedTest
  @CsvSource({"2, 3", "3, 3", "2, infinite", "3, infinite"})
  void noWeightOfAnExponentialLawLowersItsCost(int actions, String horizon) {
    String yaml = tank(actions, horizon, "{family: exponential, features: [u, u*x]}");
    Scenario scenario = Scenario.parse(yaml);
    Design design = design(yaml);
    ExponentialLaw law = (ExponentialLaw) design.controller().law();
    assertEquals(cost(scenario, law), design.cost(), 1e-8);
    BaseMeasure.Builder uniform = new BaseMeasure.Builder(law.steps());
    for (int t = 0; t < law.steps(); t++) uniform.set(t, new double[actions][STATES]);
    for (int move = 0; move < 4 * law.steps(); move++) {
      double[][] thetas = new double[law.steps()][];
      Arrays.setAll(thetas, t -> new double[] {law.theta(t, 0), law.theta(t, 1)});
      thetas[move / 4][move / 2 % 2] += move % 2 == 0 ? 0.01 : -0.01;
      Law moved =
          new ExponentialLaw(
              law.states(),
              law.actions(),
              List.of("u", "u*x"),
              FeatureSignals.NONE,
              List.of(thetas),
              uniform.build());
      assertTrue(cost(scenario, moved) > design.cost() - 1e-6);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"3", "infinite"})
  void noParameterOfAGaussianLawLowersItsCost(String horizon) {
    String yaml = tank(4, horizon, "{family: gaussian, features: [x]}");
    Scenario scenario = Scenario.parse(yaml);
    Design design = design(yaml);
    GaussianLaw law = (GaussianLaw) design.controller().law();
    assertEquals(cost(scenario, law), design.cost(), 1e-8);
    int[] steps = IntStream.range(0, law.steps()).toArray();
    for (int move = 0; move < 6 * law.steps(); move++) {
      double[][] blocks = new double[law.steps()][];
      Arrays.setAll(
          blocks, t -> new double[] {law.gain(t, 0, 0), law.offset(t, 0), law.factor(t, 0, 0)});
      blocks[move / 6][move / 2 % 3] += move % 2 == 0 ? 0.005 : -0.005;
      Law moved =
          new GaussianLaw(law.states(), law.actions(), List.of("x"), steps, List.of(blocks));
      assertTrue(cost(scenario, moved) > design.cost() - 1e-6);
    }
  }

  /** Either family holds just the laws that give each of the three actions at least 0.1. */
  @Test
  void boundsAndAMixtureOfTheSameLawsAgree() {
    String yaml = tank(3, "3", "{family: categorical, min: 0.1}");
    Design bounded = design(yaml);
    TableLaw law = (TableLaw) bounded.controller().law();
    assertEquals(cost(Scenario.parse(yaml), law), bounded.cost(), 1e-7);
    assertEquals(
        0.1, Arrays.stream(law.table(0)).flatMapToDouble(Arrays::stream).min().orElseThrow(), 1e-8);
    String mixture = "{family: mixture, components: [[8, 1, 1], [1, 8, 1], [1, 1, 8]]}";
    assertEquals(bounded.cost(), design(tank(3, "3", mixture)).cost(), 1e-6);
    assertEquals(
        design(tank(3, "3", "free")).cost(),
        design(tank(3, "3", "{family: categorical, max: 1}")).cost(),
        1e-8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{family: exponential, features: [u, u*x]}",
        "{family: categorical, max: [1, 0.5, 1]}"
      })
  void whereAMeanIsForbiddenAllAgentsTakeOneAllowedAction(String controller) {
    Law law = design(tank(3, "2", controller) + "forbid: x > 3 and u > 0.2").controller().law();
    FiniteSampler sampler = law.finite().orElseThrow().sampler();
    double[] probabilities = new double[3];
    assertTrue(sampler.probabilities(0, new double[] {4}, probabilities));
    assertArrayEquals(new double[] {1, 0, 0}, probabilities);
    assertTrue(sampler.probabilities(0, new double[] {3}, probabilities));
    assertTrue(probabilities[2] > 0);
  }

  @Test
  void theNominalStartIsUnchangedByAStepOfTheIdealAction() {
    Scenario scenario =
        Scenario.parse(tank(3, "2", "free") + "initial: nominal\nideal: {action: [5, 1, 2]}");
    double[] initial = new FiniteMdp(scenario).initial();
    double[] next = initial.clone();
    advance(scenario, (t, x) -> normalized(new double[] {5, 1, 2}), 0, next);
    assertEquals(1, Vectors.sum(initial), 1e-12);
    assertArrayEquals(initial, next, 1e-12);
  }
}
