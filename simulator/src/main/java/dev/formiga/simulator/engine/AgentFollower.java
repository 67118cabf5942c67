package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Points;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.metrics.FloorMeter;
import dev.formiga.simulator.metrics.PathRecorder;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.PlantBlock;
import dev.formiga.simulator.run.RunContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Shows one run's agents to whatever follows them one by one: the animation, the paths and the
 * floor's meter.
 */
final class AgentFollower {
  private final RunContext run;
  private final PlantBlock[] plants;
  private final ActionBlock[] actions;
  private final @Nullable PathRecorder paths;
  private final @Nullable FloorMeter floor;
  private final int[] indices;
  private final double[] state;
  private final double[] action;

  AgentFollower(RunContext run, PlantBlock[] plants, ActionBlock[] actions, RunTotals totals) {
    this.run = run;
    this.plants = plants;
    this.actions = actions;
    paths = run.number() == 0 ? run.snapshots().pathRecorder() : null;
    floor =
        run.context().fleet.measuresFloor()
            ? totals.measureFloor(
                run.common(
                    FloorMeter.class,
                    () -> new FloorMeter(run.context(), run.snapshots(), run.number())))
            : null;
    indices = new int[floor == null ? 0 : run.context().size.plants];
    state = new double[run.context().plant.states.dimension()];
    action = new double[run.context().plant.actions.dimension()];
  }

  /** Records the states at a step. */
  void states(StepContext step) {
    SnapshotRecorder snapshots = run.snapshots();
    if (snapshots.followsAt(step.t, run.number())) {
      for (int k = 0; k < snapshots.followedPlants; k++)
        snapshots.follow(step.t, run.number(), k, stateOf(snapshots.plant(k)));
    }
    if (paths != null) {
      int[] agents = paths.paths().agents();
      for (int k = 0; k < agents.length; k++)
        paths.state(step.t, k, stateOf(run.context().size.shared ? 0 : agents[k]));
    }
    if (floor == null) return;
    for (int robot = 0; robot < indices.length; robot++) {
      int item = itemOf(robot);
      indices[robot] = item < 0 ? FloorMeter.GONE : plants[robot / Points.BLOCK].indices[item];
    }
    floor.observe(step.t, run.context().agentClass, indices);
  }

  /** Records the actions that were taken at a step. */
  void actions(StepContext step) {
    if (paths == null) return;
    int[] agents = paths.paths().agents();
    for (int k = 0; k < agents.length; k++) {
      ActionBlock block = actions[agents[k] / Points.BLOCK];
      int item = block.itemOf(agents[k] % Points.BLOCK);
      if (item >= 0) paths.action(step.t, k, PlantBlock.column(block.columns(), item, action));
    }
  }

  private int itemOf(int plant) {
    return plants[plant / Points.BLOCK].itemOf(plant % Points.BLOCK);
  }

  /** A plant that has left has no state. */
  private double[] stateOf(int plant) {
    if (itemOf(plant) < 0) Arrays.fill(state, Double.NaN);
    else plants[plant / Points.BLOCK].state(itemOf(plant), state);
    return state;
  }
}
