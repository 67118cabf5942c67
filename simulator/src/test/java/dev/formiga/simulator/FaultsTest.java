package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.MARKOV;
import static dev.formiga.simulator.TestScenarios.TANK;
import static dev.formiga.simulator.TestScenarios.means;
import static dev.formiga.simulator.TestScenarios.run;
import static dev.formiga.simulator.TestScenarios.swarm;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Each fault against its closed form. A share of n agents is within 5/√(4n) of its chance. */
class FaultsTest {
  private static final int AGENTS = 10_000;
  private static final double SHARE = 5 / Math.sqrt(4 * AGENTS);

  /** The law always says 1 and the safe action is 0, so the mean action is the share not safe. */
  private static final String EAGER =
      TANK.replace("std: 1}}}}", "std: 1}}}, action: [0, 1]}") + "safe_action: {pump: 0}\n";

  private static Outcome with(String faults) {
    return run(EAGER + swarm(AGENTS, false) + "simulation: {faults: " + faults + "}\n", Plan.of(2));
  }

  private static double[] first(double[] values, int count) {
    return Arrays.copyOf(values, count);
  }

  @Test
  void anAgentHoldsItsActionUntilThreeFramesAreLost() {
    Outcome outcome = with("{loss: 0.6}");
    assertEquals("fleet", outcome.setup().engine());
    assertEquals(0.6, means(outcome, "idle share")[8], SHARE);
    assertEquals(1 - 0.6 * 0.6 * 0.6, means(outcome, "pump")[8], SHARE);
  }

  @Test
  void burstsLoseTheSameShareButOutlastTheTimeout() {
    Outcome outcome = with("{loss: 0.3, burst: 5}");
    assertEquals(0.3, means(outcome, "idle share")[8], SHARE);
    assertEquals(1 - 0.3 * 0.8 * 0.8, means(outcome, "pump")[8], SHARE);
  }

  @Test
  void anOutageIsRiddenOutForTwoStepsAndEndsAtOnce() {
    assertArrayEquals(
        new double[] {1, 1, 1, 1, 1, 0, 0, 0, 1, 1},
        first(means(with("{outage: [3, 7]}"), "pump"), 10));
    assertArrayEquals(new double[] {0, 0, 1, 1}, first(means(with("{outage: [0, 1]}"), "pump"), 4));
  }

  @Test
  void aRestartedBroadcasterTakesUpTheRunsOwnStep() {
    // C forbids the pump at even steps and demands it at odd ones, so a step out of place would
    // show.
    String yaml =
        TANK.replace(
                "std: 1}}}}", "std: 1}}}, action: {forbid: abs(pump - t + 2*floor(t/2)) > 0.5}}")
            + "safe_action: {pump: 0}\n";
    Outcome outcome =
        run(yaml + swarm(10, false) + "simulation: {faults: {restart: 3}}\n", Plan.of(1));
    assertArrayEquals(
        new double[] {0, 0, 0, 1, 0, 0, 0, 0}, first(means(outcome, "idle share"), 8));
    assertArrayEquals(new double[] {0, 1, 0, 0, 0, 1, 0, 1}, first(means(outcome, "pump"), 8));
  }

  @Test
  void delayedFramesStartTheFleetLate() {
    assertArrayEquals(new double[] {0, 0, 1, 1, 1}, first(means(with("{delay: 2}"), "pump"), 5));
  }

  @Test
  void deadAndLateAgentsAreSafeAndStillCount() {
    double[] pump = means(with("{dead: 0.25, late: {share: 0.5, by: 4}}"), "pump");
    assertEquals(0.25, pump[0]);
    assertEquals(0.5, pump[2], SHARE);
    assertEquals(0.75, pump[4]);
  }

  @Test
  void stuckAgentsKeepTheirFirstActionThroughAnOutage() {
    assertEquals(0.4, means(with("{stuck: 0.4, outage: [2, 11]}"), "pump")[10]);
  }

  @Test
  void anOvertakenFrameIsNotActedOn() {
    assertEquals(0.3, means(with("{reorder: 0.3}"), "idle share")[8], SHARE);
  }

  @Test
  void anAgentWhoseReadingDropsOutGoesSafe() {
    assertEquals(0.8, means(with("{sensor: {dropout: 0.2}}"), "pump")[5], SHARE);
  }

  @Test
  void aBiasedOrNoisyReadingMisleadsTheLaw() {
    // The pump runs exactly while the reading is in a cell under 5.1, and every level starts at 4.
    String yaml =
        TANK.replace("std: 1}}}}", "std: 1}}}, action: {forbid: abs(pump - (level < 5.1)) > 0.5}}")
                .replace("std: 0.4", "std: 1e-9")
            + swarm(AGENTS, false)
            + "simulation: {faults: {sensor: %s}}\n";
    assertEquals(1, means(run(yaml.formatted("{bias: 1}"), Plan.of(1)), "pump")[0]);
    assertEquals(0, means(run(yaml.formatted("{bias: {level: 1.2}}"), Plan.of(1)), "pump")[0]);
    assertEquals(0.8413, means(run(yaml.formatted("{noise: 1.1}"), Plan.of(1)), "pump")[0], SHARE);
  }

  @Test
  void aSharedPlantFeelsItsDeadAgents() {
    String yaml =
        EAGER.replace(", std: 0.3", "") + swarm(40, true) + "simulation: {faults: {dead: 0.75}}\n";
    double[] level = means(run(yaml, Plan.of(1)), "level");
    assertEquals(0.8 * level[4] + 2 * 0.25, level[5], 1e-9);
  }

  @Test
  void realAgentsWhoseFramesAreOnlyRepeatedMeetTheDesignsCost() {
    for (String yaml :
        new String[] {
          MARKOV + swarm(AGENTS, false),
          TANK + swarm(10, true),
          TestScenarios.CART + swarm(3000, false)
        }) {
      Plan plan = Plan.of(1).withModel().withRuns(yaml.contains("shared") ? 1000 : 1);
      Outcome outcome = run(yaml + "simulation: {faults: {repeat: 0.5}}\n", plan);
      Figure cost = outcome.figure("cost");
      assertEquals(cost.predicted(), cost.value(), 5 * cost.stderr());
      assertEquals(0, outcome.figure("idle_share").value());
    }
  }

  @Test
  void aNominalAgentKeepsItsBandWithNoFramesAtAll() {
    String rules =
        "simulation: {faults: {loss: 0.2, outage: [5, 25]}, require: {never: {out: (temp < 0.2) + (temp > 9.8)}}}\n";
    assertTrue(
        run(TestScenarios.HEATERS + swarm(2000, false) + rules, Plan.of(1).withRuns(5)).passed());
    String held = TestScenarios.HEATERS.replace("nominal", "none");
    assertEquals(false, run(held + swarm(2000, false) + rules, Plan.of(1).withRuns(5)).passed());
  }
}
