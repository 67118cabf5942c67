package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import java.util.List;
import java.util.Map;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Objectives for agents on linear plants, and on plants with no grid. */
class ContinuousObjectiveTest {
  /** Heaters that are often off or at full power, so that their draws are clamped. */
  private static final String HEATERS =
      """
      plant:
        type: equations
        state: {air: {range: [10, 30]}, wall: {range: [10, 30]}}
        action: {heat: {range: [0, 2]}}
        next:
          air: {mean: air + 0.3*(wall - air) + 0.5*heat, std: 0.1}
          wall: {mean: wall + 0.1*(air - wall) - 0.002*(wall - 10)^2, std: 0.05}
      initial: {normal: {air: {mean: 19, std: 1}, wall: {mean: 19, std: 0.5}}}
      ideal: {action: {normal: {heat: {mean: 1, std: 1}}}}
      effort: 0.1
      cost: max(21 - air, 0)^2
      controller: {family: affine}
      swarm: {agents: 200}
      horizon: 6
      """;

  private static Outcome simulate(String yaml, int runs) {
    Scenario scenario = Scenario.parse(yaml);
    return new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1).withRuns(runs)).run();
  }

  private static Figure figure(Outcome outcome, String name) {
    return outcome.figures().stream()
        .filter(one -> one.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"heat, 0.4, false", "heat^2, 0.6, false", "heat, 0.4, true"})
  void aClampedFleetPassesItsLimitNoMoreOftenThanTheRisk(
      String output, double max, boolean metered) {
    int runs = 400;
    Outcome outcome =
        simulate(
            HEATERS
                + "objective: {type: limit, output: %s, max: %s, risk: 0.2}\nsimulation: {feedback: %s}"
                    .formatted(output, max, metered),
            runs);

    // A chance of just the risk gives more failures than this for under 1 seed in 1,000.
    int most = BinomialDistribution.of(runs, 0.2).inverseSurvivalProbability(1e-3);
    double failures = outcome.requirements().get(0).value() * runs;
    assertTrue(failures > 0 && failures <= most, failures + " runs passed the limit");
  }

  @ParameterizedTest
  @CsvSource({"0.01, ''", "1, ''", "1, 'replan: {every: 3}'"})
  void finiteAndContinuousClassesTogetherKeepTheRisk(double variance, String replan) {
    int runs = replan.isEmpty() ? 400 : 40;
    Outcome outcome =
        simulate(
            """
        horizon: 6
        swarm:
          classes:
            switches:
              agents: 300
              scenario:
                plant:
                  type: equations
                  state: {x: {values: [0, 1]}}
                  action: {u: {values: [0, 1]}}
                  next: {x: u}
                outputs: {power: u}
            dials:
              agents: 100
              scenario:
                plant: {type: linear, states: [x], actions: [u], A: [[0.5]], B: [[1]], noise: [[1]]}
                ideal: {action: {covariance: [[%s]]}}
                outputs: {power: u}
        objective: {type: limit, output: power, total: true, max: 80, risk: 0.2}
        simulation: {steps: 6}
        %s
        """
                .formatted(variance, replan),
            runs);

    // A chance of just the risk gives more failures than this for under 1 seed in 1,000.
    int most = BinomialDistribution.of(runs, 0.2).inverseSurvivalProbability(1e-3);
    double failures = outcome.requirements().get(0).value() * runs;
    assertTrue(failures > 0 && failures <= most, failures + " runs passed the limit");
  }

  @Test
  void feedbackUndoesAnErrorOfTheModel() {
    String yaml =
        HEATERS
                .replace("0.5*heat", "gain*heat")
                .replace("  state: {air", "  constants: {gain: 0.5}\n  state: {air")
                .replace("agents: 200", "agents: 2000")
                .replace("horizon: 6", "horizon: 20")
            + """
            objective: {type: track, output: air, reference: 20, weight: 1000, from: 5}
            simulation: {truth: {gain: 0.42}, feedback: %s}
            """;

    double without = figure(simulate(yaml.formatted(false), 2), "tracking_rms").value();
    double with = figure(simulate(yaml.formatted(true), 2), "tracking_rms").value();
    assertTrue(with < without / 3, with + " against " + without);
  }

  @Test
  void aLinearFleetCostsWhatItsDesignSays() {
    Outcome outcome =
        simulate(
            """
            plant: {type: linear, states: [x], actions: [u], A: [[0.8]], B: [[0.5]], noise: [[0.04]]}
            initial: {mean: [0], covariance: [[1]]}
            ideal: {state: {mean: [2], covariance: [[0.25]]}, action: {covariance: [[1]]}}
            swarm: {agents: 20000}
            horizon: 5
            simulation: {feedback: false}
            objective:
              - {type: density, from: 3, weight: 2}
              - {type: track, output: u, reference: baseline + 1, weight: 3}
            """,
            20);

    // A finite fleet pays about weight/N more at each step, which is under one standard error.
    Figure cost = figure(outcome, "cost");
    assertEquals(cost.predicted(), cost.value(), 5 * cost.stderr());
    assertTrue(figure(outcome, "total_variation").value() > 0);
  }

  @Test
  void eachPlanGoesOnFromTheFleetAndFromItsBaseline() {
    Scenario scenario =
        Scenario.parse(
            """
            plant: {type: linear, A: [[0.9, 0], [0.5, 0]], B: [[1], [0]], noise: [[0.01, 0], [0, 0.01]]}
            initial: {mean: [4, 0], covariance: [[1, 0], [0, 0]]}
            ideal: {action: {covariance: [[0.01]]}}
            horizon: 4
            replan: {every: 2}
            objective: {type: track, output: x1, reference: baseline + 3, weight: 1e6}
            """);
    FleetPlan plan =
        Planner.next(
            Planner.first(scenario, 0), scenario, 2, new FleetReport(2, Map.of(), List.of()));

    // 16,384 points with a std of 0.83 give each mean a standard error of 0.0065.
    MultivariateNormal start = plan.model().correlatedStart().orElseThrow();
    assertEquals(4 * 0.81 + 3, start.mean().get(0), 4 * 0.0065);
    assertEquals(0.9 * 0.5 * 0.83, start.covariance().get(0, 1), 4 * 0.0065);
    double[] baseline =
        StoredModel.planned(plan.controller()).find("track1.baseline").orElseThrow();
    assertEquals(4 * 0.729, baseline[0], 4 * 0.0065);
  }
}
