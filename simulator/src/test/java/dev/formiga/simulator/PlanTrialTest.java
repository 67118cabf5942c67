package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Outcome;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The plan tosses a fair coin for each of 100 lamps, once, so their total is binomial. */
class PlanTrialTest {
  private static final String LAMPS =
      """
      plant:
        type: equations
        state: {lit: {values: [0, 1]}}
        action: {light: {values: [0, 1]}}
        next: {lit: light}
      swarm: {agents: 100}
      outputs: {power: light}
      horizon: 1
      safe_action: {light: 0}
      objective: {type: limit, output: power, max: %s, total: true}
      simulation: {feedback: false, runs: 10}
      """;

  private static final Controller COINS =
      Synthesizer.synthesize(Scenario.parse(LAMPS.formatted(99))).controller();

  private static final Duration AMPLE = Duration.ofDays(1);

  private static FleetPlan under(double limit) {
    return FleetPlan.of(Scenario.parse(LAMPS.formatted(limit)), COINS);
  }

  /** A total above 52.5 has a chance of 31%, but the first ten runs happen to have only one. */
  @Test
  void aBreachThatMayBeBadLuckIsSettledByMoreRuns() {
    FleetPlan plan = under(52.5);
    Outcome first = new Trial(plan.model(), COINS, Plan.of(1)).run();
    assertEquals(0.1, first.requirements().get(0).value());
    assertTrue(first.passed());

    String objection = PlanTrial.objection(plan, AMPLE).orElseThrow();
    assertTrue(objection.contains("fails limit1") && objection.contains("of 299 runs"), objection);
  }

  /** A total above 58.5 has a chance of 4.4%, so 299 runs are all clean for 1 seed in 10⁶. */
  @Test
  void tenCleanRunsDoNotReleaseAPlanThatIsOverItsRisk() {
    FleetPlan plan = under(58.5);
    assertEquals(0, new Trial(plan.model(), COINS, Plan.of(1)).run().requirements().get(0).value());
    assertTrue(PlanTrial.objection(plan, AMPLE).orElseThrow().startsWith("It fails"));
  }

  /** A total above 61.5 has a chance of 1.05%, which is all but the risk. */
  @Test
  void aPlanThatSitsOnItsRiskIsGivenUp() {
    String objection = PlanTrial.objection(under(61.5), AMPLE).orElseThrow();
    assertTrue(objection.contains("too near") && objection.contains("19,136 runs"), objection);
  }

  @Test
  void aClearCaseTakesTheFewestRunsThatCanDecideIt() {
    assertEquals(299, PlanTrial.run(under(80), AMPLE).setup().runs());
    assertEquals(Optional.empty(), PlanTrial.objection(under(80), AMPLE));
    assertTrue(PlanTrial.objection(under(20), AMPLE).orElseThrow().contains("10 of 10 runs"));
  }

  @Test
  void aPlanThatIsInDoubtWhenTimeRunsOutIsNotReleased() {
    String objection = PlanTrial.objection(under(80), Duration.ZERO).orElseThrow();
    assertTrue(objection.startsWith("Time ran out") && objection.contains("299"), objection);
  }
}
