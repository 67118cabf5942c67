package dev.formiga.control.solve.linear;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.space.RealSpace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Linear plants whose matrices and ideals change with the step. */
class TimeVaryingTest {
  private static final String LINEAR =
      """
      signals: {drag: 1.1 - t/20, goal: sin(t)}
      plant: {type: linear, states: [x, v], actions: [u], A: [[1, 0.2], [0, drag]], B: [[0.02], [0.2 + t/50]], noise: [[0.01*(1 + t), 0], [0, 0.04]]}
      initial: {mean: [1, -2], covariance: [[0.09, 0], [0, 0.01]]}
      ideal:
        state: {mean: [goal, 0], covariance: [[t/9, 0], [0, 4]]}
        action: {mean: [goal/2], covariance: 4 + t}
      effort: 0.5
      """;

  private static final String EQUATIONS =
      """
      signals: {drag: 1.1 - t/20, goal: sin(t)}
      plant:
        type: equations
        state: {x: {range: [-99, 99]}, v: {range: [-99, 99]}}
        action: {u: {range: [-99, 99]}}
        next: {x: {mean: x + 0.2*v + 0.02*u, std: 0.1*sqrt(1 + t)}, v: {mean: drag*v + (0.2 + t/50)*u, std: 0.2}}
      initial: {normal: {x: {mean: 1, std: 0.3}, v: {mean: -2, std: 0.1}}}
      ideal:
        state: {normal: {x: {mean: goal, std: sqrt(t/9)}, v: {mean: 0, std: 2}}}
        action: {normal: {u: {mean: goal/2, std: sqrt(4 + t)}}}
      effort: 0.5
      controller: {family: affine}
      """;

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  private static GaussianLaw law(Controller controller) {
    return (GaussianLaw) controller.law();
  }

