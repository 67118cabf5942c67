package dev.formiga.control.model;

import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Designs;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.IndependentCoupling;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.FiniteLaw;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockedMovesTest {
  private static final String MAP = "plant: {type: grid, rows: ['...', '.#.'], slip: 0.1}\n";
  private static final String CORNER = "ideal: {state: {cost: 2*(row + col)}}\n";

  /** The cell that stay, north, east, south and west lead to from each cell, or −1 for a wall. */
  private static final int[][] LEADS_TO = {
    {0, -1, 1, 3, -1}, {1, -1, 2, -1, 0}, {2, -1, -1, 4, 1}, {3, 0, -1, -1, -1}, {4, 2, -1, -1, -1}
  };

  private static double[] lawAt(FiniteLaw law, int step, int cell) {
    return Arrays.stream(law.table(step)).mapToDouble(row -> row[cell]).toArray();
  }

  private static FiniteLaw lawOf(String yaml) {
    return (FiniteLaw) design(MAP + yaml).controller().law();
  }

  private static FiniteLaw nominalOf(Design design) {
    return (FiniteLaw) ((SafeAction.Nominal) design.controller().safeAction()).law();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CORNER + "horizon: 5",
        CORNER + "horizon: infinite",
        CORNER + "horizon: 5\ncontroller: {family: categorical, min: 0.05, max: 0.3}",
        CORNER + "horizon: infinite\ncontroller: {family: categorical, min: {north: 0.1}}",
        CORNER + "horizon: 5\ncontroller: {family: mixture, components: [[0,1,0,0,0], uniform]}",
        CORNER + "horizon: 5\ncontroller: {family: mixture, components: [{cost: action*col}]}",
        CORNER + "horizon: 5\ncontroller: {family: exponential, features: [action == 1]}",
        CORNER + "horizon: infinite\ncontroller: {family: exponential, features: [action == 4]}",
        CORNER + "horizon: 5\nswarm: {agents: 50}\nobjective: {type: density}",
        CORNER
            + "horizon: 5\nswarm: {agents: 50}\nobjective: {type: density}\ncontroller: {family: categorical, min: 0.02, max: 0.4}",
        "horizon: 5\nswarm: {agents: 50}\nobjective: {type: track, output: col, reference: 0.5, weight: 5}",
        "horizon: 5\nideal: {state: uniform, action: {cost: t*action*row/9, forbid: action == 0}}"
      })
  void noLawAndNoNominalSafeActionCommandsABlockedMove(String yaml) {
    Design design = design(MAP + yaml + "\nsafe_action: nominal");
    for (FiniteLaw law : List.of((FiniteLaw) design.controller().law(), nominalOf(design))) {
      for (int step = 0; step < law.steps(); step++) {
        for (int cell = 0; cell < LEADS_TO.length; cell++) {
          double[] chances = lawAt(law, step, cell);
          assertEquals(1, Arrays.stream(chances).sum(), 1e-9);
          for (int u = 0; u < chances.length; u++)
            assertTrue(LEADS_TO[cell][u] >= 0 || chances[u] == 0);
        }
      }
    }
  }

  @Test
  void theCostIsThatOfTheSameChainWithNoWalls() {
    StringBuilder chain =
        new StringBuilder("plant: {type: markov, states: 5, actions: 5, transitions: {");
    for (int u = 0; u < 5; u++) {
      double[][] matrix = new double[5][5];
      for (int x = 0; x < 5; x++) {
        for (int made = 0; made < 5; made++)
          matrix[x][LEADS_TO[x][made] < 0 ? x : LEADS_TO[x][made]] += made == u ? 0.9 : 0.025;
      }
      chain.append(u).append(": ").append(Arrays.deepToString(matrix)).append(", ");
    }
    String rest = "ideal: {state: [9, 4, 1, 2, 7], action: [1, 2, 3, 4, 5]}\nhorizon: 6";
    assertEquals(design(chain + "}}\n" + rest).cost(), design(MAP + rest).cost(), 1e-12);
  }

  @Test
  void aBlockedMovesWeightGoesToStayUnlessThatIsForbidden() {
    String rest = "]}\nhorizon: 1\nsafe_action: nominal";
    assertArrayEquals(
        new double[] {8 / 15.0, 0, 3 / 15.0, 4 / 15.0, 0},
        lawAt(
            nominalOf(design(MAP + "ideal: {state: uniform, action: [1, 2, 3, 4, 5" + rest)), 0, 0),
        1e-8);
    assertArrayEquals(
        new double[] {0, 0, 3 / 7.0, 4 / 7.0, 0},
        lawAt(
            nominalOf(design(MAP + "ideal: {state: uniform, action: [0, 2, 3, 4, 5" + rest)), 0, 0),
        1e-8);
    Designs.assertRefused(
        MAP + "ideal: {state: uniform, action: [0, 1, 0, 0, 0" + rest, "no controller exists");
  }

  @Test
  void aComponentStaysWhereItWouldHitAWall() {
    String family = "horizon: 1\ncontroller: {family: mixture, components: [[0, 3, 1, 0, 0]]}";
    assertArrayEquals(
        new double[] {0.75, 0, 0.25, 0, 0}, lawAt(lawOf(CORNER + family), 0, 0), 1e-8);
    String restless =
        "ideal: {state: uniform, action: [0, 1, 1, 1, 1]}\ninitial: [1, 0, 0, 0, 0]\n";
    assertArrayEquals(new double[] {0, 0, 1, 0, 0}, lawAt(lawOf(restless + family), 0, 0), 1e-8);
  }

  @Test
  void stayPassesItsMaxOnlyWhereTheWallsLeaveNothingElse() {
    FiniteLaw law = lawOf(CORNER + "horizon: 2\ncontroller: {family: categorical, max: 0.4}");
    assertEquals(0.4, lawAt(law, 0, 0)[0], 1e-8);
    assertArrayEquals(new double[] {0.6, 0.4, 0, 0, 0}, lawAt(law, 0, 3), 1e-8);
  }

  @Test
  void aStoredLawThatCommandsBlockedMovesKeepsItsCost() {
    FiniteMdp problem = new FiniteMdp(Scenario.parse(MAP + "ideal: {state: plant}\nhorizon: 1"));
    double[][] uniform = new double[5][5];
    for (double[] row : uniform) Arrays.fill(row, 0.2);
    TableBuilder table = new TableBuilder(problem.plant().states(), problem.plant().actions(), 1);
    table.add(0, uniform);
    PolicyEvaluation prediction =
        new PolicyEvaluation(new IndependentCoupling(problem, Projection.FREE), table.build());
    prediction.advance();
    assertEquals(0, prediction.cost(), 1e-8); // The law is the ideal as stated.
  }
}
