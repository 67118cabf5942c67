package dev.formiga.control.solve.affine;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.SafeReason;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.space.Axis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AffineSolverTest {
  /** It hangs at rest, which is a saddle, and its motor cannot lift it directly. */
  private static final String PENDULUM =
      """
      period: 100 ms
      horizon: 40
      plant:
        type: equations
        state: {a: {range: [-pi, pi], periodic: true}, w: {range: [-10, 10]}}
        action: {u: {range: [-5, 5]}}
        next: {w: {mean: w + 0.1*(u - 10*sin(a)), std: 0.01}, a: a + 0.1*(w + 0.1*(u - 10*sin(a)))}
      initial: {normal: {a: {mean: 0, std: 0.01}, w: {mean: 0, std: 0.01}}}
      ideal: {action: {normal: {u: {mean: 0, std: 0.5}}}}
      effort: 0.02
      cost: 1 + cos(a)
      final_cost: 100*(1 + cos(a)) + 10*w^2
      controller: {family: affine}
      """;

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  private static double[] state(PlannedPath path, int t) {
    double[] state = new double[path.states().dimension()];
    Arrays.setAll(state, v -> path.state(t, v));
    return state;
  }

  @Property(tries = 16, seed = "1")
  void linearEquationsGiveTheRiccatiLaw(
      @ForAll long seed, @ForAll boolean shared, @ForAll boolean endless) {
    Object[] entries = new Random(seed).doubles(8, -0.8, 0.8).boxed().toArray();
    String rest =
        "horizon: "
            + (endless ? "infinite" : "7")
            + "\neffort: 0.4\n"
            + (shared ? "swarm: {agents: 9, coupling: shared}\n" : "");
    Design linear =
        design(
            rest
                + """
                plant: {type: linear, A: [[%s, %s], [%s, %s]], B: [[%s, %s], [%s, %s]], noise: [[0.01, 0], [0, 0.04]]}
                initial: {mean: [1, -2], covariance: [[0.09, 0], [0, 0.01]]}
                ideal:
                  state: {mean: [0.5, 1], covariance: [[0.25, 0], [0, 1]]}
                  action: {mean: [0.2, 0], covariance: [[4, 0], [0, 1]]}
                """
                    .formatted(entries));
    Design affine =
        design(
            rest
                + """
                plant:
                  type: equations
                  state: {x: {range: [-9, 9]}, y: {range: [-9, 9]}}
                  action: {u: {range: [-99, 99]}, v: {range: [-99, 99]}}
                  next:
                    x: {mean: %1$s*x + %2$s*y + %5$s*u + %6$s*v, std: 0.1}
                    y: {mean: %3$s*x + %4$s*y + %7$s*u + %8$s*v, std: 0.2}
                initial: {normal: {x: {mean: 1, std: 0.3}, y: {mean: -2, std: 0.1}}}
                ideal:
                  state: {normal: {x: {mean: 0.5, std: 0.5}, y: {mean: 1, std: 1}}}
                  action: {normal: {u: {mean: 0.2, std: 2}, v: {mean: 0, std: 1}}}
                controller: {family: affine}
                """
                    .formatted(entries));
    assertEquals(linear.cost(), affine.cost(), 1e-9);
    GaussianLaw expected = (GaussianLaw) linear.controller().law();
    GaussianLaw found = (GaussianLaw) affine.controller().law();
    for (int t = 0; t < expected.steps(); t++) {
      for (int k = 0; k < 10; k++)
        assertEquals(expected.block(t).get(k), found.block(t).get(k), 1e-9);
    }
  }

  /** J of the pendulum, written out. */
  private static double swing(double[] actions) {
    double a = 0;
    double w = 0;
    double cost = 0;
    for (double u : actions) {
      cost += 1 + Math.cos(a) + 0.04 * u * u;
      w += 0.1 * (u - 10 * Math.sin(a));
      a += 0.1 * w;
    }
    return cost + 100 * (1 + Math.cos(a)) + 10 * w * w;
  }

  @Test
  void thePendulumLeavesItsSaddleForAPathThatNoSmallChangeImproves() {
    Design design = design(PENDULUM);
    Law law = design.controller().law();
    PlannedPath path = law.path().orElseThrow();
    double[] actions = new double[40];
    Arrays.setAll(actions, t -> Objects.requireNonNull(law.meanAction(t, state(path, t)))[0]);
    double cost = swing(actions);
    assertEquals(
        cost, (double) Objects.requireNonNull(design.solution().figures().get("path_cost")), 1e-6);
    assertEquals(Math.PI, Math.abs(path.state(40, 0)), 0.05);
    assertTrue(Arrays.stream(actions).anyMatch(u -> Math.abs(u) > 5 - 1e-9));
    for (int k = 0; k < 80; k++) {
      double[] changed = actions.clone();
      changed[k / 2] = Math.max(-5, Math.min(5, changed[k / 2] + (k % 2 == 0 ? 0.01 : -0.01)));
      // The search ends when a whole step promises less than 1e-7 of the cost.
      assertTrue(swing(changed) > cost * (1 - 1e-7));
    }
  }

  @ParameterizedTest
  @CsvSource({"3*sin(t/3), 1", "-3*sin(t/3), -1"})
  void aGuessChoosesTheWayRound(String guess, int sign) {
    String guessed = PENDULUM.replace("affine}", "affine, guess: {u: " + guess + "}}");
    PlannedPath path = design(guessed).controller().law().path().orElseThrow();
    assertEquals(sign, Math.signum(path.state(3, 0)));
  }

  @Test
  void aStoredLawWrapsItsAngleAndRefusesAStateFarFromThePath(@TempDir Path folder)
      throws IOException {
    design(PENDULUM).controller().save(folder.resolve("law.fpc"));
    Controller controller = Controller.load(folder.resolve("law.fpc"));
    Law law = controller.law();
    double speed = law.path().orElseThrow().state(39, 1);
    assertArrayEquals(
        law.meanAction(39, new double[] {Math.PI + 0.05, speed}),
        Objects.requireNonNull(law.meanAction(39, new double[] {0.05 - 5 * Math.PI, speed})),
        1e-9);
    Decider decider = new Decider(controller);
    double[] hanging = {0, 0};
    assertTrue(decider.decide(0, hanging, 0, new Random(1), new double[1]));
    assertFalse(decider.decide(39, hanging, 0, new Random(1), new double[1]));
    assertEquals(SafeReason.FAR_FROM_PATH, decider.reasonForNoAction(39, hanging));
  }

  /** The path stays at 0, where one substep is exact, but a tangent from one would be far off. */
  @Test
  void aFastPlantAtRestGetsItsExactGain() {
    Plant plant =
        EquationsPlant.builder()
            .period(1)
            .action(Axis.continuous("u", -9, 9, false))
            .rate(Axis.continuous("x", -1, 1, false), "5*(u - x)", "0.01")
            .buildWithoutGrid();
    Scenario scenario =
        Scenario.builder(plant)
            .horizon(1)
            .initial(start -> start.normal("x", 0, 0.1))
            .idealAction(action -> action.normal("u", 0, 1))
            .finalCost("x^2/2")
            .build();
    GaussianLaw law = (GaussianLaw) Synthesizer.synthesize(scenario).controller().law();
    double a = Math.exp(-5);
    // An error of 1e-6 at a distance of 0.02 is one of 5e-5 in a slope.
    assertEquals(-a * (1 - a) / (1 + (1 - a) * (1 - a)), law.gain(0, 0, 0), 5e-5);
  }

  @Test
  void aPlantThatRunsAwayUnderTheIdealActionIsStillDesigned() {
    String yaml =
        """
        period: 100 ms
        horizon: 30
        plant:
          type: equations
          state: {x: {range: [-3, 3]}}
          action: {u: {range: [-9, 9]}}
          constants: {A: 1}
          next: {x: {rate: A*x^3 + u, std: 0.01}}
        initial: {normal: {x: {mean: 1.5, std: 0.01}}}
        cost: 10*x^2 + 0.1*u^2
        controller: {family: affine}
        """;
    assertEquals(0, design(yaml).controller().law().path().orElseThrow().state(30, 0), 0.01);
  }

  @Test
  void aCostInJavaGivesTheLawOfTheSameExpression() {
    Scenario stated =
        Scenario.parse(
            PENDULUM
                .replace("cost: 1 + cos(a)", "cost: 1 + cos(a) + 0.01*(w - u + t/20)^2")
                .replace("affine}", "affine, guess: {u: 3*sin(t/3)}}"));
    Cost coded =
        (t, points, actions, costs) ->
            Arrays.setAll(
                costs,
                i ->
                    1
                        + Math.cos(points.state[0][i])
                        + 0.01 * Math.pow(points.state[1][i] - actions[0][i] + t / 20.0, 2));
    Design expected = Synthesizer.synthesize(stated);
    Design found = Synthesizer.synthesize(stated.toBuilder().cost(coded).build());
    // The searches end within 1e-7 of the cost, and so within about its root in the law.
    assertEquals(expected.cost(), found.cost(), 1e-6 * expected.cost());
    for (int t = 0; t < 40; t++) {
      for (int v = 0; v < 2; v++) {
        double gain = ((GaussianLaw) expected.controller().law()).gain(t, 0, v);
        assertEquals(
            gain, ((GaussianLaw) found.controller().law()).gain(t, 0, v), 1e-3 * Math.abs(gain));
      }
    }
  }

  /**
   * The goal lies due west, on the seam of the heading, and the ideal heading is just across it.
   */
  @Test
  void aPeriodicActionIsWrappedAndNotClamped() {
    String yaml =
        """
        horizon: 10
        plant:
          type: equations
          state: {x: {range: [-20, 20]}, y: {range: [-20, 20]}}
          action: {h: {range: [%s], periodic: %s}}
          next: {x: {mean: x + cos(h), std: 0.01}, y: {mean: y + sin(h), std: 0.01}}
        initial: {normal: {x: {mean: 0, std: 0.1}, y: {mean: 0, std: 0.1}}}
        ideal: {action: {normal: {h: {mean: 3, std: 0.5}}}}
        final_cost: x + (y + 2)^2
        controller: {family: affine}
        """;
    Design onCircle = design(yaml.formatted("-pi, pi", true));
    Design onLine = design(yaml.formatted("0, 2*pi", false));
    assertEquals(onLine.cost(), onCircle.cost(), 1e-5);
    double[] wrapped = new double[1];
    double[] plain = new double[1];
    int across = 0;
    for (int seed = 0; seed < 100; seed++) {
      double[] origin = {0, 0};
      assertTrue(
          onCircle.controller().law().sampler().sample(0, origin, new Noise(seed, 0), wrapped));
      assertTrue(onLine.controller().law().sampler().sample(0, origin, new Noise(seed, 0), plain));
      assertEquals(plain[0] < Math.PI ? plain[0] : plain[0] - 2 * Math.PI, wrapped[0], 1e-3);
      if (wrapped[0] < 0) across++;
    }
    assertTrue(across > 0 && across < 100);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aNominalSafeActionMayNameBothTheStateAndTheStep(boolean isSeparable) {
    String mean =
        "(1 + t/40)*(sin(t/9) - sin(a))/(1 + w^2) - -w*t/99 + 0.2*w"
            + (isSeparable ? "" : " + tanh(w - t/9)/9");
    Controller controller =
        design(
                PENDULUM.replace("mean: 0, std: 0.5", "mean: " + mean + ", std: 0.5")
                    + "safe_action: nominal")
            .controller();
    Law nominal = ((SafeAction.Nominal) controller.safeAction()).law();
    Random random = new Random(1);
    for (int t = 0; t < 40; t++) {
      double a = random.nextDouble(-3, 3);
      double w = random.nextDouble(-1, 1);
      assertEquals(
          (1 + t / 40.0) * (Math.sin(t / 9.0) - Math.sin(a)) / (1 + w * w)
              + w * t / 99
              + 0.2 * w
              + (isSeparable ? 0 : Math.tanh(w - t / 9.0) / 9),
          Objects.requireNonNull(nominal.meanAction(t, new double[] {a, w}))[0],
          1e-12);
    }
  }

  @ParameterizedTest
  @CsvSource({"log(a - 9), is not finite", "50*abs(u - 1) + 50*abs(w), no step lowers it"})
  void aDesignThatDoesNotConvergeIsAnError(String cost, String cause) {
    String yaml = PENDULUM.replace("cost: 1 + cos(a)", "cost: " + cost);
    String message =
        Objects.requireNonNull(
            assertThrows(NotConvergedException.class, () -> design(yaml)).getMessage());
    assertTrue(message.contains(cause), message);
  }

  /**
   * Its motor can stop it at the top within one turn, but a path that spins on is a minimum too.
   */
  @Test
  void aSpinningPendulumIsCaughtAtOnce() {
    String yaml =
        PENDULUM.replace("a: {mean: 0,", "a: {mean: 0.8,").replace("w: {mean: 0,", "w: {mean: 7,");
    PlannedPath path = design(yaml).controller().law().path().orElseThrow();
    for (int t = 15; t <= 40; t++) assertEquals(-1, Math.cos(path.state(t, 0)), 0.02);
  }

  /** One step costs w·u²/2 − 10·cos u, whose curvature at u = 0 is w + 10. */
  @Test
  void aDrawIsNarrowedByThePlantsCurvature() {
    Design design =
        design(
            """
            horizon: 1
            plant:
              type: equations
              state: {x: {range: [-9, 9]}}
              action: {u: {range: [-3, 3]}}
              next: {x: x + cos(u)}
            initial: {normal: {x: {mean: 0, std: 0.1}}}
            ideal: {action: {normal: {u: {mean: 0, std: 1}}}}
            effort: 0.1
            final_cost: -10*x
            controller: {family: affine}
            """);
    assertEquals(0.1 / 10.1, ((GaussianLaw) design.controller().law()).covariance(0, 0, 0), 1e-8);
  }

  /** The cost 2·u − u²/4 curves downwards, and only the plant's u² makes u = −4/3 a minimum. */
  @Test
  void aMinimumThatOnlyThePlantsCurvatureShowsIsFound() {
    Design design =
        design(
            """
            horizon: 1
            plant:
              type: equations
              state: {x: {range: [-9, 9]}}
              action: {u: {range: [-3, 3]}}
              next: {x: u^2}
            initial: {normal: {x: {mean: 0, std: 0.1}}}
            cost: 2*u - u^2/4
            final_cost: x
            controller: {family: affine}
            """);
    assertEquals(-4 / 3.0, ((GaussianLaw) design.controller().law()).offset(0, 0), 1e-6);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          effort: 0.02 | forbid: w > 3 | forbid with the affine family
          final_cost: 100*(1 + cos(a)) + 10*w^2 | then: repeat | the path cannot repeat
          u: {mean: 0, std: 0.5}}}} | u: {mean: tanh(a - 1/t), std: 1}}}}\\nsafe_action: nominal | not finite at some step
          , w: {mean: 0, std: 0.01} | '' | has no normal for w
          {range: [-5, 5]} | {values: [-5, 5]} | has listed values
          std: 0.5 | std: 1 + u^2 | cannot name u
          std: 0.5 | std: 5 - t | is 0 at step 5
          family: affine | family: free | has no "points"
          """)
  void whatTheFamilyCannotDoIsRefused(String text, String replacement, String cause) {
    String yaml = PENDULUM.replace(text, replacement.translateEscapes());
    String message =
        Objects.requireNonNull(assertThrows(InputException.class, () -> design(yaml)).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
