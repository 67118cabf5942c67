package dev.formiga.simulator.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;
import dev.formiga.simulator.result.FloorUse;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FloorChartsTest {
  @Test
  void aRobotThatHasLeftIsNotDrawn() {
    Scenario scenario =
        Scenario.parse(
            """
            plant: {type: grid, rows: ["....", "..#."]}
            swarm: {agents: 3}
            ideal: {state: {cost: col}}
            horizon: 3
            simulation: {collisions: block, events: [{at: 2, remove: {share: 1}}]}
            """);
    FloorUse use =
        new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1))
            .run()
            .paths()
            .floor()
            .orElseThrow();
    int[][] robots =
        (int[][]) FloorCharts.of(use, (CellSpace) scenario.plant().states()).get("robots");
    assertEquals(List.of(3, 3, 0, 0), Arrays.stream(robots).map(frame -> frame.length).toList());
  }
}
