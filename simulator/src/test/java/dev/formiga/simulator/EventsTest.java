package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.means;
import static dev.formiga.simulator.TestScenarios.run;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Event;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Outcome;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventsTest {
  /** Each agent climbs by its pace, whatever it does. Half begin at 0, and half at 1. */
  private static final String LADDER =
      """
      plant:
        type: equations
        constants: {pace: 1}
        state: {rung: {range: [0, 20], points: 21}}
        action: {wave: {values: [0, 1]}}
        next: {rung: "min(20, rung + pace)"}
      swarm: {agents: 2000}
      cost: wave
      initial: {forbid: rung > 1}
      outputs: {present: 1 + 0*rung, height: rung, high: rung >= 4}
      horizon: 8
      safe_action: {wave: 0}
      """;

  private static Outcome trial(String events, String faults, Plan.Engine engine) {
    return run(
        LADDER + "simulation: {runs: 1, " + faults + " events: [" + events + "]}",
        (engine == Plan.Engine.COUNTS ? Plan.of(3).withModel() : Plan.of(3)).withEngine(engine));
  }

  @ParameterizedTest
  @CsvSource({"COUNTS,''", "AGENTS,''", "AUTO,'faults: {loss: 0.1},'"})
  void theWorldFeelsAChangeFromItsMoveOn(Plan.Engine engine, String faults) {
    String events =
        "{at: 5, set: {plant.constants.pace: 0}}, {at: 2, set: {plant.constants.pace: 2}}";
    double[] height = means(trial(events, faults, engine), "height");
    int[] climbed = {0, 1, 2, 4, 6, 8, 8, 8, 8};
    for (int t = 2; t < climbed.length; t++)
      assertEquals(2000.0 * (climbed[t] - 1), height[t] - height[1], 1e-6, "step " + t);
  }

  @ParameterizedTest
  @CsvSource({"COUNTS,''", "AGENTS,''", "AUTO,'faults: {loss: 0.1},'"})
  void agentsLeaveByTheirStateWithTheirChance(Plan.Engine engine, String faults) {
    Outcome outcome = trial("{at: 3, remove: {where: rung >= 4, share: 0.5}}", faults, engine);
    double[] present = means(outcome, "present");
    assertEquals(2000, present[2]);
    // Those who leave are Binomial(2000, 1/4), which misses 5σ for under 1 seed in 10⁶.
    assertEquals(1500, present[4], 5 * Math.sqrt(2000 * 0.25 * 0.75));
    assertEquals(present[4], present[8]);

    Outcome all = trial("{at: 3, remove: {where: rung >= 4}}", faults, engine);
    assertEquals(5 * means(all, "present")[5], means(all, "height")[5], 1e-6);
  }

  @ParameterizedTest
  @CsvSource({"COUNTS", "AGENTS"})
  void aTotalOfNoAgentsActionsIsZero(Plan.Engine engine) {
    String yaml =
        LADDER.replace("outputs: {", "outputs: {waves: wave, ")
            + "simulation: {events: [{at: 3, remove: {share: 1}}]}";
    assertEquals(
        0, run(yaml, Plan.of(1).withModel().withEngine(engine)).figure("waves_last").value());
  }

  @Test
  void aRunGoesOnWhenEveryAgentHasLeft() {
    String fleet = TestScenarios.TANK + TestScenarios.swarm(30, false);
    Outcome emptied =
        run(fleet + "simulation: {events: [{at: 3, remove: {share: 1}}]}", Plan.of(1));
    // They are gone before step 3 is measured, so the last step that counts is step 2.
    assertEquals(
        run(fleet, Plan.of(1).withSteps(2)).figure("level_rms").value(),
        emptied.figure("level_rms").value());
    assertEquals(
        run(fleet, Plan.of(1).withSteps(3)).figure("cost").value(), emptied.figure("cost").value());
  }

  @Test
  void theIdleShareCountsOnlyActionsThatWereTaken() {
    Scenario brief = Scenario.parse(LADDER.replace("horizon: 8", "horizon: 4"));
    Scenario emptied =
        Scenario.parse(LADDER + "simulation: {runs: 1, events: [{at: 6, remove: {share: 1}}]}");
    Outcome outcome =
        new Trial(emptied, Synthesizer.synthesize(brief).controller(), Plan.of(1)).run();
    // Agents follow the law at steps 0 to 3, are safe at steps 4 and 5, and then leave.
    assertEquals(2.0 / 6, outcome.figure("idle_share").value(), 1e-12);
  }

  @Test
  void eventsInCodeDoWhatThoseInAFileDo() {
    Scenario ladder = Scenario.parse(LADDER + "simulation: {runs: 1}");
    Scenario coded =
        ladder.toBuilder()
            .event(Event.change(2, "faster", ladder.withConstants(Map.of("pace", 2.0))))
            .event(Event.removal(3, "rung >= 5", 0.5))
            .build();
    Outcome outcome = new Trial(coded, Synthesizer.synthesize(coded), Plan.of(3)).run();
    String events =
        "{at: 2, set: {plant.constants.pace: 2}}, {at: 3, remove: {where: rung >= 5, share: 0.5}}";
    assertArrayEquals(
        means(trial(events, "", Plan.Engine.AUTO), "height"), means(outcome, "height"));
  }

  @Test
  void anEventAfterTheRunIsNoted() {
    Outcome outcome = trial("{at: 8, remove: {share: 1}}", "", Plan.Engine.AUTO);
    assertEquals(2000, outcome.figure("present_last").value());
    assertTrue(outcome.notes().stream().anyMatch(note -> note.contains("had no effect")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{at: 1, set: {swarm.agents: 5}} | numbers of agents",
        "{at: 1, set: {plant.state.rung.points: 41}} | the states or the actions",
        "{at: 1, set: {horizon: 9}} | horizon",
        "{at: 1, set: {simulation.runs: 9}} | holds for the whole run",
        "{at: 1, set: {cost.wave: 9}} | single value",
        "{at: 1, remove: {where: step > 1}} | step",
        "{at: 1, remove: {share: 2}} | share",
        "{at: 1, remove: {class: ants}} | no class",
        "{at: 1, remove: {}} | which agents"
      })
  void anEventThatCannotHappenIsRefused(String event, String cause) {
    String message =
        assertThrows(
                InputException.class,
                () -> Scenario.parse(LADDER + "simulation: {events: [" + event + "]}"))
            .getMessage();
    assertTrue(message.contains(cause) && message.contains(":13"), message);
  }
}
