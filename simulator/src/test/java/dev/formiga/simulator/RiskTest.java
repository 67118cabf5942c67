package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Limits with a risk, on fleets so small that their scatter matters. */
class RiskTest {
  private static final int RUNS = 200;

  /** Tanks whose 2 kW heaters rarely switch. Left alone, 300 of them draw about 300 kW. */
  private static final String TANKS =
      """
      plant:
        type: equations
        state:
          stored: {range: [0, 12], points: 13}
          heating: {values: [0, 1]}
        action:
          heat: {values: [0, 1]}
        random:
          used: {values: [0, 1], weights: [1, 1]}
        next:
          stored: clip(stored + heat - used, 0, 12)
          heating: heat
      swarm: {agents: 300}
      ideal: {action: {cost: 3*abs(heat - heating)}}
      initial: nominal
      cost: 0.02*(stored - 6)^2
      outputs: {power: 2*heat, drawn: 2*heating}
      safe_action: nominal
      """;

  private static Scenario tanks(String horizon, String objective, boolean metered) {
    return Scenario.parse(
        TANKS
            + "horizon: %s\nobjective: %s\nsimulation: {feedback: %s, steps: %d}\n"
                .formatted(
                    horizon.replace(" and ", "\nthen: "),
                    objective,
                    metered,
                    horizon.equals("16") ? 16 : 32));
  }

  private static Outcome simulate(Scenario scenario, Design design, int runs) {
    return new Trial(scenario, design, Plan.of(1).withRuns(runs)).run();
  }

  private static RequirementResult lastVerdict(Outcome outcome) {
    return outcome.requirements().get(outcome.requirements().size() - 1);
  }

