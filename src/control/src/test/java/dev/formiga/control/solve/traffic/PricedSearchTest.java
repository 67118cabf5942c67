package dev.formiga.control.solve.traffic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.ThreadLimit;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Traffic beside other terms, against exact chains and against the convex design. */
class PricedSearchTest {
  private static final String CORRIDOR =
      """
      plant: {type: grid, rows: ["...."]}
      swarm: {agents: 2}
      outputs: {last: col == 3}
      horizon: infinite
      objective: [{type: traffic}, %s]
      """;

  private static final String EASTWARD = "cost: -col\n";

  private static final String LAST_CELL =
      "{type: limit, output: last, total: true, risk: expected, %s}";

  /** A short way through a zone, and a long one round it. */
  private static final String ONE_ROBOT =
      """
      plant:
        type: grid
        rows: [".....", ".###.", "....."]
        zones: {people: row == 0 and col == 2}
        state: {loaded: {values: [0, 1]}}
        next: {loaded: "if(row == 0 and col == 0, 1, if(row == 0 and col == 4, 0, loaded))"}
      swarm: {agents: 1}
      cost: -loaded*(row == 0 and col == 4)
      outputs: {near: people}
      effort: 0.0005
      horizon: infinite
      objective: [%s]
      """;

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  static double eastwardCost(double[] robots) {
    return -(robots[1] + 2 * robots[2] + 3 * robots[3]) / 2;
  }

  /** The least of a function of the exact occupancy that a random search over all laws finds. */
  private static double leastOverLaws(ToDoubleFunction<double[]> cost) {
    SplittableRandom random = new SplittableRandom(1);
    double[][] law = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}};
    double least = Double.POSITIVE_INFINITY;
    for (int k = 0; k < 600; k++) {
      double[][] tried = new double[law.length][];
      for (int cell = 0; cell < law.length; cell++) {
        tried[cell] =
            Arrays.stream(law[cell]).map(w -> w * Math.exp(0.4 * random.nextGaussian())).toArray();
      }
      double value = cost.applyAsDouble(TwoRobotChain.occupancy(tried));
      if (!(value < least)) continue;
      least = value;
      law = tried;
    }
    return least;
  }

  @Test
  void twoRobotsKeepALimitInTheirExactChainAtNearlyTheLeastCost() {
    Design design = design(CORRIDOR.formatted(LAST_CELL.formatted("max: 0.5")) + EASTWARD);
    double[] robots = TwoRobotChain.occupancy(design);
    assertTrue(robots[3] <= 0.5 * 1.001, "in the last cell " + robots[3]);
    double least = leastOverLaws(z -> eastwardCost(z) + 10 * Math.max(0, z[3] - 0.5));
    // The margin and the room that may be left unused are each some 4% of the limit. A robot that
    // gives up the last cell for that long costs one cell's worth, and so may the one behind it.
    assertEquals(least, eastwardCost(robots), 0.08 * 0.5 + 0.02 * Math.abs(least));
    assertFalse(design.controller().takesFeedback());
  }

  @Test
  void twoRobotsWithNoCostSpreadAsATargetSaysOnAnyNumberOfThreads() {
    String yaml = CORRIDOR.formatted("{type: density, target: [4, 1, 2, 3]}");
    Design design = design(yaml);
    double[] robots = TwoRobotChain.occupancy(design);
    double[] target = {0.4, 0.1, 0.2, 0.3};
    double distance = 0;
    for (int cell = 0; cell < target.length; cell++)
      distance += Math.abs(robots[cell] / 2 - target[cell]) / 2;
    // Robots that walk at random, as they do at first, are at a distance of 0.2.
    assertTrue(distance < 0.02, "total variation " + distance);
    Design alone = new ThreadLimit(1).call(() -> design(yaml));
    assertEquals(design.controller().digest(), alone.controller().digest());
  }

  @Property(tries = 2, seed = "7", shrinking = ShrinkingMode.OFF)
  void oneRobotCostsLittleMoreThanTheConvexOptimum(@ForAll @IntRange(min = 3, max = 20) int most) {
    String limit = "{type: limit, output: near, risk: expected, max: %s}".formatted(most / 100.0);
    Design convex = design(ONE_ROBOT.formatted(limit));
    Design lanes = design(ONE_ROBOT.formatted(limit + ", {type: traffic}"));
    assertTrue(planned(lanes, "near") <= most / 100.0);
    assertEquals(convex.cost(), lanes.cost(), 0.05 * Math.abs(convex.cost()));
  }

  private static double planned(Design design, String output) {
    return (Double) ((Map<?, ?>) design.solution().figures().get("planned")).get(output);
  }

  @Test
  void aLimitThatIsSlackLeavesTheLawAsItIs() {
    String yaml = CORRIDOR.formatted("{type: limit, per: cell, max: 1 - (col == 0)/2}") + EASTWARD;
    Design alone = design(yaml.replaceFirst(", \\{type: limit.*", "]"));
    assertEquals(
        alone.controller().law().finite().orElseThrow().totals(0),
        design(yaml).controller().law().finite().orElseThrow().totals(0));
  }

  @Test
  void aGroupThatMustBeEmptyIsNeverEntered() {
    Design design = design(CORRIDOR.formatted("{type: limit, per: cell, max: col < 3}") + EASTWARD);
    assertEquals(0, TwoRobotChain.occupancy(design)[3]);
  }

  @Test
  void aLimitThatBlockingPutsOutOfReachIsRefusedWithTheNearest() {
    // Robots that passed through each other could both stay in the last cell.
    String yaml = CORRIDOR.formatted(LAST_CELL.formatted("min: 1.5")) + EASTWARD;
    String message = assertThrows(InputException.class, () -> design(yaml)).getMessage();
    assertTrue(message.contains("no law was found"), message);
    double nearest = Double.parseDouble(message.replaceAll("(?s).*min to ([\\d.]*\\d).*", "$1"));
    assertTrue(nearest > 0.95 && nearest <= 1, message);
  }

  @Test
  void aLimitThatBreaksOnlyLongAfterARehearsalIsRefused() {
    // Every robot wears out in the end, but only about 6% have in a rehearsal's second half.
    String yaml =
        """
        plant:
          type: grid
          rows: [".."]
          state: {worn: {values: [0, 1]}}
          random: {fault: {values: [0, 1], weights: [50000, 1]}}
          next: {worn: "max(worn, fault)"}
        swarm: {agents: 1}
        initial: {forbid: worn}
        objective: [{type: traffic}, {type: limit, output: worn, max: 0.4, risk: expected}]
        horizon: infinite
        """;
    String message = assertThrows(InputException.class, () -> design(yaml)).getMessage();
    assertTrue(message.contains("no law was found"), message);
  }

  @Test
  void aRiskTooSmallToRehearseIsRefusedBeforeAnyWork() {
    Scenario scenario =
        Scenario.parse(
            CORRIDOR.formatted("{type: limit, output: last, max: 0.4, risk: 1e-9}") + EASTWARD);
    String message =
        assertThrows(InputException.class, () -> new Synthesizer(scenario)).getMessage();
    assertTrue(message.contains("Give a risk of at least"), message);
  }
}
