package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GridlessTrialTest {
  /** It turns across the seam of its angle, and only that angle is measured. */
  private static final String TURNTABLE =
      """
      period: 100 ms
      horizon: 25
      plant:
        type: equations
        constants: {gain: 1}
        state: {a: {range: [0, 360], periodic: true}, w: {range: [-200, 200]}}
        action: {u: {range: [-300, 300]}}
        next: {a: {rate: w}, w: {rate: gain*u - 20*sin(a*pi/180), std: 1}}
      initial: {normal: {a: {mean: 320, std: 2}, w: {mean: 0, std: 5}}}
      ideal:
        state: {normal: {a: {mean: 0, std: 3}}}
        action: {normal: {u: {mean: 0, std: 30}}}
      controller: {family: affine}
      safe_action: [0]
      swarm: {agents: 10, coupling: shared}
      sensor: {compass: {mean: a, std: 0.5}}
      """;

  private static Figure figure(Outcome outcome, String name) {
    return outcome.figures().stream()
        .filter(figure -> figure.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** On linear equations with distant limits, the design's cost is exact. */
  @Test
  void runsCostWhatTheDesignSays() {
    String yaml =
        """
        period: 200 ms
        horizon: 10
        signals: {wind: 0.1*t}
        plant:
          type: equations
          state: {x: {range: [-5, 5]}, v: {range: [-9, 9]}}
          action: {u: {range: [-50, 50]}, b: {range: [-50, 50]}}
          next: {x: {rate: v + b}, v: {rate: u + wind - x, std: 0.1}}
        initial: {normal: {x: {mean: 1, std: 0.2}, v: {mean: 0, std: 0.1}}}
        ideal:
          state: {normal: {x: {mean: sin(t/3), std: 0.5}, v: {mean: 0, std: 1 + t/10}}}
          action: {normal: {u: {mean: -v, std: 2}}}
        cost: (b - u/5)^2
        final_cost: 3*x^2
        effort: 0.5
        controller: {family: affine}
        swarm: {agents: 4000}
        simulation: {runs: 1}
        """;
    Figure cost = figure(TestScenarios.run(yaml, Plan.of(1)), "cost");
    assertEquals(
        Synthesizer.synthesize(Scenario.parse(yaml)).cost(), cost.value(), 5 * cost.stderr());
  }

  private static final String CONVOY =
      """
      period: 500 ms
      horizon: 12
      plant:
        type: equations
        state: {gap: {range: [0, 40]}, speed: {range: [0, 30]}}
        action: {accel: {range: [-30, 30]}}
        next: {gap: {rate: 15 - speed, std: 0.1}, speed: {rate: accel, std: 0.1}}
      initial:
        mixture:
          - {share: 1, normal: {gap: {mean: 12, std: 0}, speed: {mean: 14, std: 0}}}
          - {share: 2, normal: {gap: {mean: 11, std: 0.3}, speed: {mean: 14.5, std: 0.2}}}
      ideal:
        action: {normal: {accel: {mean: 0, std: 0.1 + 0.04*speed}}}
        state: {normal: {gap: {mean: 10, std: 0.5 + 0.1*prev_speed}}}
      controller: {family: affine}
      swarm: {agents: 4000}
      simulation: {runs: 1}
      """;

  @Test
  void idealsWhoseStdsNameTheStateCostWhatTheDesignSays() {
    Figure cost = figure(TestScenarios.run(CONVOY, Plan.of(1)), "cost");
    assertEquals(
        Synthesizer.synthesize(Scenario.parse(CONVOY)).cost(), cost.value(), 5 * cost.stderr());
  }

  /** The true plant is much noisier than its model, and reaches speeds that no design foresaw. */
  @ParameterizedTest
  @ValueSource(strings = {"0.1 + 0.04*speed", "0.5 + 0.1*prev_speed"})
  void aRunThatMakesAnIdealsStdNegativeIsRefused(String std) {
    String yaml =
        CONVOY
            .replace(std, "(" + std + ")*sign(" + std.substring(std.indexOf('*') + 1) + " - 11)")
            .replace("accel, std: 0.1}}", "accel, std: bumps}}\n  constants: {bumps: 0.1}")
            .replace("{runs: 1}", "{runs: 1, truth: {bumps: 2}}");
    String message =
        assertThrows(InputException.class, () -> TestScenarios.run(yaml, Plan.of(1))).toString();
    assertTrue(message.contains("which a simulated run reached"), message);
  }

  /**
   * The gust moves both variables, the first states are correlated, and the ideal names the move.
   */
  @Test
  void gustsFromANominalStartCostWhatTheDesignSays() {
    String yaml =
        """
        period: 200 ms
        horizon: 10
        plant:
          type: equations
          state: {x: {range: [-5, 5]}, v: {range: [-9, 9]}}
          action: {u: {range: [-50, 50]}}
          random: {gust: {values: [0, 10], weights: [30, 1 + t/5]}}
          next: {x: {rate: v - x}, v: {rate: u + gust, std: 0.05 + gust/50}}
        initial: nominal
        ideal:
          state: {normal: {v: {mean: prev_v/2 + u/10, std: 1}}}
          action: {normal: {u: {mean: 1 - v - x, std: 0.5}}}
        cost: (x + v)^2
        controller: {family: affine}
        swarm: {agents: 4000}
        simulation: {runs: 1}
        """;
    Outcome outcome = TestScenarios.run(yaml, Plan.of(1));
    Figure cost = figure(outcome, "cost");
    assertEquals(
        Synthesizer.synthesize(Scenario.parse(yaml)).cost(), cost.value(), 5 * cost.stderr());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "horizon: infinite\nswarm: {agents: 50}\n%s",
        "horizon: 25\nthen: hold\nswarm: {classes: {one: {agents: 30, scenario: {%s}}}}",
        "horizon: 25\nthen: hold\nswarm: {agents: 9, coupling: shared}\nsensor: {y: {mean: a, std: 0.002}}\n%s"
      })
  void anUnstablePlantIsHeldUprightForEver(String keys) {
    List<String> device =
        List.of(
            "plant: {type: equations,"
                + " state: {a: {range: [0, 2*pi], periodic: true}, w: {range: [-10, 10]}},"
                + " action: {u: {range: [-5, 5]}},"
                + " next: {a: {rate: w}, w: {rate: u + 10*sin(a), std: 0.01}}}",
            "initial: {normal: {a: {mean: 0.3, std: 0.01}, w: {mean: 0, std: 0.01}}}",
            "ideal: {action: {normal: {u: {mean: 0, std: 0.5}}}}",
            "effort: 0.02",
            "cost: 10*(1 - cos(a))",
            "controller: {family: affine}",
            "safe_action: nominal");
    String yaml =
        """
        period: 50 ms
        simulation: {runs: 2, steps: 300, require: {never: {fallen: t > 60 and cos(a) < 0.99}}}
        """
            + keys.replace("%s", String.join(keys.contains("classes") ? ", " : "\n", device));
    assertTrue(TestScenarios.run(yaml, Plan.of(1)).passed());
  }

  /** It is unstable, and its goal moves further than a plant may be from any one path. */
  private static final String FOLLOWER =
      """
      period: 200 ms
      horizon: 30
      replan: {every: 10}
      signals: {goal: 3*sin(t/15)}
      plant:
        type: equations
        state: {x: {range: [-4, 4]}, v: {range: [-9, 9]}}
        action: {u: {range: [-50, 50]}}
        next: {x: {rate: v}, v: {rate: u + x, std: 0.05}}
      initial: {normal: {x: {mean: 0, std: 0.1}, v: {mean: 0, std: 0.1}}}
      ideal: {action: {normal: {u: {mean: -goal, std: 2}}}}
      cost: 10*(x - goal)^2
      effort: 0.1
      controller: {family: affine}
      safe_action: {u: 0}
      swarm: {agents: 500}
      simulation: {runs: 1, steps: 60}
      """;

  /** Each plan sees 20 steps beyond those that it runs, and the loop forgets within about 5. */
  @Test
  void aChainOfPlansCostsWhatOneLongPlanDoes() {
    String whole = FOLLOWER.replace("horizon: 30\nreplan: {every: 10}", "horizon: 80");
    Outcome replanned = TestScenarios.run(FOLLOWER, Plan.of(1));
    Outcome once = TestScenarios.run(whole, Plan.of(1));
    assertArrayEquals(TestScenarios.means(once, "x"), TestScenarios.means(replanned, "x"), 1e-3);
    assertEquals(figure(once, "cost").value(), figure(replanned, "cost").value(), 1e-2);
  }

  @Test
  void aStationaryLawIsReplannedFromWhereThePlantHasSettled() {
    String yaml =
        FOLLOWER
            .replace("horizon: 30", "horizon: infinite")
            .replace("3*sin(t/15)", "3")
            .replace("steps: 60", "steps: 60, events: [{at: 30, set: {signals.goal: 0}}]");
    double[] means = TestScenarios.means(TestScenarios.run(yaml, Plan.of(1)), "x");
    // One agent's std is under 0.1, so the mean of 500 has one under 0.005.
    assertEquals(3, means[30], 0.025);
    assertEquals(0, means[60], 0.025);
  }

  /** The push takes x past its limit of 1.6, where the safe action would let it run away. */
  @ParameterizedTest
  @ValueSource(strings = {"horizon: 30", "horizon: infinite"})
  void aSharedPlantThatIsKnockedOffItsPathIsFetchedBack(String horizon) {
    String yaml =
        FOLLOWER
            .replace("horizon: 30", horizon)
            .replace("3*sin(t/15)", "0")
            .replace("{rate: v}", "{rate: v + push}")
            .replace("type: equations", "type: equations\n  constants: {push: 0}")
            .replace("agents: 500", "agents: 4, coupling: shared")
            .replace(
                "steps: 60",
                "steps: 30, events: [{at: 7, set: {simulation.truth: {push: 12}}},"
                    + " {at: 8, set: {simulation.truth: {push: 0}}}]");
    double[] means = TestScenarios.means(TestScenarios.run(yaml, Plan.of(1)), "x");
    assertTrue(means[10] > 2);
    // Undisturbed, x has a std under 0.1.
    assertEquals(0, means[30], 0.5);
  }

  @Test
  void aLinearClassIsReplannedBesideOneWithNoGrid() {
    Scenario fleet =
        Scenario.parse(
            """
            horizon: 10
            replan: {every: 5}
            swarm:
              classes:
                linear:
                  agents: 5
                  scenario:
                    plant: {type: linear, A: [[0.5]], B: [[0]], noise: [[0]]}
                    initial: {mean: [32], covariance: [[0]]}
                    ideal: {action: {covariance: [[1]]}}
                gridless:
                  agents: 5
                  scenario:
                    plant: {type: equations, state: {x: {range: [0, 9]}}, action: {u: {range: [-9, 9]}}, next: {x: x + 1}}
                    initial: {normal: {x: {mean: 0, std: 1e-9}}}
                    ideal: {action: {normal: {u: {mean: 0, std: 1}}}}
                    cost: x
                    controller: {family: affine}
            """);
    FleetPlan plan = Planner.next(Planner.first(fleet, 0), fleet, 5, FleetReport.NONE);
    List<PlanStart.ClassStart> starts = plan.model().planStart().orElseThrow().classes();
    assertEquals(1, starts.get(0).spread()[0], 1e-6);
    assertEquals(
        5, plan.controller().forClass("gridless").law().path().orElseThrow().state(0, 0), 1e-6);
    assertEquals(Optional.empty(), PlanTrial.objection(plan, Duration.ofDays(1)));
  }

  @Test
  void aPlanAfterAPauseStartsWhereTheSafeActionHasLed() {
    Scenario scenario =
        Scenario.parse(FOLLOWER.replace("u + x", "u + 1").replace("std: 0.1", "std: 0.01"));
    FleetReport paused =
        new FleetReport(
            10, Map.of(), List.of(), List.of(new FleetReport.Gap(0, 10)), Optional.empty());
    FleetPlan plan = Planner.next(Planner.first(scenario, 0), scenario, 10, paused);
    PlannedPath path = plan.controller().law().path().orElseThrow();
    // After 2 s at an acceleration of 1, both are 2. Each has a std under 0.2 over 1,024 points.
    assertEquals(2, path.state(0, 0), 5 * 0.2 / 32);
    assertEquals(2, path.state(0, 1), 5 * 0.2 / 32);
    Scenario stored = StoredModel.read(plan.controller()).orElseThrow();
    assertEquals(
        path.state(0, 0),
        Synthesizer.synthesize(stored).controller().law().path().orElseThrow().state(0, 0),
        0);
  }

  /** The held step has the load of t = 9. A filter that took it for 10 would misjudge x. */
  @Test
  void aHeldPlantIsFilteredWithTheLastMovesT() {
    String yaml =
        """
        horizon: 10
        then: hold
        plant:
          type: equations
          state: {x: {range: [-9, 9]}}
          action: {u: {range: [-50, 50]}}
          next: {x: {mean: 0.5*x + u + 0.2*t, std: 0.001}}
        initial: {normal: {x: {mean: 0, std: 0.001}}}
        ideal: {action: {normal: {u: {mean: -0.2*t, std: 1}}}}
        cost: 1e6*x^2
        final_cost: 1e6*x^2
        controller: {family: affine}
        swarm: {agents: 1, coupling: shared}
        sensor: {y: {mean: x, std: 1}}
        simulation: {runs: 1, steps: 30}
        """;
    // The plant's noise and the draw each have a std of at most 0.001 a step, and x halves them.
    assertEquals(0, TestScenarios.means(TestScenarios.run(yaml, Plan.of(1)), "x")[30], 0.01);
  }

  @Test
  void aSharedPlantIsFilteredAtTheSeam() {
    String yaml =
        TURNTABLE + "simulation: {runs: 20, require: {never: {off: t > 20 and 8 < a < 352}}}";
    Outcome outcome = TestScenarios.run(yaml, Plan.of(1));
    assertTrue(outcome.passed());
    assertTrue(outcome.notes().stream().noneMatch(note -> note.contains("no action")));
  }

  @Test
  void agentsGoSafeWhenThePlantLeavesThePath() {
    String yaml = TURNTABLE + "simulation: {runs: 2, truth: {gain: -1}}";
    Outcome outcome = TestScenarios.run(yaml, Plan.of(1));
    assertEquals(0, TestScenarios.means(outcome, "u")[24]);
    assertTrue(outcome.notes().stream().anyMatch(note -> note.contains("max_deviation")));
  }
}
