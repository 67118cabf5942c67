package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.SimulatedPlant;
import dev.formiga.simulator.metrics.OutputMeter;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.RunContext;
import java.util.Arrays;

/** Groups of agents that took the same action in the same state, at one step. */
final class TakenActions {
  private int size;
  private int[] states = new int[0];
  private int[] actions = new int[0];
  private double[] counts = new double[0];

  void clear() {
    size = 0;
  }

  void add(int state, int action, int agents) {
    if (size == states.length) {
      states = Arrays.copyOf(states, 2 * size + 16);
      actions = Arrays.copyOf(actions, states.length);
      counts = Arrays.copyOf(counts, states.length);
    }
    states[size] = state;
    actions[size] = action;
    counts[size++] = agents;
  }

  /** Adds the groups' outputs that name the action to the statistics of step t. */
  void measure(RunContext run, int t, StepStats stats) {
    if (!run.measurements().meter.readsActions()) return;
    SimulatedPlant plant = run.context().plant;
    double[][] points = new double[plant.states.dimension()][size];
    plant.points(states, size, points);
    double[][] taken = new double[plant.actions.dimension()][size];
    for (int v = 0; v < taken.length; v++) {
      for (int i = 0; i < size; i++) taken[v][i] = plant.actionPoints[v][actions[i]];
    }
    run.measurements()
        .meter
        .addActions(stats, t, points, OutputMeter.NO_CONSTANTS, taken, counts, size);
  }
}
