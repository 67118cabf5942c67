package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.util.List;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Feedback on rooms whose heaters switch freely, so that a reading says little about the next. */
class RoomFeedbackTest {
  private static final String ROOMS =
      """
      plant:
        type: equations
        constants: {leak: 0.05}
        state:
          temp: {range: [14, 26], points: 49}
        action:
          heat: {values: [0, 1]}
        next:
          temp: {mean: temp + leak*(8 - temp) + 1.4*heat, std: 0.1}
      swarm: {agents: 300}
      horizon: 24
      initial: {normal: {temp: {mean: 20, std: 1}}}
      cost: if(t < 12, 0.2, 0.8)*heat + 0.3*max(19 - temp, 0)^2
      effort: 0.05
      outputs: {power: 2*heat, cold: temp < 18.4}
      safe_action: {heat: 0}
      """;

  private static Outcome simulate(String keys, Plan plan) {
    Scenario scenario = Scenario.parse(ROOMS + keys);
    return new Trial(scenario, Synthesizer.synthesize(scenario), plan).run();
  }

  private static double figure(String keys, String name) {
    return simulate(keys, Plan.of(1).withRuns(10)).figure(name).value();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type: track, output: power, reference: baseline - 0.35*(t > 6), weight: 50",
        "type: limit, output: power, max: 1.05"
      })
  void feedbackOnOneOutputKeepsALimitOnAnother(String steered) {
    int runs = 200;
    List<RequirementResult> limits =
        simulate(
                "objective: [{%s}, {type: limit, output: cold, max: 0.1, from: 3}]"
                    .formatted(steered),
                Plan.of(1).withRuns(runs).withModel())
            .requirements();
    // A chance of just the risk gives more failures than this for under 1 seed in 1,000.
    int most = BinomialDistribution.of(runs, 0.01).inverseSurvivalProbability(1e-3);
    RequirementResult cold = limits.get(limits.size() - 1);
    assertTrue(cold.value() * runs <= most, cold.evidence());
  }

  @Test
  void feedbackDoesBetterThanThePlanAloneOnRoomsThatLeakMore() {
    String leaky =
        """
        objective: {type: track, output: power, reference: 0.8, weight: 50}
        simulation: {truth: {leak: 0.06}, feedback: %s}
        """;
    double with = figure(leaky.formatted(true), "tracking_rms");
    double without = figure(leaky.formatted(false), "tracking_rms");
    assertTrue(with < without, with + " against " + without);
  }

  @Test
  void aMeterThatReadsLowLetsTheFleetDrawMoreUnderItsLimit() {
    String biased =
        """
        objective: {type: limit, output: power, max: 300, total: true}
        simulation: {faults: {sensor: {bias: {output: %d}}}}
        """;
    double low = figure(biased.formatted(-60), "power_peak");
    double exact = figure(biased.formatted(0), "power_peak");
    assertTrue(low > exact, low + " against " + exact);
  }
}
