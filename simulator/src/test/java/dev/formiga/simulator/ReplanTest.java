package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.means;
import static dev.formiga.simulator.TestScenarios.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.simulator.result.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplanTest {
  private static final String HEATERS =
      """
      plant:
        type: equations
        state: {temp: {range: [0, 10], points: 21}, on: {values: [0, 1]}}
        action: {heat: {values: [0, 1]}}
        next: {temp: temp + heat - 0.5, on: heat}
      swarm: {agents: 20000}
      ideal: {action: {cost: 3*abs(heat - on), forbid: (temp > 8.9)*heat + (temp < 1.1)*(1 - heat)}}
      outputs: {power: on, switching: abs(heat - on)}
      objective: {type: track, output: power, reference: 0.5 + 0.05*sin(t/4), weight: 500}
      initial: nominal
      horizon: 24
      period: 60
      safe_action: nominal
      replan: {every: 6}
      """;

  /**
   * With no objective, Bellman's principle makes each plan the tail of one long design that ends
   * where that plan does.
   */
  @Test
  void aPlanIsTheTailOfALongerDesign() {
    String grid = TestScenarios.GRID + "replan: {every: 2}";
    Scenario scenario = Scenario.parse(grid);
    FleetPlan plan = Planner.next(Planner.first(scenario, 0), scenario, 4, FleetReport.NONE);
    FleetPlan whole =
        Planner.first(ScenarioFile.of(scenario).with("horizon", "10").toScenario(), 0);
    FiniteLaw tail = plan.controller().law().finite().orElseThrow();
    for (int t = 4; t < 10; t++) {
      double[][] expected = whole.controller().law().finite().orElseThrow().table(t);
      double[][] found = tail.table(plan.controller().schedule().lawStep(t));
      for (int u = 0; u < found.length; u++) assertArrayEquals(expected[u], found[u], 1e-6);
    }
  }

  @Test
  void theNextPlanStartsFromTheMeasuredTotalWhateverItsStart() {
    Scenario first = Scenario.parse(HEATERS + "start: 2027-01-01T00:00Z");
    FleetPlan plan = Planner.first(first, 0);
    FleetReport report = new FleetReport(6, Map.of("power", 12000.0), List.of());
    double[] spread = spreadOf(Planner.next(plan, first, 6, report));
    // The state varies `on` fastest. The ridge of the reweighting leaves an error of about 1e-6.
    assertEquals(0.6, IntStream.range(0, 21).mapToDouble(x -> spread[2 * x + 1]).sum(), 1e-5);
    Scenario later = Scenario.parse(HEATERS + "start: 2027-01-01T00:04Z");
    assertArrayEquals(spread, spreadOf(Planner.next(plan, later, 2, report)));
  }

  private static double[] spreadOf(FleetPlan plan) {
    return plan.model().planStart().orElseThrow().classes().get(0).spread();
  }

  @Test
  void aDatedFleetOutlastsItsHorizonWithNoBurstOfSwitching() {
    Outcome outcome =
        run(HEATERS + "start: 2027-01-01T00:00Z", Plan.of(1).withSteps(48).withRuns(1));
    // Each step's fresh draws leave a std of at most 0.5/√20000, which no feedback can remove.
    assertTrue(outcome.figure("tracking_rms").value() < 0.5 / Math.sqrt(20000));
    double[] switching = means(outcome, "switching");
    for (int t = 6; t < 48; t += 6) {
      double beside = Math.max(switching[t - 1], switching[t + 1]);
      // Two counts that are each about Poisson differ by 5σ for under 1 seed in 10⁶.
      assertTrue(switching[t] < beside + 5 * Math.sqrt(2 * beside), "step " + t);
    }
  }

  @Test
  void countedAgentsTakeEachPlanUnderFeedback() {
    Outcome outcome = run(HEATERS, Plan.of(1).withModel().withSteps(14).withRuns(1));
    assertEquals("counts", outcome.setup().engine());
    // Each step's error has a std of at most 0.5/√20000, and this is twice that.
    assertTrue(outcome.figure("tracking_rms").value() < 1 / Math.sqrt(20000));
  }

  /** With nothing to gain, every plan draws from the ideal itself, so each draw costs nothing. */
  @Test
  void aDelayedFrameIsChargedByThePlanThatItNames() {
    String idle =
        """
        plant: {type: markov, states: [a], actions: [x, y], transitions: {x: [[1]], y: [[1]]}}
        swarm: {agents: 20}
        ideal: {state: [1], action: uniform}
        horizon: 6
        safe_action: nominal
        replan: {every: 2}
        simulation: {faults: {delay: 1}}
        """;
    assertEquals(0, run(idle, Plan.of(1).withRuns(2)).figure("cost").value(), 1e-6);
  }

  @Test
  void thePlannerHearsOfAnEventAtItsNextTurn() {
    String event =
        "simulation: {feedback: false, events: [{at: 8, set: {objective.reference: 0.6}}]}";
    String steady = HEATERS.replace(" + 0.05*sin(t/4)", "");
    double[] power = means(run(steady + event, Plan.of(1).withSteps(14).withRuns(1)), "power");
    double fiveSigma = 5 * 0.5 * Math.sqrt(20000);
    assertEquals(10000, power[12], fiveSigma);
    assertEquals(12000, power[14], fiveSigma);
  }

  @Test
  void aFleetKeepsItsPlanWhenTheNextCannotBeDesigned() {
    String limited =
        HEATERS
            .replace(
                "objective: {",
                "objective: [{type: limit, output: power, max: 1, risk: expected}, {")
            .replace("500}", "500}]");
    Outcome outcome =
        run(
            limited + "simulation: {events: [{at: 1, set: {objective.1.max: 0.01}}]}",
            Plan.of(1).withSteps(12).withRuns(1));
    assertTrue(
        outcome.notes().stream().anyMatch(note -> note.startsWith("The planner failed at 1 of 1")),
        outcome.notes().toString());
    assertTrue(means(outcome, "power")[12] > 9000);
  }

  /** The first plan cannot see the deadline, and lets every car wait. */
  @Test
  void aFewAgentsAtADeadEndDoNotKeepTheRestFromAPlan() {
    String cars =
        """
        plant:
          type: equations
          state: {need: {values: [0, 1, 2, 3]}}
          action: {charge: {values: [0, 1]}}
          next: {need: "max(0, need - charge)"}
        initial: [0, 50, 50, %d]
        cost: 50*charge
        forbid: t == 6 and need > 0
        horizon: 4
        replan: {every: 4}
        """;
    Scenario few = Scenario.parse(cars.formatted(4));
    FleetPlan plan = Planner.next(Planner.first(few, 0), few, 4, FleetReport.NONE);
    assertEquals(0, spreadOf(plan)[3]);
    assertEquals(1, plan.controller().law().finite().orElseThrow().table(0)[1][2], 1e-9);
    Scenario many = Scenario.parse(cars.formatted(25));
    FleetPlan first = Planner.first(many, 0);
    InputException refusal =
        assertThrows(InputException.class, () -> Planner.next(first, many, 4, FleetReport.NONE));
    assertTrue(refusal.getMessage().contains("20% of the agents"), refusal.getMessage());
  }

  @Test
  void aPlanIsTriedFromItsOwnSpreadAndStep() {
    String rule =
        "simulation: {runs: %d, steps: 500, require: {fleet_never: {late: t > 40 and power > 0}}}";
    Scenario scenario = Scenario.parse(HEATERS + rule.formatted(5));
    FleetPlan early = Planner.first(scenario, 0);
    Duration ample = Duration.ofDays(1);
    assertEquals(Optional.empty(), PlanTrial.objection(early, ample));
    FleetPlan late = Planner.next(early, scenario, 18, FleetReport.NONE);
    assertTrue(PlanTrial.objection(late, ample).orElseThrow().contains("late"));
    FleetPlan unproven = Planner.first(Scenario.parse(HEATERS + rule.formatted(2)), 0);
    assertEquals(Optional.empty(), PlanTrial.objection(unproven, ample));
  }
}
