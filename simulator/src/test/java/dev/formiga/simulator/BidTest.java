package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.simulator.result.BidOutcome;
import dev.formiga.simulator.result.Conclusion;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;

class BidTest {
  /** Left alone, half of these 10,000 lamps are lit, give or take 50. So 5,000 more can be. */
  private static ScenarioFile lamps(String objective, String requirements) {
    return ScenarioFile.parse(
        Path.of("lamps.yaml"),
        """
        plant: {type: markov, states: [one], actions: [dark, lit], transitions: {dark: [[1]], lit: [[1]]}}
        swarm: {agents: 10000}
        horizon: 4
        signals: {size: 1000}
        outputs: {power: action}
        objective: %s
        simulation: {runs: 20, require: {%s}}
        """
            .formatted(objective, requirements));
  }

  private static String track(String reference) {
    return "{type: track, output: power, total: true, weight: 1, reference: " + reference + "}";
  }

  /** The search stops within 2% below the edge. */
  private static void assertNearEdge(double edge, double found) {
    assertTrue(edge / 1.02 <= found && found <= edge, found + " for an edge at " + edge);
  }

  @Test
  void aScaleUnderALimitWithARiskPassesOnlyIfItsTrialIsAGo() {
    String limit = "{type: limit, output: power, total: true, min: 5000 + size}";
    ScenarioFile file = lamps(limit, "");
    Bid bid = Bid.of(file, "size");
    InputException refusal =
        assertThrows(InputException.class, () -> bid.run(Plan.of(1).withRuns(20)));
    assertTrue(refusal.getMessage().contains("at least 299 runs"), refusal.getMessage());

    BidOutcome.Point best = bid.run(Plan.of(1)).best().orElseThrow();
    Scenario written = file.with("signals.size", Double.toString(best.scale())).toScenario();
    Plan plan = Plan.of(1).withRuns(best.runs());
    assertEquals(
        Conclusion.GO,
        new Trial(written, Synthesizer.synthesize(written), plan).run().conclusion());
  }

  @Test
  void precisionEndsWhereTheLampsRunOutEvenIfTheFirstScaleIsTooSmall() {
    ScenarioFile file = lamps(track("baseline + 100"), "precision: {min: 0.9}");
    BidOutcome bid = Bid.of(file).run(Plan.of(1));
    assertTrue(bid.isFound());
    assertTrue(bid.points().stream().anyMatch(point -> point.scale() == 1 && !point.passed()));
    // Asked for d more, the fleet gives 5,000, at a precision of 5000/d.
    BidOutcome.Point best = bid.best().orElseThrow();
    assertNearEdge(5000 / 0.9, best.amplitude());
    assertEquals(100 * best.scale(), best.amplitude(), 1e-6);

    ScenarioFile written = file.with("objective.scale", Double.toString(best.scale()));
    assertEquals(
        Objects.requireNonNull(Synthesizer.synthesize(written.toScenario()).controller().origin())
            .fingerprint(),
        Objects.requireNonNull(bid.design().orElseThrow().controller().origin()).fingerprint());
  }

  @Test
  void aNamedSignalInALimitGrowsUntilNoLawExists() {
    String limit = "{type: limit, output: power, total: true, min: 5000 + size, risk: expected}";
    BidOutcome bid = Bid.of(lamps(limit, "power_mean: {min: 0}"), "size").run(Plan.of(1));
    assertEquals("signals.size", bid.key());
    // A limit may be missed by 0.1% of its 10,000.
    assertNearEdge(5010, bid.best().orElseThrow().scale());
    assertTrue(bid.points().get(bid.points().size() - 1).notes().get(0).contains("no law"));
  }

  @Test
  void requirementsThatAlwaysOrNeverHoldGiveNoBid() {
    for (String most : new String[] {"20000", "10"})
      assertFalse(
          Bid.of(lamps(track("baseline + 1"), "power_mean: " + most)).run(Plan.of(1)).isFound());
  }

  @Test
  void aSearchThatCouldShowNothingIsRefused() {
    assertThrows(InputException.class, () -> Bid.of(lamps(track("6000"), "")).run(Plan.of(1)));
    Bid bid = Bid.of(lamps(track("6000"), "fleet_never: {low: power < 10}"));
    InputException refusal =
        assertThrows(InputException.class, () -> bid.run(Plan.of(1).withRuns(2)));
    assertTrue(refusal.getMessage().contains("too few runs"), refusal.getMessage());
  }

  @Test
  void anAnswerThatFailsItsSecondTrialGivesWayToASmallerOne() {
    ScaleSearch search = new ScaleSearch(1);
    Set<Double> tried = new HashSet<>();
    double last = 0;
    for (OptionalDouble next = search.next(); next.isPresent(); next = search.next()) {
      last = next.getAsDouble();
      search.record(last, last > (tried.add(last) ? 3.2 : 3) ? 1 : 0);
    }
    assertNearEdge(3, last);
  }

  @Property(seed = "18", tries = 200)
  void theSearchFindsTheTopOfAnyWindow(
      @ForAll @DoubleRange(min = -5, max = 5) double octaves,
      @ForAll @DoubleRange(min = 1.3, max = 10) double width) {
    double top = Math.pow(2, octaves);
    ScaleSearch search = new ScaleSearch(1);
    double best = 0;
    for (OptionalDouble next = search.next(); next.isPresent(); next = search.next()) {
      double scale = next.getAsDouble();
      double miss = Math.max(0, Math.log(Math.max(scale / top, top / width / scale)));
      if (miss == 0) best = Math.max(best, scale);
      search.record(scale, miss);
    }
    assertNearEdge(top, best);
  }
}
