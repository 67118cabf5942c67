package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.swarm;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.simulator.context.MoveTable;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.fleet.IdealFleet;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tables that speed up a large fleet must draw what each agent and plant would alone. */
class TabulationTest {
  private static final int AGENTS = 20_000;

  static List<String> scenarios() {
    return List.of(TestScenarios.MARKOV, TestScenarios.GRID, TestScenarios.TANK);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("scenarios")
  void aBlockActsAndMovesAsItsAgentsWouldOneByOne(String yaml) {
    Scenario scenario = Scenario.parse(yaml + swarm(AGENTS, false));
    Controller controller = Synthesizer.synthesize(scenario).controller();
    Trial trial = new Trial(scenario, controller, Plan.of(8).withModel());
    TrialContext context = trial.context;
    RunContext run =
        new RunContext(
            context,
            trial.measurements,
            new Workspace.Pool(context, trial.measurements),
            new SnapshotRecorder(context.plant.states, AGENTS, 1, trial.steps()),
            0);
    ActionBlock block =
        new ActionBlock(
            run, new PlantBlock(run, context.plant.initialStates(), 0, AGENTS), 0, AGENTS);
    StepContext step = new StepContext(context, 1);
    int[] states = block.plants.indices.clone();

    new IdealFleet(run, List.of(block), false).act(step, null);
    TableLaw law = controller.law().storedTable().orElseThrow();
    Noise agents = run.noise(TrialStreams.Use.AGENTS, 0);
    for (int i = 0; i < AGENTS; i++) {
      int u = law.pick(1, states[i], FixedPointCdf.draw(agents));
      assertEquals(u, block.indices[i]);
      assertEquals(Math.log(law.probability(1, states[i], u)), block.logProbabilities[i]);
    }

    MoveTable table = step.moveTable();
    assertNotNull(table);
    int[] moved = states.clone();
    double[] costs = new double[AGENTS];
    table.move(moved, block.indices, costs, new Noise(1, 2));
    Kernel.TransitionSampler sampler = context.plant.mdp().kernel(1).sampler(new Row());
    Noise plants = new Noise(1, 2);
    double[] expected = new double[AGENTS];
    for (int i = 0; i < AGENTS; i++) {
      assertEquals(sampler.draw(states[i], block.indices[i], plants), moved[i]);
      expected[i] = Math.log(sampler.probability()) + step.model().stageCost.stateCost(moved[i]);
    }
    assertArrayEquals(expected, costs);
  }
}
