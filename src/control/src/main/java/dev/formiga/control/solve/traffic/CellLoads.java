package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;

/** How many robots are expected in each cell, on each errand. */
final class CellLoads {
  /** The steps of the random walk that defines what is near a cell. */
  private static final int NEARBY_STEPS = 5;

  private final TrafficModel model;
  private final Errands errands;
  private final double[] inCell;

  /** The robots that are expected on each errand in each cell, as [errand][cell]. */
  private final double[][] onErrand;

  /** Takes the robots that choose each action at each state, as [u][x], times some factor. */
  CellLoads(TrafficModel model, Errands errands, double[][] flow) {
    this.model = model;
    this.errands = errands;
    inCell = new double[model.cells.cellCount()];
    onErrand = new double[errands.count()][inCell.length];
    double total = Double.MIN_NORMAL;
    for (double[] ofAction : flow) total += Vectors.sum(ofAction);
    for (int x = 0; x < model.states; x++) {
      double present = 0;
      for (double[] ofAction : flow) present += ofAction[x];
      inCell[model.cellOf(x)] += present / total * model.robots;
      onErrand[errands.of(x)][model.cellOf(x)] += present / total * model.robots;
    }
  }

  /** The robots in a state's cell. */
  double robots(int state) {
    return inCell[model.cellOf(state)];
  }

  /** The robots in a state's cell that are on another errand. */
  double crossing(int state) {
    return robots(state) - onErrand[errands.of(state)][model.cellOf(state)];
  }

  /** For each state, the mean of {@link #crossing} over the cells near it. */
  double[] crossingNearby() {
    double[][] nearby = new double[onErrand.length][inCell.length];
    double[] before = new double[inCell.length];
    for (int errand = 0; errand < nearby.length; errand++) {
      Vectors.combine(inCell, -1, onErrand[errand], nearby[errand]);
      for (int step = 0; step < NEARBY_STEPS; step++) {
        System.arraycopy(nearby[errand], 0, before, 0, before.length);
        smooth(before, nearby[errand]);
      }
    }
    double[] ofState = new double[model.states];
    for (int x = 0; x < ofState.length; x++) ofState[x] = nearby[errands.of(x)][model.cellOf(x)];
    return ofState;
  }

  /** Writes each cell's mean of a table over the cells that its moves lead to. */
  private void smooth(double[] ofCell, double[] means) {
    double weight = (double) ofCell.length / model.poses / model.actions;
    Arrays.fill(means, 0);
    for (int x = 0; x < model.states; x++) {
      if (!model.isFirstOfPose(x)) continue;
      double sum = 0;
      for (int u = 0; u < model.actions; u++) sum += ofCell[model.targetCell(x, u)];
      means[model.cellOf(x)] += weight * sum;
    }
  }
}
