package dev.formiga.control.solve.population;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static dev.formiga.control.solve.population.PopulationSolverTest.figure;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.law.ExponentialLaw;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;

/** The families with features, under an objective. */
class FeaturesTest {
  private static final List<String> SCHEDULES =
      List.of("6", "infinite", "3\nthen: repeat", "3\nthen: hold");

  /** Small and large loads, in equal numbers, that would all like to run. */
  private static final String LOADS =
      """
      plant:
        type: equations
        state: {size: {values: [1, 3]}}
        action: {run: {values: [0, 1]}}
        next: {size: size}
      initial: uniform
      swarm: {agents: 100}
      cost: -run
      horizon: 2
      """;

  private static final String HEATERS =
      """
      plant:
        type: equations
        state: {temp: {range: [14, 26], points: 25}}
        action: {heat: {range: [0, 3], points: 4}}
        next: {temp: {mean: temp + 0.1*(10 - temp) + 0.8*heat, std: 0.4}}
      horizon: 3
      swarm: {agents: 100}
      initial: {normal: {temp: {mean: 18, std: 1}}}
      ideal: {state: {normal: {temp: {mean: 20, std: 1}}}}
      effort: 0.5
      controller: {family: gaussian, features: [temp]}
      """;

  private static String exponential(String features) {
    return "controller: {family: exponential, features: [" + features + "]}\n";
  }

  /** One agent of a random chain with three states and two actions. */
  private static String agent(SplittableRandom random) {
    return Chains.plant(Chains.random(random, 3, 2, 0))
        + "initial: %s\neffort: %s\ncost: sin(%s*state + %s*action)\noutputs: {y: action}\n"
            .formatted(
                Arrays.toString(Chains.distribution(random, 3, 0.3)),
                Math.pow(10, random.nextDouble(-1.5, 0.5)),
                random.nextDouble(9),
                random.nextDouble(9));
  }

  /** A feature for each state can give any law, so the convex design is the judge. */
  @Property(seed = "61", tries = 24)
  void aFeatureForEachStateGivesTheFreeOptimum(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<String> terms =
        List.of(
            "{type: track, output: y, reference: 0.3, weight: 50}",
            "{type: limit, output: y, min: 0.4, max: 0.5, risk: expected}",
            "{type: density, target: [0.2, 0.3, 0.5]}",
            "{type: congestion, weight: 0.03}");
    String top =
        "horizon: %s\nobjective: %s\n"
            .formatted(SCHEDULES.get(random.nextInt(4)), terms.get(random.nextInt(4)));
    String own = agent(random);
    String other =
        agent(random) + (random.nextBoolean() ? "" : "controller: {family: categorical, min: 0.1}");
    String template =
        random.nextInt(3) > 0
            ? top + "swarm: {agents: 100}\n" + own + "FAMILY"
            : top
                + "swarm:\n  classes:\n    a:\n      agents: 60\n      scenario:\n"
                + (own + "FAMILY").indent(8)
                + "    b:\n      agents: 40\n      scenario:\n"
                + other.indent(8);
    Design free = design(template.replace("FAMILY", ""));
    Design featured =
        design(
            template.replace(
                "FAMILY",
                exponential("action*(state == 0), action*(state == 1), action*(state == 2)")));

    // Each design may be 0.1% off. The costs are sines, so one step's cost has a size of about 1.
    assertEquals(free.cost(), featured.cost(), 2e-3 * Math.max(1, Math.abs(free.cost())));
  }

  /** The cost of two steps under c(1|x) = 1/(1 + exp(−θ_t·(x − 0.5))), or +∞ past the limit. */
  private static double cost(double[][][] s, double[] initial, double[] theta, double limit) {
    double[] marginal = initial;
    double cost = 0;
    for (double weight : theta) {
      double[] next = new double[3];
      double on = 0;
      for (int x = 0; x < 3; x++) {
        double p = 1 / (1 + Math.exp(-weight * (x - 0.5)));
        double divergence = p * Math.log(2 * p) + (1 - p) * Math.log(2 * (1 - p));
        cost += marginal[x] * (0.5 * divergence - p);
        on += marginal[x] * p;
        for (int y = 0; y < 3; y++)
          next[y] += marginal[x] * (p * s[1][x][y] + (1 - p) * s[0][x][y]);
      }
      if (on > limit) return Double.POSITIVE_INFINITY;
      marginal = next;
      cost += 4.0 / 2 * Math.pow(marginal[1] + 2 * marginal[2] - 1.2, 2);
    }
    return cost;
  }

