package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.compute.ThreadLimit;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.AgentPaths;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Robots that block each other, the lanes that are designed for them, and their paths. */
class CollisionsTest {
  private static final int CELLS = 4;
  private static final double SLIP = 0.2;
  private static final double[] WEIGHTS = {1, 1, 4, 1, 2}; // stay, north, east, south, west
  private static final int[] RIGHT = {0, 0, 1, 0, -1};

  private static final String CORRIDOR =
      """
      plant: {type: grid, rows: ["...."], slip: 0.2}
      swarm: {agents: 2}
      ideal: {state: plant, action: {weights: {east: 4, west: 2}, others: 1}}
      outputs: {place: col}
      horizon: infinite
      safe_action: stay
      simulation: {collisions: block, steps: 600, runs: 40%s}
      """;

  /** A ring round one block, whose two sides are too narrow for robots to pass each other. */
  private static final String RING =
      """
      plant:
        type: grid
        rows: ["........", "..####..", "........"]
        slip: 0.02
        state: {loaded: {values: [0, 1]}}
        next: {loaded: "if(col == 0, 1, if(col == 7, 0, loaded))"}
      swarm: {agents: 6}
      cost: %s
      outputs: {deliveries: loaded*(col == 7)}
      horizon: infinite
      simulation: {collisions: block, steps: 1000, runs: 10}
      """;

  /**
   * On that ring, carts step sideways and carry goods east, and trucks turn and carry them west.
   */
  private static final String MIXED_RING =
      """
      swarm:
        classes:
          carts:
            agents: 3
            scenario:
              plant:
                type: grid
                rows: ["........", "..####..", "........"]
                slip: 0.02
                state: {loaded: {values: [0, 1]}}
                next: {loaded: "if(col == 0, 1, if(col == 7, 0, loaded))"}
              cost: -loaded*(col == 7)
              outputs: {east: loaded*(col == 7)}
              safe_action: stay
          trucks:
            agents: 2
            scenario:
              plant:
                type: grid
                rows: ["........", "..####..", "........"]
                motion: turn
                state: {full: {values: [0, 1]}}
                next: {full: "if(col == 7, 1, if(col == 0, 0, full))"}
              initial: {forbid: col > 0}
              cost: -5*full*(col == 0)
              outputs: {west: full*(col == 0)}
              safe_action: stay
      horizon: infinite
      simulation: {collisions: block, steps: 1000, runs: 10}
      """;

  private static final String TRAFFIC = "objective: {type: traffic}\n";

  /** Frames that come twice change nothing, but they bring in the real agents. */
  @ParameterizedTest
  @ValueSource(strings = {"", ", faults: {repeat: 0.5}"})
  void twoRobotsSettleAsTheirExactChainDoes(String faults) {
    assertSettlesAsTheExactChain(CORRIDOR.formatted(faults));
  }

  private static void assertSettlesAsTheExactChain(String yaml) {
    double[][] joint = new double[CELLS][CELLS];
    joint[0][1] = 1;
    for (int t = 0; t < 500; t++) {
      double[][] one = transposed(moveFirst(transposed(moveFirst(joint))));
      double[][] other = moveFirst(transposed(moveFirst(transposed(joint))));
      for (int a = 0; a < CELLS; a++) {
        for (int b = 0; b < CELLS; b++) joint[a][b] = (one[a][b] + other[a][b]) / 2;
      }
    }
    double place = 0;
    double beside = 0;
    for (int a = 0; a < CELLS; a++) {
      for (int b = 0; b < CELLS; b++) {
        place += joint[a][b] * (a + b);
        beside += Math.abs(a - b) == 1 ? joint[a][b] : 0;
      }
    }
    Outcome outcome = TestScenarios.run(yaml, Plan.of(3));
    assertNear(place, outcome.figure("place_mean"));
    assertNear(beside, outcome.figure("crowding"));
  }

  /** Two classes of one robot each are the same chain as one class of two. */
  @ParameterizedTest
  @ValueSource(strings = {"", ", faults: {repeat: 0.5}"})
  void robotsOfTwoClassesSettleAsThatChainDoes(String faults) {
    String yaml =
        """
        swarm:
          classes:
            one:
              agents: 1
              scenario: &robot
                plant: {type: grid, rows: ["...."], slip: 0.2}
                ideal: {state: plant, action: {weights: {east: 4, west: 2}, others: 1}}
                outputs: {place: col}
                safe_action: stay
            other: {agents: 1, scenario: *robot}
        horizon: infinite
        simulation: {collisions: block, steps: 600, runs: 40%s}
        """;
    assertSettlesAsTheExactChain(yaml.formatted(faults));
  }

