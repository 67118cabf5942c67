package dev.formiga.control.solve.traffic;

import static dev.formiga.control.solve.traffic.PricedSearchTest.eastwardCost;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.compute.ThreadLimit;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.ExponentialLaw;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Exponential laws beside traffic, against an exact chain and against the free lanes. */
class FeaturedLanesTest {
  private static final String CORRIDOR =
      """
      plant: {type: grid, rows: ["...."]}
      swarm: {agents: 2}
      horizon: infinite
      controller: {family: exponential, features: [%s]}
      """;

  private static final String LAST_CELL =
      """
      cost: -col
      objective:
        - {type: traffic}
        - {type: limit, output: col == 3, total: true, risk: expected, max: %s}
      """;

  private static final String RING =
      """
      plant:
        type: grid
        rows: ["....", ".##.", "...."]
        slip: 0.02
        state: {loaded: {values: [0, 1]}}
        next: {loaded: "if(col == 0, 1, if(col == 3, 0, loaded))"}
      swarm: {agents: 4}
      cost: -loaded*(col == 3)
      objective: {type: traffic}
      horizon: infinite
      controller: {family: exponential, features: [%s]}
      """;

  private static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  /** The least of a function of the exact occupancy, over a grid of weights on east and west. */
  private static double leastOverWeights(boolean weighsWest, ToDoubleFunction<double[]> cost) {
    double spacing = weighsWest ? 0.5 : 0.02;
    double least = Double.POSITIVE_INFINITY;
    for (double east = -5; east <= 5; east += spacing) {
      for (double west = weighsWest ? -5 : 0; west <= (weighsWest ? 5 : 0); west += spacing) {
        // The ideal action gives a move into a wall to stay.
        double[] inner = {3, Math.exp(east), Math.exp(west)};
        double[][] law = {{4, inner[1], 0}, inner, inner, {4, 0, inner[2]}};
        least = Math.min(least, cost.applyAsDouble(TwoRobotChain.occupancy(law)));
      }
    }
    return least;
  }

  @Test
  void twoWeightsCostNearlyTheLeastInTheExactChain() {
    // Robots that always went east would park in the last two cells, and miss the second.
    ToDoubleFunction<double[]> cost = robots -> -(robots[1] + 2 * robots[2]) / 2;
    Design design =
        design(
            CORRIDOR.formatted("east, west")
                + "cost: -(col == 1) - 2*(col == 2)\nobjective: {type: traffic}");
    double least = leastOverWeights(true, cost);
    double found = cost.applyAsDouble(TwoRobotChain.occupancy(design));
    assertEquals(least, found, 0.02 * Math.abs(least));
  }

  @Test
  void oneWeightKeepsALimitAtNearlyTheLeastCostOnAnyNumberOfThreads() {
    String yaml = CORRIDOR.formatted("east") + LAST_CELL.formatted(0.7);
    Design design = design(yaml);
    double[] robots = TwoRobotChain.occupancy(design);
    assertTrue(robots[3] <= 0.7, "in the last cell " + robots[3]);
    // The margin and the room that may be left unused are each some 4% of the limit.
    double least = leastOverWeights(false, z -> z[3] > 0.7 * 0.92 ? 0 : eastwardCost(z));
    assertTrue(eastwardCost(robots) <= least, eastwardCost(robots) + " against " + least);
    Design alone = new ThreadLimit(1).call(() -> design(yaml));
    assertEquals(design.controller().digest(), alone.controller().digest());
  }

  @Test
  void aLimitThatNoWeightKeepsIsRefused() {
    // A weight on stay leaves the robots spread symmetrically, with at least 0.4 in the last cell.
    String yaml = CORRIDOR.formatted("stay") + LAST_CELL.formatted(0.1);
    String message = assertThrows(InputException.class, () -> design(yaml)).getMessage();
    assertTrue(message.contains("no law was found") && message.contains("features"), message);
  }

  @Test
  void aFeatureForEachChoiceComesNearTheFreeLanes() {
    StringJoiner features = new StringJoiner(", ");
    for (String move : List.of("north", "east", "south", "west")) {
      for (int k = 0; k < 24; k++) features.add(move + "*(8*row + 2*col + loaded == " + k + ")");
    }
    Synthesizer synthesizer = new Synthesizer(Scenario.parse(RING.formatted(features)));
    Design design = synthesizer.solve(Progress.NONE);
    assertInstanceOf(ExponentialLaw.class, design.controller().law());
    double free = synthesizer.freeCost(Progress.NONE).orElseThrow();
    // A lap takes 10 steps, and in one-way lanes the other robots add less than as many again.
    assertTrue(free < -1.0 / 20, "free cost " + free);
    assertEquals(free, design.cost(), 0.03 * Math.abs(free));
  }

  @Test
  void weightsUndoAnIdealActionThatAlmostNeverMoves() {
    Design design =
        design(
            CORRIDOR.formatted("east, west")
                + "ideal: {action: {weights: {east: 1e-12, west: 1e-12}, others: 1}}\n"
                + "cost: -col\nobjective: {type: traffic}");
    // The robots end in the last two cells, and the floor under moves lets one step back at times.
    assertEquals(-2.5, eastwardCost(TwoRobotChain.occupancy(design)), 0.01);
  }

  @Test
  void noWeightLeadsToAForbiddenState() {
    Design design =
        design(
            CORRIDOR.formatted("east, west")
                + "cost: -col\nforbid: col == 3\ninitial: {forbid: col == 3}\n"
                + "objective: {type: traffic}");
    double[] robots = TwoRobotChain.occupancy(design);
    assertEquals(0, robots[3]);
    assertEquals(-1.5, eastwardCost(robots), 0.01);
  }

  @Property(tries = 10, seed = "3", shrinking = ShrinkingMode.OFF)
  void whatIsRehearsedIsWhatIsStoredAndKeepsEveryMovePossible(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    // The features differ in scale, and one is redundant and one has no effect.
    String features =
        "stay, %s*loaded*east, (row - 1)*(east - west), 3*stay, col + 0*east, %s*col*north"
            .formatted(Math.pow(10, random.nextInt(-6, 6)), random.nextGaussian());
    Scenario scenario = Scenario.parse(RING.formatted(features));
    TrafficModel model = new TrafficModel(scenario.location(), List.of(new FiniteMdp(scenario)));
    FleetFamily family = new FleetFamily(model);
    double[][] costs = model.table();
    double[] ofAction = random.doubles(model.actions, 0, 30).toArray();
    Arrays.setAll(costs, u -> random.doubles(model.states, 0, 1 + ofAction[u]).toArray());
    FleetFamily.Member member = family.nearest(new LoneRobot(model).tilt(costs, 0.3));

    double[][] stored = family.laws(member).get(0).finite().orElseThrow().table(0);
    double[][] again = family.nearest(member.table()).table();
    assertArrayEquals(Rehearsal.units(stored), Rehearsal.units(member.table()));
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        assertEquals(stored[u][x], again[u][x], 1e-6 * stored[u][x]);
        assertEquals(model.allows(x, u), stored[u][x] > Math.exp(-19) / model.actions);
      }
    }
  }
}