  @Property(seed = "62", tries = 12)
  void oneFeatureDoesAsWellAsASearchOfAllWeights(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][][] s = Chains.random(random, 3, 2, 0);
    double[] initial = Chains.distribution(random, 3, 0);
    Design design =
        design(
            Chains.plant(s)
                + exponential("action*(state - 0.5)")
                + """
                initial: %s
                cost: -action
                effort: 0.5
                horizon: 2
                objective:
                  - {type: track, output: state, reference: 1.2, weight: 4}
                  - {type: limit, output: action, max: 0.55, risk: expected}
                """
                    .formatted(Arrays.toString(initial)));
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < 201 * 201; i++) {
      double[] theta = {(i / 201 - 100) * 0.06, (i % 201 - 100) * 0.06};
      least = Math.min(least, cost(s, initial, theta, 0.55));
    }
    double[] found = new double[2];
    Arrays.setAll(found, t -> ((ExponentialLaw) design.controller().law()).theta(t, 0));

    assertEquals(cost(s, initial, found, 0.55 * 1.001), design.cost(), 1e-7);
    assertTrue(design.cost() <= least + 1e-3, design.cost() + " is above " + least);
    assertTrue(figure(design, "bound") <= least);
  }

  /** The stored law is run as an agent runs it, through its lead-in and many cycles. */
  @Test
  void aLawThatNamesTimeKeepsItsLimitForEver() {
    double[][][] s = Chains.random(new SplittableRandom(3), 3, 2, 0);
    for (String then : List.of("repeat", "hold")) {
      Design design =
          design(
              Chains.plant(s)
                  + exponential("action, action*(state == t)")
                  + """
                  initial: [0, 0, 1]
                  cost: -action*state
                  forbid: action == 1 and state == 0 and t == 1
                  effort: 0.2
                  horizon: 3
                  then: %s
                  objective: {type: limit, output: action, max: 0.2 + 0.1*t, risk: expected}
                  """
                      .formatted(then));
      Controller controller = design.controller();
      assertTrue(figure(design, "lead_in_steps") > 0);
      Decider decider = new Decider(controller);
      double[] marginal = {0, 0, 1};
      double[] law = new double[2];
      for (int step = 0; step < 60; step++) {
        int t = then.equals("repeat") ? step % 3 : Math.min(step, 2);
        double[] next = new double[3];
        double on = 0;
        for (int x = 0; x < 3; x++) {
          assertTrue(decider.probabilities(step, new double[] {x}, 0, law));
          if (x == 0 && t == 1) assertEquals(0, law[1]);
          on += marginal[x] * law[1];
          for (int y = 0; y < 3; y++)
            next[y] += marginal[x] * (law[0] * s[0][x][y] + law[1] * s[1][x][y]);
        }
        double used = on / (0.2 + 0.1 * t);
        assertTrue(used > 0.9 && used <= 1.001, then + " uses " + used + " at step " + step);
        marginal = next;
      }
    }
  }

  /** The agents that are on are binomial, so the chance of passing the limit is known exactly. */
  @Test
  void aLimitLeavesTheMarginThatItsRiskNeeds() {
    Design design =
        design(
            LOADS
                + exponential("run")
                + "objective: {type: limit, output: run, total: true, max: 40, risk: 0.02}");
    double[] law = new double[2];
    assertTrue(new Decider(design.controller()).probabilities(0, new double[] {1}, 0, law));
    double tail = BinomialDistribution.of(100, law[1]).survivalProbability(40);
    double risk = 1 - (1 - tail) * (1 - tail);
    assertTrue(risk <= 0.02 && risk > 0.001, "the risk is " + risk);
    assertNull(design.controller().tilt());
  }

  /** The output is the action, so feedback of ζ multiplies the odds of running by exp(ζ). */
  @Test
  void feedbackTiltsAnExponentialLawTowardsItsReference() {
    String track = "objective: {type: track, output: run, reference: 0.3, weight: 9}";
    Decider decider = new Decider(design(LOADS + exponential("run") + track).controller());
    double[] planned = new double[2];
    double[] tilted = new double[2];
    assertTrue(decider.probabilities(0, new double[] {1}, 0, planned));
    assertTrue(decider.probabilities(0, new double[] {1}, 0.7, tilted));
    assertEquals(Math.exp(0.7) * planned[1] / planned[0], tilted[1] / tilted[0], 1e-6);
  }

  /**
   * With one weight for both sizes, 80% of agents give a load of 1.6. A free law needs only 1.4.
   */
  @Test
  void aRefusalSaysWhetherAnyLawCouldKeepTheLimits() {
    String limits =
        """
        objective:
          - {type: limit, output: run, min: 0.8, risk: expected}
          - {type: limit, output: run*size, max: %s, risk: expected}
        """;
    assertRefused(
        LOADS + exponential("run") + limits.formatted(1.5),
        "no weights were found",
        "Add features");
    assertRefused(LOADS + exponential("run") + limits.formatted(1.3), "no law meets the limits");
    Design design = design(LOADS + exponential("run, run*size") + limits.formatted(1.5));
    assertEquals(figure(design, "bound"), design.cost(), 2e-3);
  }

  @Test
  void aSecondDesignOwesNothingToTheFirst() {
    Synthesizer synthesizer =
        new Synthesizer(
            Scenario.parse(
                LOADS + exponential("run") + "objective: {type: limit, output: run*size, max: 1}"));
    assertEquals(
        synthesizer.solve(Progress.NONE).controller().digest(),
        synthesizer.solve(Progress.NONE).controller().digest());
  }

  @Test
  void aGaussianLawKeepsALimitOnTheActionsThatItDraws() {
    Controller controller =
        design(HEATERS + "objective: {type: limit, output: heat, max: 1.2, risk: expected}")
            .controller();
    Decider decider = new Decider(controller);
    SplittableRandom random = new SplittableRandom(5);
    double[] weights =
        IntStream.range(0, 25).mapToDouble(x -> Math.exp(-Math.pow(0.5 * x - 4, 2) / 2)).toArray();
    double total = Arrays.stream(weights).sum();
    int draws = 4000;
    double mean = 0;
    double variance = 0;
    double[] action = new double[1];
    for (int x = 0; x < weights.length; x++) {
      for (int i = 0; i < draws; i++) {
        assertTrue(decider.decide(0, new double[] {14 + 0.5 * x}, 0, random, action));
        mean += weights[x] / total * action[0] / draws;
      }
      // An action between 0 and 3 has a variance of 1.5² at most.
      variance += Math.pow(1.5 * weights[x] / total, 2) / draws;
    }
    assertEquals(1.2, mean, 4 * Math.sqrt(variance));
  }

  @Test
  void anOutputThatCurvesBetweenTheActionsPointsNeedsMoreOfThem() {
    String yaml = HEATERS + "objective: {type: limit, output: sqrt(heat), max: 1, risk: expected}";
    assertRefused(yaml, "too far apart", "above its plan", "more points");
    assertTrue(figure(design(yaml.replace("points: 4", "points: 61")), "bound") > 0);
  }

  /** Trial steps of this search reach laws whose values are vast, which must leave no trace. */
  @Test
  void aWildTrialDoesNotSpoilTheLongRun() {
    Design design =
        design(
            """
            plant:
              type: equations
              state: {x: {range: [-3, 3], points: 13}}
              action: {u: {range: [-1, 1], points: 5}}
              next: {x: {mean: 0.9721711339482615*x + u + 0.3*sin(2*x), std: 0.4}}
            horizon: infinite
            initial: {normal: {x: {mean: 0, std: 0.7}}}
            cost: (x - 1.7073822633246907)^2
            effort: 0.25449575435081107
            controller: {family: gaussian, features: [x]}
            objective: {type: density, target: {cost: (x + 1)^2}, weight: 68.9876010188868}
            """);
    assertEquals(figure(design, "bound"), design.cost(), 0.01 * design.cost());
    assertTrue(design.cost() > 0);
  }

  @Test
  void aTargetsWeightOfZeroIsNeverReached() {
    Design design =
        design(
            """
            plant: {type: grid, rows: ["...."], slip: 0}
            initial: [0, 1, 0, 0]
            horizon: 3
            objective: {type: density, target: [0, 1, 1, 2]}
            """
                + exponential("east"));
    double[] law = new double[5];
    for (int t = 0; t < 3; t++) {
      assertTrue(new Decider(design.controller()).probabilities(t, new double[] {0, 1}, 0, law));
      assertEquals(0, law[design.controller().actions().indexOf("west")]);
    }
    assertTrue(Double.isFinite(design.cost()));
  }
}
