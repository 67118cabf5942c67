package dev.formiga.control.model.plants.grid;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Designs;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GridPlantTest {
  private static final double SLIP = 0.2;
  private static final String FLOOR = "plant: {type: grid, rows: ['....', '.#..', '....'], ";

  /** A parcel comes at the top left cell if the robot stays, and is left at the right edge. */
  private static final String COURIER =
      FLOOR
          + """
          slip: 0.2, motion: %s, closed: col >= 2 and row == 2, zones: {shelf: x < 1 and y > 2},
            state: {loaded: {values: [0, 1]}}, random: {parcel: {values: [0, 1], weights: [3, 7]}},
            next: {loaded: 'if(loaded, col < 3, shelf and stay and parcel)'}}
          """;

  @TempDir Path folder;

  /** The chance of each next state, from the manual's description and not from the tables. */
  private static double[] described(CellSpace states, int state, int action) {
    double[] from = states.point(state);
    boolean turns = from.length == 4;
    int last = from.length - 1;
    double loaded = from[1] < 3 ? from[last] : 0;
    if (from[last] == 0 && from[0] == 0 && from[1] == 0 && action == 0) loaded = 0.7;
    double[] chances = new double[states.size()];
    for (int move = 0; move < (turns ? 4 : 5); move++) {
      double chance = move == action ? 1 - SLIP : turns ? 0 : SLIP / 4;
      if (turns && move == 0) chance += SLIP;
      double[] to = from.clone();
      int way = turns ? (move == 1 ? (int) from[2] : -1) : move - 1;
      if (way >= 0) to[way % 2] += way == 1 || way == 2 ? 1 : -1;
      if (turns && move > 1) to[2] = (from[2] + (move == 2 ? 3 : 1)) % 4;
      boolean enters = to[0] == 2 && to[1] >= 2 && !(from[0] == 2 && from[1] >= 2);
      if (enters || states.at((int) to[0], (int) to[1]) < 0) to = from.clone();
      for (to[last] = 0; to[last] < 2; to[last]++)
        chances[states.locate(to)] += chance * (to[last] == 1 ? loaded : 1 - loaded);
    }
    return chances;
  }

  @ParameterizedTest
  @ValueSource(strings = {"step", "turn"})
  void rowsExpectationsAndFlowsAllFollowTheDescription(String motion) {
    FinitePlant plant = (FinitePlant) Scenario.parse(COURIER.formatted(motion)).plant();
    Kernel kernel = plant.kernel(0);
    SplittableRandom random = new SplittableRandom(3);
    double[] values = random.doubles(kernel.states()).toArray();
    double[][] expected = kernel.expect(values);
    double[][] mass = new double[kernel.actions()][];
    double[] flowed = new double[kernel.states()];
    Row row = new Row();
    for (int u = 0; u < kernel.actions(); u++) {
      mass[u] = random.doubles(kernel.states()).toArray();
      for (int x = 0; x < kernel.states(); x++) {
        double[] chances = described((CellSpace) plant.states(), x, u);
        double[] listed = new double[chances.length];
        kernel.row(x, u, row);
        for (int i = 0; i < row.size(); i++) listed[row.index(i)] = row.value(i);
        assertArrayEquals(chances, listed, 1e-14);
        assertEquals(row.dot(values), expected[u][x], 1e-14);
        for (int y = 0; y < chances.length; y++) flowed[y] += mass[u][x] * chances[y];
      }
    }
    double[] pushed = new double[flowed.length];
    kernel.pushForward(mass, pushed);
    assertArrayEquals(flowed, pushed, 1e-12);
    assertTrue(plant.hasExactKernel());
  }

  @ParameterizedTest
  @CsvSource({"step, 0", "step, 0.2", "step, 1", "turn, 0", "turn, 0.2"})
  void aRobotWithOnlyAPoseHasTheExpectationsAndFlowsOfItsRows(String motion, double slip) {
    String yaml = "plant: {type: grid, motion: %s, slip: %s, rows: ['..#.', '....', '#..#']}";
    Kernel kernel = ((FinitePlant) Scenario.parse(yaml.formatted(motion, slip)).plant()).kernel(0);
    SplittableRandom random = new SplittableRandom(3);
    double[] values = random.doubles(kernel.states()).toArray();
    int first = 2;
    double[][] expected = new double[kernel.actions()][kernel.states() - first];
    kernel.expectFinite(values).into(first, kernel.states() - first, expected);
    double[][] mass = new double[kernel.actions()][];
    double[] flowed = new double[kernel.states()];
    Row row = new Row();
    for (int u = 0; u < kernel.actions(); u++) {
      mass[u] = random.doubles(kernel.states()).toArray();
      for (int x = 0; x < kernel.states(); x++) {
        kernel.row(x, u, row);
        if (x >= first) assertEquals(row.dot(values), expected[u][x - first], 1e-14);
        for (int i = 0; i < row.size(); i++) flowed[row.index(i)] += mass[u][x] * row.value(i);
      }
    }
    kernel.pushForward(mass, values);
    assertArrayEquals(flowed, values, 1e-12);
  }

  @ParameterizedTest
  @CsvSource({"step, 0, 0", "step, 13, 3", "turn, 2, 0", "turn, 3, 1", "turn, 0, 2"})
  void theTruePlantFollowsItToo(String motion, int state, int action) {
    Scenario scenario = Scenario.parse(COURIER.formatted(motion));
    CellSpace states = (CellSpace) scenario.plant().states();
    int n = 20_000;
    Points points = new Points(states.dimension(), n);
    double[] point = states.point(state);
    for (int i = 0; i < n; i++) points.set(i, point);
    new TruePlant(scenario).dynamics().move(0, points, new double[] {action}, new Noise(1, 0));
    int[] counts = new int[states.size()];
    for (int i = 0; i < n; i++) {
      points.get(i, point);
      counts[states.locate(point)]++;
    }
    double[] chances = described(states, state, action);
    // Each count is binomial, and misses 5σ for under 1 seed in 10⁶.
    for (int x = 0; x < counts.length; x++) {
      double variance = n * chances[x] * Math.abs(1 - chances[x]);
      assertEquals(n * chances[x], counts[x], 5 * Math.sqrt(variance) + 1e-9);
    }
  }

  @Test
  void aBatteryIsContinuousAndACounterIsNot() {
    String robot = FLOOR + "state: {b: {range: [0, 1], points: 5}}, next: {b: b - %s*east}}";
    assertTrue(Scenario.parse(robot.formatted(0.25)).plant().hasExactKernel());
    Scenario scenario =
        Scenario.parse(robot.formatted(0.01) + "\ninitial: {forbid: row + col > 0 or b < 0.9}");
    assertFalse(scenario.plant().hasExactKernel());
    Points points = new Points(3, 50);
    TruePlant truth = new TruePlant(scenario);
    truth.start().draw(points, new Noise(1, 0));
    double[] before = points.state[2].clone();
    assertEquals(50, Arrays.stream(before).filter(b -> b >= 0.9 && b <= 1).distinct().count());
    truth.dynamics().move(0, points, new double[] {2}, new Noise(2, 0));
    for (int i = 0; i < 50; i++) {
      assertEquals(before[i] - 0.01, points.state[2][i], 1e-15);
      assertEquals(1, points.state[1][i]);
    }
  }

  @Test
  void aNormalMayBeStatedInMetres() {
    String rest = "cell: 0.5, slip: 0.1}\nhorizon: 3\nideal: {state: {normal: {%s}}}";
    assertEquals(
        Designs.design(FLOOR + rest.formatted("row: {mean: 2, std: 1}, col: {mean: 3, std: 2}"))
            .cost(),
        Designs.design(FLOOR + rest.formatted("y: {mean: 0.25, std: 0.5}, x: {mean: 1.75, std: 1}"))
            .cost(),
        1e-12);
  }

  @Test
  void theBuilderGivesThePlantThatAScenarioDoes() {
    Scenario read = Scenario.parse(COURIER.formatted("turn"));
    GridPlant built =
        GridPlant.builder((CellSpace) read.plant().states())
            .slip(SLIP)
            .motion(Motion.TURN)
            .closed("col >= 2 and row == 2")
            .zone("shelf", "x < 1 and y > 2")
            .variables(
                equations ->
                    equations.state(
                        Axis.values("loaded", 0, 1),
                        "if(loaded, col < 3, 0.7*(shelf and stay))",
                        "0"))
            .build();
    assertEquals(read.plant().states(), built.states());
    double[] values = new SplittableRandom(5).doubles(built.states().size()).toArray();
    double[][] expected = ((FinitePlant) read.plant()).kernel(0).expect(values);
    for (int u = 0; u < expected.length; u++)
      assertArrayEquals(expected[u], built.kernel(0).expect(values)[u], 1e-14);
  }

  /** Writes a map of 13 by 17 pixels, turned by a right angle, and returns its blocked pixels. */
  private boolean[] rosMap() throws IOException {
    SplittableRandom random = new SplittableRandom(8);
    boolean[] blocked = new boolean[13 * 17];
    for (int i = 0; i < 6; i++) blocked[random.nextInt(blocked.length)] = true;
    Files.writeString(
        folder.resolve("m.pgm"),
        IntStream.range(0, blocked.length)
            .mapToObj(i -> blocked[i] ? "0" : "254")
            .collect(Collectors.joining(" ", "P2 17 13 255\n", "\n")));
    Files.writeString(
        folder.resolve("m.yaml"),
        "image: m.pgm\nresolution: 0.1\nfree_thresh: 0.2\norigin: [3, -1, 1.5707963267948966]");
    return blocked;
  }

  private Scenario onRosMap(String keys, String rest) throws IOException {
    String plant = "plant: {type: grid, map: m.yaml, cell: 0.25, " + keys + "}\n";
    return Scenario.load(Files.writeString(folder.resolve("s.yaml"), plant + rest));
  }

  @Test
  void aRadiusIsMeasuredToTheNearestPointOfEachBlockedPixel() throws IOException {
    boolean[] blocked = rosMap();
    CellSpace all = (CellSpace) onRosMap("", "").plant().states();
    CellSpace clear = (CellSpace) onRosMap("radius: 0.27", "").plant().states();
    assertTrue(clear.size() < all.size());
    for (int cell = 0; cell < all.size(); cell++) {
      double[] at = all.point(cell);
      double least = Double.POSITIVE_INFINITY;
      for (int i = 0; i < blocked.length; i++) {
        int row = i / 17;
        double down = Math.max(0, Math.abs(0.25 * (at[0] + 0.5) - 0.1 * (row + 0.5)) - 0.05);
        double across = Math.max(0, Math.abs(0.25 * (at[1] + 0.5) - 0.1 * (i % 17 + 0.5)) - 0.05);
        if (blocked[i]) least = Math.min(least, Math.hypot(down, across));
      }
      assertEquals(least >= 0.27, clear.at((int) at[0], (int) at[1]) >= 0);
    }
  }

  @Test
  void metresFollowTheOriginThroughTheControllerAndItsModel() throws IOException {
    rosMap();
    Scenario scenario =
        onRosMap(
            "radius: 0.15, motion: turn, constants: {k: 2}, zones: {far: y > 0},"
                + " state: {z: {values: [0, 1]}, a: {values: [0, 1]}}, next: {z: far, a: z}",
            "horizon: 2\nswarm: {agents: 9}\nobjective: {type: track, output: k*a, reference: 1, weight: 1}");
    Path file = folder.resolve("c.fpc");
    Synthesizer.synthesize(scenario).controller().save(file);
    Controller controller = Controller.load(file);
    Scenario stored = StoredModel.read(controller).orElseThrow();
    CellSpace states = (CellSpace) controller.states();
    assertEquals(scenario.plant().states(), states);
    assertEquals(states, stored.plant().states());
    for (int x = 0; x < states.size(); x += states.perCell()) {
      double[] point = states.point(x);
      // Turned anticlockwise, the map's columns run up the world, and its top is to the left.
      double east = 3 - (1.3 - 0.25 * (point[0] + 0.5));
      double north = -1 + 0.25 * (point[1] + 0.5);
      for (Scenario each : new Scenario[] {scenario, stored}) {
        assertEquals(east, value(each, "x", point), 1e-9);
        assertEquals(north, value(each, "y", point), 1e-9);
      }
      double[] read = new double[point.length];
      assertTrue(states.setPosition(read, east + 0.12, north - 0.12));
      assertEquals(x, states.locate(read));
    }
  }

  private static double value(Scenario scenario, String name, double[] point) {
    return Formula.parse(name, scenario.location())
        .bind(MapNames.CELL, scenario.plant().scope())
        .evaluate(point);
  }

  @ParameterizedTest
  @CsvSource({"0.6, 1, 1", "1.1, 1.3, 5", "-0.7, 0, 0", "1, 1, -1", "-1, 0, -1", "2, 4.2, -1"})
  void aPositionJustInsideAnObstacleIsTheNearestFreeCell(double row, double column, int cell) {
    assertEquals(
        cell, Scenario.parse(FLOOR + "}").plant().states().locate(new double[] {row, column}));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "zones: {east: col > 1}; \"east\" already has a meaning",
        "zones: {x: col > 1}; \"x\" already has a meaning",
        "motion: turn, zones: {west: col < 1}; \"west\" already has a meaning",
        "zones: {a: col > 1}, constants: {a: 1}; \"a\" already has a meaning",
        "zones: {late: t > 1}; plant.zones.late",
        "closed: b > 0, state: {b: {values: [0, 1]}}, next: {b: b}; plant.closed",
        "closed: sqrt(col - 1); not a number at row=0 col=0",
        "next: {b: 1}; plant.next",
        "state: {b: {values: [0, 1]}}; next",
        "radius: 9; no cell is 9 m from every obstacle"
      })
  void mistakesAreNamed(String keys, String words) {
    Designs.assertRefused(FLOOR + keys + "}\ncost: 1\nhorizon: 1", words);
  }
}