  /** The distribution of both robots' columns once the first has had its turn. */
  private static double[][] moveFirst(double[][] joint) {
    double[][] next = new double[CELLS][CELLS];
    for (int a = 0; a < CELLS; a++) {
      for (int b = 0; b < CELLS; b++) {
        double free = 0;
        for (int u = 0; u < 5; u++) free += a + RIGHT[u] == b ? 0 : WEIGHTS[u];
        for (int u = 0; a != b && u < 5; u++) {
          if (a + RIGHT[u] == b) continue;
          int chosen = u == 2 || u == 4 ? u : 0;
          if (a + RIGHT[u] < 0 || a + RIGHT[u] >= CELLS) chosen = 0;
          for (int made = 0; made < 5; made++) {
            int to = a + RIGHT[made];
            if (to < 0 || to >= CELLS || to == b) to = a;
            next[to][b] += joint[a][b] * WEIGHTS[u] / free * (made == chosen ? 1 - SLIP : SLIP / 4);
          }
        }
      }
    }
    return next;
  }

  private static double[][] transposed(double[][] joint) {
    double[][] swapped = new double[CELLS][CELLS];
    for (int a = 0; a < CELLS; a++) {
      for (int b = 0; b < CELLS; b++) swapped[b][a] = joint[a][b];
    }
    return swapped;
  }

