package dev.formiga.control.model.floor;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.MapMoves;

/**
 * The robots of one class, on a floor that other classes may share. All classes number the cells
 * alike, but each has its own moves and its own states.
 *
 * @param initial the probability of each first state
 * @param location where the class's scenario is stated
 */
@SuppressWarnings("ArrayRecordComponent")
public record RobotClass(MapMoves map, double[] initial, long robots, Location location) {
  int statesPerCell() {
    return map.posesPerCell() * map.statesPerPose();
  }

  /** The probability that a lone robot starts in each cell. */
  double[] cellWeights() {
    double[] weights = new double[map.poses() / map.posesPerCell()];
    int perCell = statesPerCell();
    for (int x = 0; x < initial.length; x++) weights[x / perCell] += initial[x];
    return weights;
  }
}
