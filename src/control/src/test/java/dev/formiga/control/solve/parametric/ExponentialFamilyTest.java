package dev.formiga.control.solve.parametric;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static dev.formiga.control.solve.parametric.PerStateFamiliesTest.LEDGE;
import static org.junit.jupiter.api.Assertions.*;

import dev.formiga.control.Chains;
import dev.formiga.control.Design;
import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.ExponentialLaw;
import dev.formiga.runtime.law.FiniteSampler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ExponentialFamilyTest {
  private static final String FEW =
      "{family: exponential, features: [action, action*state, action^2]}";

  /** A feature for every state and action, which is more than the free law needs. */
  private static String complete(int states, int actions) {
    StringJoiner features = new StringJoiner(", ", "{family: exponential, features: [", "]}");
    for (int i = 0; i < states * actions; i++)
      features.add("(state == " + i / actions + ")*(action == " + i % actions + ")");
    return features.toString();
  }

  /** The law of {@link #FEW}, with one parameter moved. */
  private static Paths.Policy moved(Paths paths, ExponentialLaw law, int parameter, double by) {
    return (t, x) -> {
      double[] theta = new double[3];
      Arrays.setAll(theta, k -> law.theta(t, k) + (3 * t + k == parameter ? by : 0));
      double[] weights = new double[Paths.ACTIONS];
      Arrays.setAll(
          weights,
          u -> paths.idealAction(u) * Math.exp(theta[0] * u + theta[1] * u * x + theta[2] * u * u));
      return Chains.normalized(weights);
    };
  }

  private static void assertLocalMinimum(
      Paths paths, Design design, ToDoubleFunction<Paths.Policy> cost) {
    ExponentialLaw law = (ExponentialLaw) design.controller().law();
    assertEquals(cost.applyAsDouble(Paths.of(law.sampler(), law.steps())), design.cost(), 1e-10);
    for (int parameter = 0; parameter < 3 * law.steps(); parameter++) {
      for (double by : new double[] {-0.01, 0.01}) {
        assertTrue(cost.applyAsDouble(moved(paths, law, parameter, by)) > design.cost() - 1e-6);
      }
    }
  }

  @Property(tries = 15, seed = "1")
  void noParameterLowersTheCostOfAllPaths(@ForAll long seed) {
    Paths paths = new Paths(seed);
    assertLocalMinimum(paths, design(paths.yaml("3", FEW)), policy -> paths.cost(policy, 3));
  }

  @Property(tries = 15, seed = "2")
  void noParameterLowersTheLongRunCost(@ForAll long seed) {
    Paths paths = new Paths(seed);
    assertLocalMinimum(paths, design(paths.yaml("infinite", FEW)), paths::rate);
  }

  @Property(tries = 15, seed = "3")
  void completeFeaturesGiveTheFreeCost(@ForAll long seed, @ForAll boolean endless) {
    Paths paths = new Paths(seed);
    String horizon = endless ? "infinite" : "6";
    assertEquals(
        design(paths.yaml(horizon, "free")).cost(),
        design(paths.yaml(horizon, complete(Paths.STATES, Paths.ACTIONS))).cost(),
        1e-6);
  }

  /** The law is rebuilt from its weights and the features' formulas, and put on all the paths. */
  @Test
  void featuresMayNameTheStepAndSignals() throws IOException {
    Paths paths = new Paths(4);
    double[] target = {2, 0, 1};
    String features =
        "{family: exponential, features: [action*abs(state - target), (action == t)*state]}";
    Design design = design(paths.yaml("3", features) + "signals: {target: 'mod(t + 2, 3)'}");
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    design.controller().write(file);
    ExponentialLaw law = (ExponentialLaw) Controller.load("law", file.toByteArray()).law();
    assertEquals(paths.cost(Paths.of(law.sampler(), 3), 3), design.cost(), 1e-10);
    for (int move = -1; move < 12; move++) {
      int chosen = move;
      Paths.Policy moved =
          (t, x) -> {
            double[] theta = {law.theta(t, 0), law.theta(t, 1)};
            if (chosen >= 0 && chosen / 4 == t)
              theta[chosen / 2 % 2] += chosen % 2 == 0 ? 0.01 : -0.01;
            double[] weights = new double[Paths.ACTIONS];
            Arrays.setAll(
                weights,
                u ->
                    paths.idealAction(u)
                        * Math.exp(
                            theta[0] * u * Math.abs(x - target[t]) + (u == t ? theta[1] * x : 0)));
            return Chains.normalized(weights);
          };
      if (move < 0) assertEquals(design.cost(), paths.cost(moved, 3), 1e-10);
      else assertTrue(paths.cost(moved, 3) > design.cost() - 1e-6);
    }
  }

  @Test
  void unsafeActionsGetExactlyZeroWhateverTheFeatures() {
    for (String horizon : new String[] {"4", "infinite", "4\nthen: repeat"}) {
      Design design =
          design(
              LEDGE + "controller: {family: exponential, features: [action]}\nhorizon: " + horizon);
      FiniteSampler sampler = ((ExponentialLaw) design.controller().law()).sampler();
      double[] law = new double[2];
      assertTrue(sampler.probabilities(0, new double[] {1}, law));
      assertArrayEquals(new double[] {1, 0}, law);
      assertFalse(sampler.probabilities(0, new double[] {2}, law));
      assertEquals(design(LEDGE + "horizon: " + horizon).cost(), design.cost(), 1e-6);
    }
    assertRefused(
        LEDGE.replace("[1, 0, 0]\n", "uniform\n")
            + "controller: {family: exponential, features: [action]}\nhorizon: 2",
        "initial state \"fallen\"");
  }

  /** States 0 and 1 swap at every step, and so do 2 and 3, which are less wanted. */
  @Test
  void periodicAndDisconnectedChainsHaveALongRun() {
    String yaml =
        """
        plant:
          type: markov
          states: 4
          actions: [a, b]
          transitions:
            a: &swap [[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]
            b: *swap
        ideal: {state: [0.4, 0.3, 0.2, 0.1]}
        initial: [0.75, 0, 0.25, 0]
        horizon: infinite
        controller: {family: exponential, features: [action]}
        """;
    assertEquals(
        -(0.75 * Math.log(0.4 * 0.3) + 0.25 * Math.log(0.2 * 0.1)) / 2, design(yaml).cost(), 1e-7);
  }

  /** Along a long corridor the walk mixes too slowly for GMRES. */
  @Test
  void aSlowChainHasALongRun() {
    String yaml =
        """
        plant:
          type: equations
          state: {x: {range: [0, 1500], points: 1501}}
          action: {u: {values: [-1, 0, 1]}}
          next: {x: {mean: x + u, std: 0}}
        ideal: {state: {cost: ((x - 1000)/300)^2}}
        horizon: infinite
        """;
    double free = design(yaml).cost();
    double restricted =
        design(yaml + "controller: {family: exponential, features: [u, u*x, u^2]}").cost();
    assertTrue(
        restricted > free - 1e-9 && restricted < free + 1e-5, restricted + " against " + free);
  }

  /** Every row reaches all 2,048 states, so the closed loop is never stored. */
  @Test
  void aDenseChainHasALongRun() {
    StringJoiner rules = new StringJoiner(", ", "{g0: U, ", "}");
    for (int i = 1; i <= 10; i++) rules.add("g" + i + ": g" + (i - 1));
    String yaml =
        "plant: {type: boolean, inputs: [U], flip: 0.1, rules: "
            + rules
            + "}\nideal: {state: {cost: 2*g0 + g3}}\nhorizon: infinite\n";
    assertEquals(
        design(yaml).cost(),
        design(yaml + "controller: {family: exponential, features: [U, U*g0]}").cost(),
        1e-6);
  }

  @Test
  void runningOutOfPassesIsAnError() {
    Scenario scenario = Scenario.parse(new Paths(1).yaml("5", FEW));
    FeatureSolver solver =
        new FeatureSolver(new FiniteMdp(scenario), (Family.Featured) scenario.family(), 3);
    assertThrows(NotConvergedException.class, () -> solver.solve(Progress.NONE));
  }

  @Test
  void badFeaturesAreRefusedByName() {
    String start = LEDGE + "horizon: 2\ncontroller: {family: exponential, features: ";
    assertRefused(start + "[state]}", "names no action variable");
    assertRefused(
        start.replace("horizon: 2", "horizon: infinite") + "[action*t]}",
        "a feature that depends on t");
    assertRefused(start + "[action/(t - 1)]}", "at path wait at step 1");
    assertRefused(start + "[action*stat]}", "unknown name \"stat\"");
    assertRefused(start + "[action/state]}", "is NaN at path wait");
    assertRefused(start + "[" + "action, ".repeat(256) + "action]}", "past the limit of 256");
  }
}
