package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.swarm;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.ThreadLimit;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.simulator.context.MoveTable;
import dev.formiga.simulator.context.PackedCdf;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.IdealFleet;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables that speed up a large fleet must draw what each agent and plant would alone. */
class TabulationTest {
  private static final int AGENTS = 20_000;
  private static final PackedCdf.Scratch SCRATCH = new PackedCdf.Scratch();

  static List<String> scenarios() {
    return List.of(TestScenarios.MARKOV, TestScenarios.GRID, TestScenarios.TANK);
  }

  @ParameterizedTest(name = "{0} outcomes")
  @ValueSource(ints = {1, 2, 5, 6, 9, PackedCdf.MAX_OUTCOMES})
  void leadingBitsSettleOnlyDrawsOnWhichTheRuntimeAgrees(int outcomes) {
    Noise noise = new Noise(3, outcomes);
    double[] probabilities = new double[outcomes];
    Arrays.setAll(probabilities, u -> u % 3 == 1 ? 0 : Math.pow(noise.nextDouble(), 8));
    double sum = Arrays.stream(probabilities).sum();
    Arrays.setAll(probabilities, u -> probabilities[u] / sum);
    int[] totals = new int[outcomes - 1];
    FixedPointCdf.fill(probabilities, outcomes, totals, 0, totals.length);
    int[] openBits = new int[1];
    PackedCdf cdf =
        new PackedCdf(
            2,
            outcomes,
            (row, bits, more) -> {
              openBits[0] = bits;
              return -1;
            });
    for (int u = 0; u < totals.length; u++) cdf.set(1, u, totals[u] / (double) FixedPointCdf.ONE);

    int trailing = FixedPointCdf.ONE >> PackedCdf.BITS;
    int open = 0;
    for (int bits = 0; bits < 1 << PackedCdf.BITS; bits++) {
      int[] picked = new int[1];
      cdf.draw(new int[] {1}, 1, givingOnly(bits), picked, SCRATCH);
      if (picked[0] < 0) {
        assertEquals(bits, openBits[0]);
        open++;
        continue;
      }
      assertEquals(FixedPointCdf.pick(probabilities, bits * trailing), picked[0]);
      assertEquals(FixedPointCdf.pick(probabilities, (bits + 1) * trailing - 1), picked[0]);
    }
    assertTrue(open <= outcomes, open + " draws were left open");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("scenarios")
  void eachAgentOfABlockIsChargedForItsOwnActionAndMove(String yaml) {
    Scenario scenario = Scenario.parse(yaml + swarm(AGENTS, false));
    Controller controller = Synthesizer.synthesize(scenario).controller();
    Trial trial = new Trial(scenario, controller, Plan.of(8).withModel());
    TrialContext context = trial.contexts.get(0);
    RunContext run = firstRun(trial);
    int size = Points.BLOCK - 1;
    PlantBlock plants = new PlantBlock(run, context.plant.initialStates(), 0, size);
    ActionBlock block = new ActionBlock(run, plants, 0, size);
    StepContext step = new StepContext(context, 1);
    assertNotNull(step.model().moveTable());
    int[] before = plants.indices.clone();

    new IdealFleet(run, List.of(block), false).act(step, null);
    run.workspaces()
        .with(
            workspace -> {
              block.record(step, workspace, trial.measurements.get(0).channels.newStats(), size);
              plants.move(step, workspace, block);
            });

    TableLaw law = controller.law().storedTable().orElseThrow();
    FiniteStageCost cost = step.model().stageCost;
    Row row = new Row();
    for (int i = 0; i < size; i++) {
      int x = before[i];
      int u = block.indices()[i];
      int next = plants.indices[i];
      double[] action = context.plant.actions.point(u);
      context.plant.mdp().kernel(1).row(x, u, row);
      double probability = 0;
      for (int k = 0; k < row.size(); k++) probability += row.index(k) == next ? row.value(k) : 0;
      assertTrue(probability > 0 && law.probability(1, x, u) > 0);
      double expected =
          cost.effort(x, u, Math.log(law.probability(1, x, u)))
              + cost.move(x, u, action, next, probability);
      assertEquals(expected, plants.costs[i], 1e-12);
      assertArrayEquals(action, PlantBlock.column(block.columns(), i, new double[action.length]));
      double[] point = context.plant.states.point(next);
      assertArrayEquals(
          point, PlantBlock.column(plants.points().state, i, new double[point.length]));
    }
  }

  @Test
  void aMoveRarerThanTheLeadingBitsKeepsItsProbability() {
    String yaml =
        """
        plant:
          type: markov
          states: [well, broken]
          actions: [run]
          transitions: {run: [[0.00001, 0.99999], [0, 1]]}
        ideal: {state: [1, 1]}
        initial: [1, 0]
        horizon: 1
        """;
    Scenario scenario = Scenario.parse(yaml + swarm(AGENTS, false));
    Trial trial = new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1));
    MoveTable table = new StepContext(trial.contexts.get(0), 0).model().moveTable();
    int[] zeros = new int[1000];
    int[] moves = new int[zeros.length];
    int[] reached = new int[zeros.length];
    Noise noise = new Noise(4, 0);
    int stayed = 0;
    for (int round = 0; round < 10_000; round++) {
      Arrays.fill(reached, 0);
      table.move(reached, zeros, noise, moves, SCRATCH);
      for (int state : reached) stayed += 1 - state;
    }
    // The count is Poisson with mean 100, and this is 5 standard deviations. Rounding to the
    // leading bits would give 0 or 305.
    assertEquals(100, stayed, 50);
  }

  @Test
  void agentsBeyondTheLawGoSafeWhileTheirNeighboursFollowIt() {
    Scenario scenario =
        Scenario.parse(
            TestScenarios.TANK.replace("state: {normal", "action: [0, 1], state: {normal")
                + "safe_action: {pump: 0}\n"
                + swarm(AGENTS, false));
    Trial trial = new Trial(scenario, Synthesizer.synthesize(scenario), Plan.of(1));
    RunContext run = firstRun(trial);
    double[] levels = {4, 50, 6, Double.NaN, -50, 5};
    PlantBlock plants =
        new PlantBlock(
            run,
            (points, noise) -> System.arraycopy(levels, 0, points.state[0], 0, levels.length),
            0,
            levels.length);
    ActionBlock block = new ActionBlock(run, plants, 0, levels.length);
    StepContext step = new StepContext(trial.contexts.get(0), 0);
    assertNotNull(step.actionTable());
    StepStats stats = trial.measurements.get(0).channels.newStats();

    new IdealFleet(run, List.of(block), false).act(step, null);
    run.workspaces().with(workspace -> block.record(step, workspace, stats, levels.length));

    assertArrayEquals(new double[] {1, 0, 1, 0, 0, 1}, block.columns()[0]);
    assertEquals(0.5, stats.mean(trial.measurements.get(0).channels.idle));
    double forbidden = Double.POSITIVE_INFINITY;
    assertArrayEquals(new double[] {0, forbidden, 0, forbidden, forbidden, 0}, plants.costs, 0);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("scenarios")
  void theThreadsDoNotChangeAResult(String yaml) {
    Scenario scenario = Scenario.parse(yaml + swarm(AGENTS, false));
    Plan plan = Plan.of(2).withEngine(Plan.Engine.AGENTS);
    Trial trial = new Trial(scenario, Synthesizer.synthesize(scenario), plan);
    assertEquals(
        new ThreadLimit(1).call(trial::run).figures(),
        new ThreadLimit(3).call(trial::run).figures());
  }

  /** A stream whose every {@code nextInt} is one number. */
  private static RandomGenerator givingOnly(int number) {
    return () -> (long) number << Integer.SIZE;
  }

  private static RunContext firstRun(Trial trial) {
    return new RunContext(
        trial.contexts.get(0),
        trial.measurements.get(0),
        new Workspace.Pool(trial.contexts.get(0), trial.measurements.get(0)),
        new SnapshotRecorder(trial.contexts.get(0).plant.states, AGENTS, 1, trial.steps()),
        0,
        new HashMap<>());
  }
}
