package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.MARKOV;
import static dev.formiga.simulator.TestScenarios.TANK;
import static dev.formiga.simulator.TestScenarios.run;
import static dev.formiga.simulator.TestScenarios.swarm;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.metrics.RequirementChecker;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.util.List;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequirementsTest {
  private static RequirementResult judge(String yaml, String rule, Plan plan) {
    return run(yaml + "simulation: {require: {" + rule + "}}\n", plan).requirements().get(0);
  }

  @Test
  void aCleanRecordIsReportedWithItsBound() {
    RequirementResult verdict = judge(TANK, "never: {flood: level > 100}", Plan.of(1));
    assertTrue(verdict.met());
    assertEquals("0 of 1,000 runs: under 0.3% at 95%", verdict.evidence());
  }

  @ParameterizedTest
  @CsvSource({"0,1", "0,1000", "3,20", "250,1000"})
  void theBoundIsTheChanceAtWhichSoFewFailuresAreRare(int failures, int runs) {
    assertEquals(
        0.05,
        BinomialDistribution.of(runs, RequirementChecker.upperBound(failures, runs))
            .cumulativeProbability(failures),
        1e-7);
  }

  @Test
  void aConditionIsCountedByRunsInEveryEngine() {
    // One of three agents starts high with chance 1 − 0.9³; 5σ of 4,000 runs is under 0.04.
    for (Plan.Engine engine : Plan.Engine.values()) {
      RequirementResult verdict =
          judge(
              MARKOV + swarm(3, false),
              "never: {early: (state == high)*(t == 0)}",
              Plan.of(1).withEngine(engine).withRuns(4000));
      assertFalse(verdict.met());
      assertEquals(0.271, verdict.value(), 0.04);
      assertEquals(0, verdict.step());
    }
  }

  @Test
  void aConditionMayNameTheActionAndSeesTheLastState() {
    String yaml =
        MARKOV.replace("action: [2, 1]", "action: {forbid: (state == 2)*(action == 1)}")
            + swarm(200_000, false);
    for (Plan.Engine engine : List.of(Plan.Engine.AGENTS, Plan.Engine.COUNTS)) {
      String rules =
          "simulation: {require: {never: {a: (state == high)*(action == push), b: (state == mid)*(action == push), c: t == 4}}}\n";
      Outcome outcome = run(yaml + rules, Plan.of(1).withEngine(engine).withRuns(5));
      assertEquals(
          List.of(true, false, false),
          outcome.requirements().stream().map(RequirementResult::met).toList());
    }
  }

  @Test
  void theFirstOccurrenceIsTheEarliestOverAllRuns() {
    // One run in a hundred starts high, and most of the others get there later.
    RequirementResult verdict =
        judge(
            MARKOV.replace("[5, 4, 1]", "[99, 0, 1]"),
            "never: {high: state == high}",
            Plan.of(1).withRuns(3000));
    assertEquals(0, verdict.step());
    assertTrue(verdict.run() > 0 && verdict.value() > 0.2, verdict.evidence());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "never: {flood: level > 100} | 4 | TOO_FEW_RUNS",
        "never: {flood: level > 100} | 5 | GO",
        "never: {wet: level > 0} | 1 | NO_GO",
        "cost: 1000 | 1 | TOO_FEW_RUNS",
        "cost: 1000 | 2 | GO"
      })
  void aGoNeedsEnoughRunsForABound(String rule, int runs, Conclusion expected) {
    Outcome outcome =
        run(TANK + "simulation: {require: {" + rule + "}}", Plan.of(1).withRuns(runs));
    assertEquals(expected, outcome.conclusion());
    assertEquals(expected != Conclusion.NO_GO, outcome.passed());
  }

  @ParameterizedTest
  @CsvSource({
    "1000000, true, {}, 1000",
    "1000, false, {}, 1000",
    "100000, false, {}, 80",
    "100000, true, {loss: 0.1}, 10",
    "100000000, false, {}, 5"
  })
  void theDefaultNumberOfRunsFollowsTheirCost(int agents, boolean shared, String faults, int runs) {
    Scenario scenario =
        Scenario.parse(
            TANK
                + swarm(agents, shared)
                + "simulation: {faults: "
                + faults
                + ", require: {cost: 1}}");
    Trial trial = new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1));
    assertEquals(runs, trial.runs);
  }

  @Test
  void agentsThatCannotBeCountedAfterAllGetTheRunsThatMovingEachAllows() {
    Scenario scenario =
        Scenario.parse(MARKOV + swarm(1_000_000, false) + "simulation: {require: {cost: 1}}");
    Trial trial = new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1));
    assertEquals(1000, trial.runs);
    assertEquals(20, trial.uncounted().runs);
  }

  @Test
  void aFigureFarFromItsPredictionIsRemarkedOnWithItsCause() {
    String coarse = TANK.replace("points: 71", "points: 8").replace("std: 0.3", "std: 0.02");
    Outcome outcome = run(coarse, Plan.of(1));
    Figure cost = outcome.figure("cost");
    long errors = Math.round(Math.abs(cost.value() - cost.predicted()) / cost.stderr());
    String note = outcome.notes().get(0);
    assertTrue(note.startsWith("cost is " + errors + " standard errors"), note);
    assertTrue(note.contains("rounds level to points 2 apart"), note);
    assertEquals(List.of(), run(coarse, Plan.of(1).withModel()).notes());
    String faulty = TANK + "safe_action: {pump: 0}\nsimulation: {faults: {outage: [1, 9]}}";
    assertTrue(run(faulty, Plan.of(1).withRuns(50)).notes().toString().contains("the faults"));
  }

  @Test
  void aLimitNeedsTheBoundAndNotOnlyTheMean() {
    Figure cost = run(MARKOV, Plan.of(1)).figure("cost");
    assertFalse(judge(MARKOV, "cost: " + (cost.value() + cost.stderr()), Plan.of(1)).met());
    assertTrue(judge(MARKOV, "cost: " + (cost.value() + 2 * cost.stderr()), Plan.of(1)).met());
  }

  @Test
  void aStateThatIsNotANumberFailsEveryRequirement() {
    String yaml = TANK.replace("kept*level", "kept*level + 0*sqrt(12 - level) + 3");
    Outcome outcome =
        run(
            yaml
                + "simulation: {runs: 20, require: {level_rms: 1e9, cost: 1e9, never: {low: level < -100}}}\n",
            Plan.of(1));
    assertEquals(
        List.of(false, false, false),
        outcome.requirements().stream().map(RequirementResult::met).toList());
    assertTrue(outcome.notes().get(0).contains("finite"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "faults: {los: 0.1} | loss",
        "faults: {loss: 20} | from 0 to 1",
        "faults: {outage: [9, 3]} | at least 9",
        "faults: {burst: 3} | needs loss",
        "faults: {loss: 0.9, burst: 2} | at least 9",
        "faults: {dead: 0.6, stuck: 0.6} | more than 1",
        "vary: {kep: 0.1} | kept",
        "require: {levl_rms: 1} | level_rms",
        "require: {tracking_rms: 1} | track objective",
        "require: {never: {x: levl > 1}} | level",
        "reference: 3 | track objective",
        "faults: {sensor: {bias: {levl: 1}}} | level"
      })
  void aMistakeIsRefusedWhenTheScenarioIsRead(String entry, String words) {
    String message =
        assertThrows(
                InputException.class, () -> Scenario.parse(TANK + "simulation: {" + entry + "}\n"))
            .getMessage();
    assertTrue(message.contains(words) && message.contains("scenario.yaml:10"), message);
  }
}
