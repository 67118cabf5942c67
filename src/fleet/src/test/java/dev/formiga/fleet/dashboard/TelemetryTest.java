package dev.formiga.fleet.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.BroadcasterStatus;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.Controller;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.jr.ob.JSON;

class TelemetryTest {
  @Test
  void theTargetFollowsARepeatingSchedule() {
    Map<String, Object> telemetry =
        write(
            """
            plant:
              type: equations
              state: {x: {range: [0, 10], points: 101}}
              action: {u: {values: [0, 1]}}
              next: {x: {mean: x + u - 0.5, std: 0.2}}
            ideal: {state: {normal: {x: {mean: 3 + t, std: 0.3}}}}
            horizon: 4
            then: repeat
            """,
            "x");
    // The last frame was that of step 6, which is step 2 of the second round.
    assertEquals(5, ((Number) estimate(telemetry).get("target")).doubleValue(), 1e-9);
    assertEquals(3, telemetry.get("overruns"));
  }

  @Test
  void aNamedStatesTargetIsTheMostWantedOne() {
    Map<String, Object> telemetry =
        write(
            """
            plant:
              type: markov
              states: [low, fair, high]
              actions: [wait]
              transitions: {wait: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
            ideal: {state: [2, 1, 3]}
            horizon: 9
            """,
            "state");
    assertEquals(2.0, estimate(telemetry).get("target"));
    assertEquals(List.of("low", "fair", "high"), estimate(telemetry).get("names"));
    assertEquals(List.of(1.0), telemetry.get("here"));
  }

  private static Map<String, Object> write(String yaml, String variable) {
    Scenario scenario = Scenario.parse(yaml);
    Controller controller = Synthesizer.synthesize(scenario).controller();
    Belief belief = new Belief(List.of(new Belief.VariableEstimate(variable, 1, 1, 0, Double.NaN)));
    BroadcasterStatus status =
        new BroadcasterStatus(
            controller,
            true,
            true,
            RunPhase.RUNNING,
            false,
            null,
            7,
            1_000_000,
            7,
            3,
            1,
            7,
            0,
            0,
            belief);
    return JSON.std.mapFrom(new Telemetry(any -> scenario).write(status));
  }

  private static Map<?, ?> estimate(Map<String, Object> telemetry) {
    return (Map<?, ?>) ((List<?>) telemetry.get("estimates")).get(0);
  }
}