  /** Student's t with 39 degrees of freedom passes 5 for about 1 seed in 80,000. */
  private static void assertNear(double expected, Figure figure) {
    assertEquals(expected, figure.value(), 5 * figure.stderr(), figure.name());
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{loss: 0.3, dead: 0.2, stuck: 0.2, sensor: {noise: {row: 0.4}}}"})
  void robotsThatTurnAndDrainABatteryNeverShareACellOrJump(String faults) {
    String yaml =
        """
        plant:
          type: grid
          rows: ["....", ".#..", "...."]
          motion: turn
          slip: 0.1
          state: {battery: {range: [0, 1], points: 6}}
          next: {battery: {mean: 0.9*battery + 0.05, std: 0.02}}
        swarm: {agents: 8}
        cost: col
        horizon: 60
        safe_action: nominal
        simulation: {collisions: block, runs: 1, faults: %s}
        """;
    Recording recording = recordPaths(yaml.formatted(faults));
    double[][] steps = recording.paths().get(0).steps();
    int moves = 0;
    int longest = 0;
    int[] waited = new int[8];
    for (int t = 0; t < steps.length; t++) {
      Set<List<Double>> taken = new HashSet<>();
      for (int robot = 0, at = 0; robot < 8; robot++, at += 5) {
        assertTrue(taken.add(List.of(steps[t][at], steps[t][at + 1])));
        if (t == 0) continue;
        double way =
            Math.abs(steps[t][at] - steps[t - 1][at])
                + Math.abs(steps[t][at + 1] - steps[t - 1][at + 1]);
        assertTrue(way <= 1);
        moves += (int) way;
        waited[robot] = way == 0 ? waited[robot] + 1 : 0;
        longest = Math.max(longest, waited[robot]);
      }
    }
    assertTrue(moves > 0);
    assertEquals(longest, recording.brief().figure("longest_wait").value());
  }

  @Test
  void robotsOfDifferentClassesNeverShareACellEvenAfterSomeHaveLeft() {
    String yaml =
        MIXED_RING.replace(
            "steps: 1000, runs: 10",
            "steps: 200, runs: 1, faults: {loss: 0.2}, events: [{at: 100, remove: {class: carts}}]");
    List<AgentPaths> classes = recordPaths(yaml).paths();
    for (int t = 0; t <= 200; t++) {
      Set<List<Double>> taken = new HashSet<>();
      for (AgentPaths paths : classes) {
        double[] step = paths.steps()[t];
        for (int at = 0; at < step.length; at += step.length / paths.agents().length) {
          if (!Double.isNaN(step[at])) taken.add(List.of(step[at], step[at + 1]));
        }
      }
      assertEquals(t < 100 ? 5 : 2, taken.size(), "step " + t);
    }
  }

  @Test
  void classesThatCannotShareAFloorAreRefused() {
    assertRefused(
        MIXED_RING.replaceFirst("####", "###."), "the class \"trucks\" has another than \"carts\"");
    assertRefused(
        MIXED_RING.replace("cost: -loaded", "initial: {forbid: col > 0}\n        cost: -loaded"),
        "initial allows 3, and other classes may take 3 of them");
    Scenario blocking =
        Scenario.parse(RING.formatted("col").replace(", steps: 1000, runs: 10", ""));
    InputException refusal =
        assertThrows(InputException.class, () -> Scenario.fleet().agentClass("carts", blocking, 2));
    assertTrue(refusal.getMessage().contains("states more than its own"), refusal.getMessage());
  }

  private static void assertRefused(String yaml, String reason) {
    InputException refusal =
        assertThrows(InputException.class, () -> new Synthesizer(Scenario.parse(yaml)));
    assertTrue(refusal.getMessage().contains(reason), refusal.getMessage());
  }

  @Test
  void lanesKeepEveryClassDelivering() {
    Scenario scenario = Scenario.parse(MIXED_RING + TRAFFIC);
    Design design = Synthesizer.synthesize(scenario);
    Outcome lanes = new Trial(scenario, design, Plan.of(1)).run();
    // A truck's lap takes 22 steps at most, and a cart that follows one is no slower.
    double east = lanes.figure("east_mean").value();
    double west = lanes.figure("west_mean").value();
    assertTrue(east > 0.5 * 3 / 22 && west > 0.5 * 2 / 22, east + " and " + west);
    // The figures count steps that are one apart, so each robot may add or lose one delivery in
    // 500.
    assertEquals(-(east + 5 * west) / 5, lanes.figure("cost").value(), (3 + 5 * 2) / 5.0 / 500);
  }

  @Test
  void robotsThatCannotStartApartAreRefused() {
    assertRefused(
        CORRIDOR.formatted("") + "initial: {forbid: col > 0}\n",
        "2 robots cannot start on distinct cells");
  }

  @Test
  void lanesDeliverWhereACrowdBlindLawJamsWhateverTheThreadsOrTheCostsScale() {
    String cost = "-loaded*(col == 7)";
    Scenario scenario = Scenario.parse(RING.formatted(cost) + TRAFFIC);
    Design design = Synthesizer.synthesize(scenario);
    Outcome lanes = new Trial(scenario, design, Plan.of(1)).run();
    Outcome blind = TestScenarios.run(RING.formatted(cost) + "effort: 0.002\n", Plan.of(1));
    // A lap takes 18 steps at most, so six robots that never met would deliver 1/3 a step or more.
    double deliveries = lanes.figure("deliveries_mean").value();
    assertTrue(deliveries > 0.25, "lanes " + deliveries);
    assertTrue(blind.figure("deliveries_mean").value() < deliveries / 2);
    assertEquals(-deliveries / 6, lanes.figure("cost").value(), 1e-3); // They are a step apart.

    Scenario scaled = Scenario.parse(RING.formatted("8 + 1024*" + cost) + TRAFFIC);
    Design alone = new ThreadLimit(1).call(() -> Synthesizer.synthesize(scaled));
    assertEquals(
        design.controller().law().finite().orElseThrow().totals(0),
        alone.controller().law().finite().orElseThrow().totals(0));
    assertEquals(8 + 1024 * design.cost(), alone.cost(), 1e-6);
  }

  @Test
  void robotsThatTurnAndNeverSlipDoNotWaitForEver() {
    String yaml = RING.formatted("-loaded*(col == 7)").replace("slip: 0.02", "motion: turn");
    Outcome outcome = TestScenarios.run(yaml + TRAFFIC, Plan.of(1));
    // A lap takes 22 steps at most with its turns, so six robots that never met would deliver 6/22.
    assertTrue(outcome.figure("deliveries_mean").value() > 3.0 / 22);
    assertTrue(outcome.figure("longest_wait").value() < 500);
  }

  @Test
  void trafficIsRefusedWhereItHasNoMeaning() {
    String yaml = RING.formatted("-loaded") + TRAFFIC;
    for (String wrong : List.of(yaml.replace("infinite", "10"), yaml.replace("-loaded", "3"))) {
      assertRefused(wrong, "traffic");
    }
  }

  @Test
  void pathsHaveARowForEachStepOfEachAgent(@TempDir Path folder) throws IOException {
    String yaml =
        """
        plant: {type: grid, rows: ["...", "..."], cell: 0.5}
        swarm: {agents: 2}
        ideal: {state: plant, action: {weights: {east: 1}, others: 0}}
        initial: {forbid: row + col > 0}
        horizon: 1
        """;
    List<AgentPaths> paths = recordPaths(yaml).paths();
    PathTable.write(paths, folder.resolve("paths.csv"));
    assertEquals(
        List.of(
            "t,agent,row,col,action,x,y",
            "0,0,0,0,east,0.25,0.75",
            "0,1,0,0,east,0.25,0.75",
            "1,0,0,1,,0.75,0.75",
            "1,1,0,1,,0.75,0.75"),
        Files.readAllLines(folder.resolve("paths.csv")));
  }

  private static Recording recordPaths(String yaml) {
    Scenario scenario = Scenario.parse(yaml);
    return new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(2))
        .withPaths()
        .simulate(Progress.NONE);
  }
}