  private static void assertSameStep(GaussianLaw expected, int t, GaussianLaw found, int other) {
    for (int k = 0; k < 4; k++)
      assertEquals(expected.block(t).get(k), found.block(other).get(k), 1e-7);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "horizon: 9",
        "horizon: 9\ncost: (u - v)^2/3 + t*x\nfinal_cost: v^2\nswarm: {agents: 9, coupling: shared}"
      })
  void theLawIsTheOneThatTheSameEquationsGet(String keys) {
    Design linear = design(LINEAR + keys);
    Design affine = design(EQUATIONS + keys);
    assertEquals(affine.cost(), linear.cost(), 1e-8);
    for (int t = 0; t < 9; t++)
      assertSameStep(law(affine.controller()), t, law(linear.controller()), t);
  }

  /** Every state is linear in the vector of all actions, so the best path solves one system. */
  @Property(tries = 10, seed = "1")
  void theMeanPathSolvesTheStackedLeastSquares(@ForAll long seed) {
    double[] s = new Random(seed).doubles(7, -0.9, 0.9).toArray();
    GaussianLaw law =
        law(
            design(
                    """
                    signals: {s: %s}
                    plant: {type: linear, A: [[1, s], [-s/2, 0.9]], B: [[s, 1], [1, t]], noise: [[0, 0], [0, 0]]}
                    initial: {mean: [1, -2], covariance: [[0, 0], [0, 0]]}
                    ideal:
                      state: {mean: [t, s], precision: [[1, s], [s, s^2]]}
                      action: {mean: [s, 1], covariance: [[1, s], [s, 1]]}
                    horizon: 6
                    """
                        .formatted(Arrays.toString(s)))
                .controller());
    SimpleMatrix free = new SimpleMatrix(new double[] {1, -2});
    SimpleMatrix followed = free;
    SimpleMatrix effect = new SimpleMatrix(2, 12);
    SimpleMatrix curvature = new SimpleMatrix(12, 12);
    SimpleMatrix pull = new SimpleMatrix(12, 1);
    SimpleMatrix actions = new SimpleMatrix(12, 1);
    for (int t = 0; t < 6; t++) {
      SimpleMatrix a = new SimpleMatrix(new double[][] {{1, s[t]}, {-s[t] / 2, 0.9}});
      SimpleMatrix b = new SimpleMatrix(new double[][] {{s[t], 1}, {1, t}});
      SimpleMatrix pick = SimpleMatrix.identity(12).rows(2 * t, 2 * t + 2);
      SimpleMatrix weight = new SimpleMatrix(new double[][] {{1, s[t]}, {s[t], 1}}).invert();
      curvature = curvature.plus(pick.transpose().mult(weight).mult(pick));
      pull =
          pull.plus(pick.transpose().mult(weight).mult(new SimpleMatrix(new double[] {s[t], 1})));
      free = a.mult(free);
      effect = a.mult(effect).plus(b.mult(pick));
      SimpleMatrix direction = new SimpleMatrix(new double[] {1, s[t + 1]});
      SimpleMatrix seen = effect.transpose().mult(direction);
      curvature = curvature.plus(seen.mult(seen.transpose()));
      pull =
          pull.plus(
              direction.dot(new SimpleMatrix(new double[] {t + 1, s[t + 1]}).minus(free)), seen);
      LawStep step = LawStep.of(law, t);
      SimpleMatrix action = step.gain().mult(followed).plus(step.offset());
      actions.insertIntoThis(2 * t, 0, action);
      followed = a.mult(followed).plus(b.mult(action));
    }
    assertEquals(0, curvature.solve(pull).minus(actions).elementMaxAbs(), 1e-8);
  }

  @Test
  void theHeldStepAndTheNominalLawKeepToTheLastMove() {
    Controller held = design(LINEAR + "horizon: 9\nthen: hold\nsafe_action: nominal").controller();
    String frozen =
        LINEAR
            .replace("[goal, 0]", "[sin(9), 0]")
            .replace("t/9", "1")
            .replace("4 + t", "12")
            .replaceAll("\\bt\\b", "8");
    assertSameStep(law(design(frozen + "horizon: infinite").controller()), 0, law(held), 9);
    GaussianLaw nominal = (GaussianLaw) ((SafeAction.Nominal) held.safeAction()).law();
    for (int t = 0; t <= 9; t++) {
      assertEquals(Math.sin(Math.min(t, 8)) / 2, nominal.offset(t, 0), 1e-12);
      assertEquals(4 + Math.min(t, 8), nominal.covariance(t, 0, 0), 1e-12);
    }
  }

  @Test
  void aLaterPlanReadsTheStepsOfTheRun() {
    Scenario scenario = Scenario.parse(LINEAR + "horizon: 5\nreplan: {every: 2}");
    GaussianLaw whole = law(design(LINEAR + "horizon: 9").controller());
    GaussianLaw later = law(Planner.first(scenario, 4).controller());
    for (int t = 0; t < 5; t++) assertSameStep(whole, 4 + t, later, t);
  }

  @Test
  void theStoredModelAndTheBuilderGiveTheSameLaw() {
    String yaml = LINEAR + "horizon: 9\nswarm: {agents: 1, coupling: shared}";
    Controller controller = design(yaml).controller();
    assertTrue(StoredModel.matches(controller, Scenario.parse(yaml.replace(" + ", "+"))));
    assertFalse(StoredModel.matches(controller, Scenario.parse(yaml.replace("t/50", "t/51"))));
    LinearPlant plant =
        new LinearPlant(
            new RealSpace(List.of("x", "v")),
            new RealSpace(List.of("u")),
            new String[][] {{"1", "0.2"}, {"0", "drag"}},
            new String[][] {{"0.02"}, {"0.2 + t/50"}},
            new String[][] {{"0.01*(1 + t)", "0"}, {"0", "0.04"}},
            Map.of("drag", t -> 1.1 - t / 20.0));
    Scenario built =
        Scenario.builder(plant)
            .signal("goal", Math::sin)
            .idealStatePrecision(
                new String[] {"goal", "0"}, new String[][] {{"9/t", "0"}, {"0", "0.25"}})
            .idealAction(new String[] {"goal/2"}, new String[][] {{"4 + t"}})
            .effort(0.5)
            .horizon(9)
            .build();
    for (Scenario same : List.of(StoredModel.read(controller).orElseThrow(), built)) {
      GaussianLaw found = law(Synthesizer.synthesize(same).controller());
      for (int t = 0; t < 9; t++) assertSameStep(law(controller), t, found, t);
    }
  }

  /** States and readings are linear in one standard normal vector, and are conditioned at once. */
  @Test
  void bothFiltersAgreeWithTheJointNormal() {
    Scenario scenario = Scenario.parse(LINEAR + "sensor: {C: [[1, 0]], noise: 0.25}");
    Filter kalman = Filters.of(scenario);
    Filter particles = Filters.of(scenario, FilterOptions.DEFAULT.withParticles(40_000));
    double[] readings = {1.1, 0.4, 0.3, -0.4, -0.5, -1.2};
    SimpleMatrix mean = new SimpleMatrix(new double[] {1, -2});
    SimpleMatrix state = new SimpleMatrix(2, 18).combine(0, 0, SimpleMatrix.diag(0.3, 0.1));
    SimpleMatrix seen = new SimpleMatrix(6, 18);
    SimpleMatrix errors = new SimpleMatrix(6, 1);
    for (int t = 0; t < 6; t++) {
      if (t > 0) {
        SimpleMatrix a = new SimpleMatrix(new double[][] {{1, 0.2}, {0, 1.1 - (t - 1) / 20.0}});
        mean = a.mult(mean).plus(new SimpleMatrix(new double[] {0.02, 0.2 + (t - 1) / 50.0}));
        state = a.mult(state).combine(0, 3 * t, SimpleMatrix.diag(0.1 * Math.sqrt(t), 0.2));
      }
      seen.setRow(t, state.getRow(0));
      seen.set(t, 3 * t + 2, 0.5);
      errors.set(t, readings[t] - mean.get(0));
      kalman.next(Input.known(1), readings[t]);
      particles.next(Input.known(1), readings[t]);
    }
    SimpleMatrix gain = state.mult(seen.transpose()).mult(seen.mult(seen.transpose()).invert());
    for (int v = 0; v < 2; v++) {
      double std = Math.sqrt(state.minus(gain.mult(seen)).mult(state.transpose()).get(v, v));
      double expected = mean.plus(gain.mult(errors)).get(v);
      assertEquals(expected, kalman.mean(v), 1e-9);
      assertEquals(std, kalman.std(v), 1e-9);
      // This is five standard errors, if weighting leaves a tenth of the particles effective.
      assertEquals(expected, particles.mean(v), 5 * std / Math.sqrt(4000));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0.01*(1 + t) | 0.01*(4 - t) | scenario.yaml:2: at step 5, plant.noise is not positive semidefinite
          t/9 | 7 - t | scenario.yaml:5: at step 7, ideal.state.covariance is not positive definite
          t/50 | 1/(t - 3) | at step 3, plant.B
          [0, drag] | [0, dreg] | "drag"
          [0, drag] | [0, x] | plant.A
          sin(t) | [1, 2, 3] | goal
          horizon: 9 | horizon: infinite | an infinite horizon with a plant or an ideal
          """)
  void whatIsNotValidAtSomeStepIsRefusedBeforeSolving(String text, String other, String cause) {
    String yaml = (LINEAR + "horizon: 9").replace(text, other);
    InputException refusal =
        assertThrows(InputException.class, () -> new Synthesizer(Scenario.parse(yaml)));
    String message = Objects.requireNonNull(refusal.getMessage());
    assertTrue(message.contains(cause), message);
  }
}
