package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Outcome;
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

  private static FleetPlan under(double limit) {
    return FleetPlan.of(Scenario.parse(LAMPS.formatted(limit)), COINS);
  }

  /** A total above 52.5 has a chance of 31%, but the first ten runs happen to have only one. */
  @Test
  void aBreachThatMayBeBadLuckIsSettledByFourTimesAsManyRuns() {
    FleetPlan plan = under(52.5);
    Outcome first = new Trial(plan.model(), COINS, Plan.of(1)).run();
    assertEquals(0.1, first.requirements().get(0).value());
    assertTrue(first.requirements().get(0).isAcceptable());

    String objection = PlanTrial.objection(plan).orElseThrow();
    assertTrue(objection.contains("limit1") && objection.contains("of 40 runs"), objection);
  }

  @Test
  void aTrialThatLeavesNoDoubtIsNotRepeated() {
    assertEquals(10, PlanTrial.run(under(80)).setup().runs());
    assertEquals(Optional.empty(), PlanTrial.objection(under(80)));
    assertTrue(PlanTrial.objection(under(20)).orElseThrow().contains("10 of 10 runs"));
  }
}
