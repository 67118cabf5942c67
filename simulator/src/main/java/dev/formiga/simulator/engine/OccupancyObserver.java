package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.OutputMeter;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;

/** Records and checks the states of plants on a grid, from the number that are in each state. */
final class OccupancyObserver {
  /** The points of the states that were last observed, as [variable][position in the occupancy]. */
  private double[][] points;

  private final RunContext run;
  private final RunTotals totals;

  OccupancyObserver(RunContext run, RunTotals totals) {
    this.run = run;
    this.totals = totals;
    points = new double[run.context().plant.states.dimension()][0];
  }

  void observe(StepContext step, Occupancy occupancy, Workspace workspace, StepStats stats) {
    if (points[0].length < occupancy.size)
      points = new double[points.length][occupancy.states.length];
    run.context().plant.points(occupancy.states, occupancy.size, points);
    run.measurements()
        .channels
        .addStates(stats, points, occupancy.counts, occupancy.size, step.centre);
    run.measurements()
        .meter
        .addStates(
            stats, step.t, points, OutputMeter.NO_CONSTANTS, occupancy.counts, occupancy.size);
    workspace.checkConditions(
        step.t, points, null, OutputMeter.NO_CONSTANTS, occupancy.size, totals);
    workspace.breaches.states(
        step.t, points, OutputMeter.NO_CONSTANTS, occupancy.counts, occupancy.size, totals);
    totals.addOccupancy(step, occupancy);
    run.snapshots().count(step.t, occupancy.states, occupancy.counts, occupancy.size);
  }
}
