package dev.formiga.fleet.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlantValuesTest {
  private static final String SHARED = "swarm: {agents: 1, coupling: shared}\nperiod: 1\n";

  @Test
  void theTargetFollowsARepeatingSchedule() {
    String yaml =
        """
        plant:
          type: equations
          state: {x: {range: [0, 10], points: 101}}
          action: {u: {values: [0, 1]}}
          next: {x: {mean: x + u - 0.5, std: 0.2}}
        ideal: {state: {normal: {x: {mean: 3 + t, std: 0.3}}}}
        horizon: 4
        then: repeat
        """;
    VirtualWatch watch =
        new VirtualWatch(VirtualWatch.design(yaml + SHARED)).reading("x", 5).pass(7);
    // Step 6 is step 2 of the second round.
    assertEquals(6, watch.view("frame", "step"));
    assertEquals(5, watch.drawn("x/x", "target"), 1e-6);
  }

  @Test
  void aNamedStatesTargetIsTheMostWantedOne() {
    String yaml =
        """
        plant:
          type: markov
          states: [low, fair, high]
          actions: [wait]
          transitions: {wait: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
        ideal: {state: [2, 1, 3]}
        horizon: 9
        simulation: {require: {never: {dry: state == low}}}
        """;
    VirtualWatch watch =
        new VirtualWatch(VirtualWatch.design(yaml + SHARED))
            .sending("{\"state\": \"low\"}")
            .pass(2);
    assertEquals(2, watch.drawn("state/state", "target"));
    assertEquals(
        List.of("low", "fair", "high"),
        ((Map<?, ?>) ((List<?>) watch.view("values")).get(0)).get("names"));
    assertEquals(
        "The scenario rules out state == low, and the reading has state = low.", watch.detail());
  }
}
