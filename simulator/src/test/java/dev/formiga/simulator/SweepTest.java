package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SweepOutcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
  private static final Plan PLAN = Plan.of(5).withRuns(4);

  private static Scenario withEffort(String effort) {
    return Scenario.parse(TestScenarios.MARKOV.replace("effort: 0.7", "effort: " + effort));
  }

  private static Scenario withLoss(String loss) {
    return Scenario.parse(
        TestScenarios.MARKOV
            + "simulation: {faults: {loss: "
            + loss
            + "}, require: {idle_share: 0.5}}");
  }

  @ParameterizedTest
  @CsvSource({
    "agents,swarm.agents",
    "loss,simulation.faults.loss",
    "truth.dose,simulation.truth.dose",
    "sensor.noise,simulation.faults.sensor.noise",
    "sensor.probe.std,sensor.probe.std",
    "swarm.agents,swarm.agents"
  })
  void shortKeysAreExpanded(String given, String full) {
    assertEquals(full, new Sweep(given, List.of("1")).key());
  }

  @Test
  void aKeyOfTheDesignGivesEachValueTheTrialThatItWouldHaveAlone() {
    SweepOutcome sweep = new Sweep("effort", List.of("0.1", "3")).run(SweepTest::withEffort, PLAN);
    assertTrue(sweep.designedAgain());
    for (int i = 0; i < 2; i++) {
      Scenario alone = withEffort(sweep.values().get(i));
      assertEquals(
          new Trial(alone, Synthesizer.synthesize(alone), PLAN).run().figures(),
          sweep.outcomes().get(i).figures());
    }
    assertNotEquals(sweep.outcomes().get(0).figures(), sweep.outcomes().get(1).figures());
  }

  @Test
  void aFaultIsTriedOnOneDesignAndAnyFailureFailsTheSweep() {
    SweepOutcome sweep = new Sweep("loss", List.of("0", "1")).run(SweepTest::withLoss, PLAN);
    assertFalse(sweep.designedAgain());
    assertSame(sweep.outcomes().get(0).controller(), sweep.outcomes().get(1).controller());
    assertEquals(List.of(true, false), sweep.outcomes().stream().map(Outcome::passed).toList());
    assertFalse(sweep.passed());
  }

  @Test
  void aGivenControllerIsNeverReplaced() {
    Controller given = Synthesizer.synthesize(withEffort("1")).controller();
    SweepOutcome sweep =
        new Sweep("effort", List.of("0.1", "3")).run(SweepTest::withEffort, given, PLAN);
    assertFalse(sweep.designedAgain());
    for (Outcome outcome : sweep.outcomes()) assertSame(given, outcome.controller());
  }
}
