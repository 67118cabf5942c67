package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Figure;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class WallsTest {
  private static final Scenario ROOM =
      Scenario.parse(
          """
          plant: {type: grid, rows: ["...", ".#."], slip: 0.1}
          ideal: {state: plant}
          horizon: 1
          swarm: {agents: 500}
          """);

  /** A law that equals the ideal costs nothing on every path, so only rounding is allowed for. */
  private static void assertCostsNothing(Controller controller) {
    Figure cost =
        new Trial(ROOM, controller, Plan.of(1).withRuns(2))
            .run().figures().stream()
                .filter(figure -> figure.name().equals("cost"))
                .findFirst()
                .orElseThrow();
    assertEquals(0, cost.value(), 1e-7);
    assertEquals(0, cost.predicted(), 1e-7);
  }

  @Test
  void theIdealCostsNothingWithOrWithoutItsBlockedMoves() {
    Controller designed = Synthesizer.synthesize(ROOM).controller();
    assertCostsNothing(designed);
    double[][] uniform = new double[5][5];
    for (double[] row : uniform) Arrays.fill(row, 0.2);
    TableBuilder table = new TableBuilder(designed.states(), designed.actions(), 1);
    table.add(0, uniform);
    assertCostsNothing(
        new Controller(
            table.build(), designed.schedule(), designed.swarm(), designed.safeAction(), null));
  }
}
