package dev.formiga.control.solve.linearpath;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.PlannedPath;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.analysis.MultivariateFunction;
import org.apache.commons.math3.optim.InitialGuess;
import org.apache.commons.math3.optim.MaxEval;
import org.apache.commons.math3.optim.nonlinear.scalar.GoalType;
import org.apache.commons.math3.optim.nonlinear.scalar.ObjectiveFunction;
import org.apache.commons.math3.optim.nonlinear.scalar.noderiv.PowellOptimizer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinearPathSolverTest {
  /** Its noise and its start are singular, and all its covariances have correlations. */
  private static final String COUPLED =
      """
      plant: {type: linear, states: [x, v], actions: [u, w], A: [[1, 0.2], [-0.1, 1.1 - s/9]], B: [[0.02, 0.1], [0.2, s]], noise: [[0.01, 0.02], [0.02, 0.04]]}
      initial: {mean: [1, -2], covariance: [[0.09, -0.03], [-0.03, 0.01]]}
      ideal:
        state: {mean: [1 + s, 0], precision: [[1, 2*s], [2*s, 4*s^2]]}
        action: {mean: [0.2, s], covariance: [[4, s], [s, 1]]}
      effort: 0.5
      """;

  private static final String CART =
      """
      plant: {type: linear, states: [x, v], actions: [u], A: [[1, 0.5], [0, 1]], B: [[0.1], [0.5]], noise: [[0, 0], [0, 0.0001]]}
      ideal: {action: {covariance: 0.01}}
      effort: 0.01
      """;

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  private static PlannedPath path(Design design) {
    return design.controller().law().path().orElseThrow();
  }

  private static double minimum(double[] start, MultivariateFunction cost) {
    return new PowellOptimizer(1e-13, 1e-13)
        .optimize(
            new MaxEval(1_000_000),
            GoalType.MINIMIZE,
            new InitialGuess(start),
            new ObjectiveFunction(cost))
        .getValue();
  }

  private static void assertSameLaw(Design expected, Design found, double tolerance) {
    GaussianLaw law = (GaussianLaw) expected.controller().law();
    GaussianLaw other = (GaussianLaw) found.controller().law();
    assertEquals(law.steps(), other.steps());
    for (int t = 0; t < law.steps(); t++) {
      for (int k = 0; k < law.block(t).limit(); k++)
        assertEquals(law.block(t).get(k), other.block(t).get(k), tolerance);
    }
  }

  /** The absolute value of what is never negative hides a quadratic from the exact solver. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sin(t) | 7 | final_cost: (x + v)^2
          sin(t) | 7 | swarm: {agents: 9, coupling: shared}
          sin(t) | 7 | controller: {covariance: [[0.5, 0.1], [0.1, 0.2]]}
          0.7 | infinite | swarm: {agents: 9, coupling: shared}
          """)
  void aQuadraticInDisguiseGetsTheExactLaw(String signal, String horizon, String key) {
    String yaml = COUPLED + "signals: {s: %s}\nhorizon: %s\n%s\n".formatted(signal, horizon, key);
    Design exact = design(yaml + "cost: 1 + (x - u)^2 + v^2");
    Design disguised = design(yaml + "cost: abs(1 + (x - u)^2 + v^2)");
    assertTrue(exact.controller().law().path().isEmpty());
    assertSameLaw(exact, disguised, 1e-7);
    assertEquals(exact.cost(), disguised.cost(), 1e-6);
  }

  /** The cost is convex, so a search that knows only its values finds the same minimum. */
  @Property(tries = 5, seed = "1")
  void thePathIsTheMinimumOverAllActions(@ForAll long seed) {
    Random random = new Random(seed);
    double goal = random.nextDouble(-3, 3);
    double limit = random.nextDouble(0.2, 1);
    Design design =
        design(
            CART
                + "horizon: 6\ncost: 10*max(v^2 - %s, 0)^2\nfinal_cost: 9*sqrt((x - %s)^2 + 0.01)"
                    .formatted(limit, goal));
    double least =
        minimum(
            new double[6],
            actions -> {
              double x = 0;
              double v = 0;
              double sum = 0;
              for (double u : actions) {
                sum += u * u / 2 + 10 * Math.pow(Math.max(v * v - limit, 0), 2);
                x += 0.5 * v + 0.1 * u;
                v += 0.5 * u;
              }
              return sum + 9 * Math.sqrt((x - goal) * (x - goal) + 0.01);
            });
    // The search stops when a pass promises less than 1e-7 of the cost.
    assertEquals(least, (Double) design.solution().figures().get("path_cost"), 1e-6 * least);
  }

  /** With x ~ Normal(0, σ²), the mean of cos(k·x) is exp(−k²σ²/2). */
  @Test
  void theCostIsTheMeanOverTheSpreadAndNotItsSecondOrder() {
    Design design =
        design(
            """
            plant: {type: linear, A: 1, B: 0, noise: 0.25}
            ideal: {action: {covariance: 1}}
            horizon: 1
            final_cost: 1 - cos(4*x1)
            """);
    assertEquals(1 - Math.exp(-2), design.cost(), 1e-6);
    assertTrue(design.solution().notes().get(0).contains("estimate"));
  }

  /**
   * The cost x⁴ has no curvature on the path x = 0, from which this plant runs away. Its mean is
   * 3σ⁴, so the best gains and variances can be searched for directly.
   */
  @ParameterizedTest
  @CsvSource({"4, 1", "4, 5", "infinite, 1", "infinite, 5"})
  void theLawIsTheBestLinearOneForTheWholeSpread(String horizon, int agents) {
    Design design =
        design(
            """
            plant: {type: linear, A: 1.5, B: 1, noise: 0.25}
            initial: {covariance: 0.5}
            ideal: {action: {covariance: 1}}
            cost: 2*x1^4
            horizon: %s
            swarm: {agents: %d, coupling: shared}
            """
                .formatted(horizon, agents));
    boolean isEndless = horizon.equals("infinite");
    double least =
        minimum(
            isEndless ? new double[] {-1, -1} : new double[8],
            law -> {
              double variance = 0.5;
              double sum = 0;
              for (int k = 0; k < law.length; k += 2) {
                double loop = (1.5 + law[k]) * (1.5 + law[k]);
                double drawn = Math.exp(law[k + 1]);
                if (isEndless) variance = (drawn / agents + 0.25) / Math.max(1e-9, 1 - loop);
                sum += 6 * variance * variance;
                sum += (law[k] * law[k] * variance + drawn - 1 - law[k + 1]) / 2;
                variance = loop * variance + drawn / agents + 0.25;
              }
              return sum;
            });
    // The search stops when a pass gains less than 1e-5 of what the spread costs.
    assertEquals(least, design.cost(), 1e-4 * least);
  }

  @Test
  void aPathGoesRoundAnObstacleOnTheSideOfItsGuess() {
    String yaml =
        """
        plant: {type: linear, states: [x, y], actions: [u, w], A: [[1, 0], [0, 1]], B: [[0.4, 0], [0, 0.4]], noise: [[0.0001, 0], [0, 0.0001]]}
        ideal: {action: {covariance: [[0.001, 0], [0, 0.001]]}}
        effort: 0.001
        horizon: 20
        cost: 30*exp(-((x - 2)^2 + y^2)/0.2)
        final_cost: 50*((x - 4)^2 + y^2)
        """;
    Design free = design(yaml);
    for (int t = 0; t <= 20; t++)
      assertTrue(Math.hypot(path(free).state(t, 0) - 2, path(free).state(t, 1)) > 0.7);
    for (int side : new int[] {-1, 1}) {
      Design guessed =
          design(
              yaml
                  + "controller: {family: affine, max_deviation: {y: 0.25}, guess: {u: 0.5, w: %d*cos(pi*t/19)/2}}"
                      .formatted(side));
      double[] planned = {path(guessed).state(10, 0), path(guessed).state(10, 1)};
      assertTrue(side * planned[1] > 0.7);
      assertEquals(0.25, path(guessed).maxDeviation(10, 1));
      assertFalse(guessed.controller().law().isFarFromPath(10, planned));
    }
    assertTrue(free.controller().law().isFarFromPath(10, new double[] {2, 0}));
  }

  @Test
  void theDesignDoesNotDependOnTheUnits() {
    String keys = "horizon: 8\ncost: sqrt((%s - 2)^2 + 0.01)";
    Design plain = design(CART + keys.formatted("x"));
    Design scaled =
        design(
            CART.replace("0.5], [0, 1]], B: [[0.1], [0.5]]", "5e5], [0, 1]], B: [[1e11], [5e5]]")
                    .replace("covariance: 0.01", "covariance: 1e-14")
                + keys.formatted("x/1e6"));
    assertEquals(plain.cost(), scaled.cost(), 1e-5);
    assertEquals(path(plain).maxDeviation(4, 0), path(scaled).maxDeviation(4, 0) / 1e6, 1e-3);
  }

  @Test
  void aCostInJavaGivesTheLawOfItsExpression() {
    Scenario plain = Scenario.parse(CART + "horizon: 8\ncost: sqrt((x - 2)^2 + 1)");
    Scenario coded =
        plain.toBuilder()
            .cost(
                (t, points, actions, costs) -> {
                  for (int i = 0; i < points.count(); i++)
                    costs[i] = Math.hypot(points.state[0][i] - 2, 1);
                })
            .build();
    assertSameLaw(Synthesizer.synthesize(plain), Synthesizer.synthesize(coded), 1e-4);
  }

  @Test
  void aPathLeadsToTheEquilibriumThatIsHeldAndALaterPlanBeginsOnIt() {
    String keys =
        "cost: sqrt((x - 2)^2 + 0.01)\ninitial: {mean: [%d, 0], covariance: [[0, 0], [0, 0]]}\n";
    String planned = CART + keys.formatted(0) + "horizon: 12\nfinal_cost: 50*((x - 2)^2 + v^2)\n";
    assertEquals(
        design(CART + keys.formatted(2) + "horizon: infinite").cost(),
        (Double) design(planned + "then: hold").solution().figures().get(Solution.HELD_COST),
        1e-7);
    Scenario replanned = Scenario.parse(planned + "replan: {every: 3}");
    FleetPlan first = Planner.first(replanned, 0);
    PlannedPath before = first.controller().law().path().orElseThrow();
    PlannedPath after =
        Planner.next(first, replanned, 3, FleetReport.NONE).controller().law().path().orElseThrow();
    // The planner takes the mean of 1,024 points, whose std is under 0.1.
    assertEquals(before.state(3, 0), after.state(0, 0), 5 * 0.1 / 32);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          9 | cost: abs(x) | cost has a kink or a jump at x=0
          9 | cost: x^2 + (v > 0.05)/1000 | cost has a kink or a jump at v=0.05
          9 | final_cost: x^2 + max(v - 0.1, 0) | final_cost has a kink or a jump at v=0.1
          9 | cost: x^2 + 0*sqrt(x + 0.01) | is not finite
          9 | cost: x^2 + x^3/1000 | cost has no minimum
          9 | final_cost: x^2 - exp(v - 30) | final_cost has no minimum
          infinite | cost: x^2 - v^4 | cost has no minimum
          infinite | cost: sqrt((x - 2)^2 + 0.01) | does not suit the whole way
          infinite | cost: (x - 4)^2 + 9*exp(-(x - 2)^2/0.2) | does not suit the whole way
          infinite | cost: sqrt((x - t)^2 + 1) | depends on t
          """)
  void aCostThatNoLocalLawSuitsIsRefused(String horizon, String key, String cause) {
    String yaml = CART + "horizon: " + horizon + "\n" + key;
    String message =
        Objects.requireNonNull(assertThrows(InputException.class, () -> design(yaml)).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
