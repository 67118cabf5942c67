package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.model.Faults;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.scenario.ScenarioBuilder;
import dev.formiga.simulator.result.Figure;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * A controller from a scenario built in code stores no model. Its filter, its feedback and its
 * broadcaster must still do what they do for the same scenario in YAML.
 */
class BuiltScenarioTest {
  private static final String TANK =
      """
      plant:
        type: equations
        constants: {keep: 0.75}
        state: {x: {range: [0, 2], points: 21}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: keep * x + u / 2, std: 0.125}}
      horizon: 6
      safe_action: {u: 0}
      """;

  private static ScenarioBuilder tank() {
    return Scenario.builder(Scenario.parse(TANK).plant()).horizon(6).safeAction(0);
  }

  private static List<Figure> figures(Scenario scenario) {
    return new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1)).run().figures();
  }

  @Test
  void aBroadcasterFiltersASharedPlantOverFaultyLinks() {
    Scenario written =
        Scenario.parse(
            TANK
                + """
        ideal: {state: {normal: {x: {mean: 1, std: 0.25}}}}
        swarm: {agents: 8, coupling: shared}
        sensor: {y: {mean: keep * x, std: 0.1}}
        simulation: {runs: 5, truth: {keep: 0.7}, faults: {loss: 0.2, restart: 3, sensor: {bias: 0.1}}}
        """);
    Faults faults =
        new Faults(
            new Faults.LinkFaults(0.2, 1, 0, 0, 0),
            Faults.NONE.agents(),
            Faults.NONE.outage(),
            3,
            new Faults.SensorFaults(null, Faults.ReadingError.of(0.1), 0));
    Scenario built =
        tank()
            .idealState(s -> s.normal("x", 1, 0.25))
            .sharedPlant(8)
            .sensor("y", "keep * x", "0.1")
            .simulation(s -> s.runs(5).truth(Map.of("keep", 0.7)).faults(faults))
            .build();
    assertEquals(figures(written), figures(built));
  }

  @Test
  void aBroadcasterCorrectsAFleetThatTracksALiveSignal() {
    Scenario written =
        Scenario.parse(
            TANK
                + """
        objective: {type: track, output: x, reference: 1, weight: 50}
        swarm: {agents: 200}
        simulation: {runs: 3, reference: 1.1, vary: {keep: 0.1}, require: {tracking_rms: 0.2}}
        """);
    Scenario built =
        tank()
            .track("x", new double[] {1, 1, 1, 1, 1, 1}, 50)
            .independentAgents(200)
            .simulation(
                s ->
                    s.runs(3)
                        .reference(1.1, 1.1, 1.1, 1.1, 1.1, 1.1)
                        .vary(Map.of("keep", 0.1))
                        .require("tracking_rms", 0.2))
            .build();
    assertEquals(figures(written), figures(built));
  }
}
