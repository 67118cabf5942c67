package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cars that must all be full at the last step, where any load that feedback postponed arrives. */
class DeadlineFeedbackTest {
  private static final int RUNS = 100;

  private static final String CONTINUOUS =
      """
      horizon: 24
      swarm: {agents: 200}
      plant: {type: linear, states: [need], actions: [power], A: [[1]], B: [[-0.25]], noise: [[1.0e-4]]}
      initial: {mean: [12], covariance: [[9]]}
      ideal: {action: {mean: [2], covariance: [[4]]}}
      effort: 0.02
      cost: 0.01*t*power
      final_cost: 50*need^2
      outputs: {load: power}
      """;

  private static final String FINITE =
      """
      horizon: 24
      swarm: {agents: 2000}
      plant:
        type: equations
        state: {need: {range: [0, 20], points: 21}}
        action: {charge: {values: [0, 1]}}
        next: {need: need - charge}
      initial: {normal: {need: {mean: 12, std: 4}}}
      ideal: {action: {forbid: charge*(need == 0)}}
      forbid: need > 24 - t
      effort: 0.02
      outputs: {load: charge}
      """;

  @ParameterizedTest
  @CsvSource({
    "true, 480,",
    "true, 500, 340",
    "false, 1060, 985",
    "false, 1100, 985",
    "false, 1100, 900"
  })
  void feedbackKeepsTheRiskOfALimit(boolean isContinuous, int max, Integer reference) {
    String limit = "{type: limit, output: load, total: true, max: %d, risk: 0.05}".formatted(max);
    String track = "{type: track, output: load, total: true, reference: %d, weight: 1.0e-5}";
    String terms = reference == null ? limit : track.formatted(reference) + ", " + limit;
    Outcome outcome =
        TestScenarios.run(
            (isContinuous ? CONTINUOUS : FINITE) + "objective: [" + terms + "]",
            Plan.of(1).withRuns(RUNS));
    RequirementResult verdict = outcome.requirements().get(outcome.requirements().size() - 1);
    // A chance of just the risk gives more failures than this for under 1 seed in 1,000.
    int most = BinomialDistribution.of(RUNS, 0.05).inverseSurvivalProbability(1e-3);
    assertTrue(verdict.value() * RUNS <= most, verdict.evidence());
  }

  @Test
  void holdingAReferenceLeavesTheLastStepNoWorseThanWithNoFeedback() {
    String yaml =
        CONTINUOUS.replace("B: [[-0.25]]", "B: [[-0.25*(1 - weaker)]]")
            + """
            signals: {weaker: 0}
            objective: {type: track, output: load, total: true, reference: 400, weight: 0.01}
            simulation: {feedback: %s, truth: {weaker: 0.05}}
            """;
    double without = lastLoad(yaml.formatted(false));
    double with = lastLoad(yaml.formatted(true));
    // Chargers that are 5% weaker need 480 more in all. Were it all postponed, the last step would
    // be that much higher, less the little that a tilt can do there.
    assertTrue(without > 400 && with < without + 480 / 10.0, with + " against " + without);
  }

  private static double lastLoad(String yaml) {
    return TestScenarios.run(yaml, Plan.of(1).withRuns(20)).figures().stream()
        .filter(figure -> figure.name().equals("load_last"))
        .findFirst()
        .orElseThrow()
        .value();
  }
}