  private static double[] planned(Design design) {
    return design.solution().planned().find("power").orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          16            | power | max: 300           | true
          16            | power | max: 300           | false
          16            | drawn | min: 290           | true
          16            | power | min: 290           | false
          16            | power | min: 240, max: 360 | true
          16            | power | max: 40            | true
          8 and repeat  | power | max: 300           | true
          8 and repeat  | drawn | max: 300           | false
          8 and hold    | power | max: 300           | true
          infinite      | power | max: 300           | true
          """)
  void aFleetPassesItsLimitNoMoreOftenThanTheRisk(
      String horizon, String output, String levels, boolean metered) {
    String limit = "{type: limit, output: %s, %s, total: true, risk: 0.05}";
    Scenario scenario = tanks(horizon, limit.formatted(output, levels), metered);
    Design design = Synthesizer.synthesize(scenario);
    Outcome outcome = simulate(scenario, design, RUNS);
    assertWithinRisk(outcome, 0.05);
  }

  /** A chance of just the risk gives more failures than this for under 1 seed in 1,000. */
  private static void assertWithinRisk(Outcome outcome, double risk) {
    int most = BinomialDistribution.of(RUNS, risk).inverseSurvivalProbability(1e-3);
    assertTrue(lastVerdict(outcome).value() * RUNS <= most, lastVerdict(outcome).evidence());
  }

  @ParameterizedTest
  @CsvSource({"20, 3", "50, 20", "1000, 0", "1000, 10", "100000, 30000"})
  void withNoMeterTheExactChanceIsWithinTheRiskAndTheMarginIsNotWasteful(int agents, int max) {
    Design design =
        Synthesizer.synthesize(
            Scenario.parse(
                """
                plant: {type: markov, states: [one], actions: [rest, run], transitions: {rest: [[1]], run: [[1]]}}
                swarm: {agents: %d}
                horizon: 10
                outputs: {power: action}
                objective: {type: limit, output: power, max: %d, total: true}
                simulation: {feedback: false}
                """
                    .formatted(agents, max)));
    // Every draw is independent, so each step's count is binomial.
    double safe = 1;
    double safeWithLess = 1;
    for (double mean : planned(design)) {
      safe *= BinomialDistribution.of(agents, mean / agents).cumulativeProbability(max);
      double nearer = Math.max(mean + (max - mean) / 2, 10 * mean - 9 * max);
      safeWithLess *= BinomialDistribution.of(agents, nearer / agents).cumulativeProbability(max);
    }
    assertTrue(1 - safe <= 0.01, "a chance of " + (1 - safe));
    assertTrue(max == 0 || 1 - safeWithLess > 0.01, "half the margin would do");
  }

  @Test
  void oneAgentThatWouldPassTheLimitAloneAlmostNeverRuns() {
    Design design =
        Synthesizer.synthesize(
            Scenario.parse(
                """
                plant: {type: markov, states: [one], actions: [rest, run], transitions: {rest: [[1]], run: [[1]]}}
                horizon: 10
                outputs: {power: action}
                objective: {type: limit, output: power, max: 0.6}
                """));
    // The sum of the steps' chances bounds the chance of a run.
    assertEquals(0, Arrays.stream(planned(design)).sum(), 0.01);
  }

  @Test
  void aMeterNarrowsTheMargin() {
    String limit = "{type: limit, output: power, max: 300, total: true}";
    Design with = Synthesizer.synthesize(tanks("16 and repeat", limit, true));
    Design without = Synthesizer.synthesize(tanks("16 and repeat", limit, false));
    assertTrue(with.solution().cost() < without.solution().cost());
    assertFalse(without.controller().takesFeedback());
  }

  @ParameterizedTest
  @CsvSource({"16", "8 and repeat"})
  void aLimitComesBeforeAReferenceBeyondIt(String horizon) {
    Scenario scenario =
        tanks(
            horizon,
            """
            [{type: track, output: power, total: true, reference: 300 + 60*sin(t/3), weight: 0.01},
              {type: limit, output: power, total: true, max: 330, risk: 0.05}]""",
            true);
    assertWithinRisk(simulate(scenario, Synthesizer.synthesize(scenario), RUNS), 0.05);
  }

  @Test
  void aLimitThatWasBuiltInCodeGetsTheSameFeedback() {
    Scenario written = tanks("16", "{type: limit, output: power, max: 300, total: true}", true);
    Scenario built =
        written.toBuilder().objective(terms -> terms.limit("power").max("300").total()).build();
    assertEquals(
        simulate(written, Synthesizer.synthesize(written), 5).figure("power_mean").value(),
        simulate(built, Synthesizer.synthesize(built), 5).figure("power_mean").value());
  }

  @Test
  void aControllerThatLeavesNoMarginIsANoGo() {
    String limit = "{type: limit, output: power, max: 300, total: true%s}";
    Design lax = Synthesizer.synthesize(tanks("16", limit.formatted(", risk: expected"), false));
    Outcome outcome =
        new Trial(
                tanks("16", limit.formatted(""), false), lax.controller(), Plan.of(1).withRuns(20))
            .run();
    assertFalse(outcome.passed());
    assertEquals("limit1", lastVerdict(outcome).name());
  }

  @Test
  void fewRunsShowNothingOfALimit() {
    String limit = "{type: limit, output: power, max: 300, total: true}";
    Scenario scenario = tanks("16", limit, false);
    Design design = Synthesizer.synthesize(scenario);
    Outcome few = simulate(scenario, design, 5);
    assertEquals(Conclusion.TOO_FEW_RUNS, few.conclusion());
    assertTrue(lastVerdict(few).evidence().contains("299 clean runs"), lastVerdict(few).evidence());
  }

  @Test
  void aRefusalNamesALimitThatLeavesRoomForTheMargins() {
    String band = "{type: limit, output: power, min: 290, max: %s, total: true}";
    InputException refusal =
        assertThrows(
            InputException.class,
            () -> Synthesizer.synthesize(tanks("16", band.formatted(300), true)));
    Matcher nearest = Pattern.compile("max to ([0-9.]*[0-9])").matcher(refusal.getMessage());
    assertTrue(nearest.find(), refusal.getMessage());
    Scenario wider = tanks("16", band.formatted(nearest.group(1)), true);
    assertWithinRisk(simulate(wider, Synthesizer.synthesize(wider), RUNS), 0.01);
  }

  @Test
  void onAHotterDayFeedbackLeavesTheRoomsCoolAndSaysThatItFallsShort() {
    String rooms =
        """
        horizon: 200
        signals: {outside: 32}
        plant:
          type: equations
          state:
            temp: {range: [22, 28], points: 61}
            running: {values: [0, 1]}
          action:
            run: {values: [0, 1]}
          next:
            temp: {mean: temp + 0.015*(outside - temp) - 0.3*run, std: 0.05}
            running: run
        swarm: {agents: 500}
        ideal: {action: {cost: 3*abs(run - running) + 5*(24 - temp)*run}}
        initial: nominal
        outputs: {power: 3*run, warmth: temp/500}
        objective: {type: track, output: power, total: true, reference: baseline, weight: 0.01}
        simulation: {truth: {outside: %d}}
        """;
    Scenario hot = Scenario.parse(rooms.formatted(35));
    Design design = Synthesizer.synthesize(hot);
    Outcome outcome = simulate(hot, design, 1);
    // Holding the forecast's power would warm the rooms by nearly all 3°. The ideal's 5 nats a
    // degree balance the 1.5 that feedback may keep up at 0.3°, and the heat adds about 0.1°.
    assertEquals(24.4, outcome.find("warmth_last").orElseThrow().value(), 0.2);
    assertTrue(outcome.notes().toString().contains("falls short"), outcome.notes().toString());
    Outcome usual = simulate(Scenario.parse(rooms.formatted(32)), design, 1);
    assertFalse(usual.notes().toString().contains("falls short"));
  }
}
