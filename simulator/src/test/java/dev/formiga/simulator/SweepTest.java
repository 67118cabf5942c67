package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SweepOutcome;
import java.nio.file.Path;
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

  @ParameterizedTest
  @CsvSource({
    "agents, 400, 200, 300",
    "simulation.feedback, true, false, 300",
    "objective.feeder.max, 300, 100, 100",
    "objective.1.max, 300, 100, 100"
  })
  void whatALimitDependsOnGetsADesignOfItsOwn(String key, String first, String last, double max) {
    ScenarioFile file =
        ScenarioFile.parse(
            Path.of("lamps.yaml"),
            """
            plant: {type: markov, states: [one], actions: [rest, run], transitions: {rest: [[1]], run: [[1]]}}
            swarm: {agents: 1000}
            horizon: 3
            outputs: {power: 4*action}
            objective: [{type: limit, name: feeder, output: power, max: 300, total: true}]
            """);
    Sweep sweep = new Sweep(key, List.of(first, last));
    SweepOutcome swept = sweep.run(value -> file.with(sweep.key(), value).toScenario(), PLAN);
    assertTrue(swept.designedAgain());
    // The margin is about three standard deviations, which is under half of these limits.
    double mean = swept.outcomes().get(1).figure("power_mean").value();
    assertTrue(mean > max / 3 && mean < max, "a mean of " + mean);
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
