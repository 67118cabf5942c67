package dev.formiga.control.model.plants.grid;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;

/** The true step of a robot whose own variables follow their equations, off the design's grid. */
final class GridDynamics implements Dynamics {
  private final CellSpace states;
  private final GridMoves map;
  private final Dynamics equations;

  /** The number of variables in a pose, which come first in a state. */
  private final int poseVariables;

  /** What the equations take as their action: the columns of the pose, and then the action's. */
  private final double[][] inputs;

  /** The robot's own variables. Its columns are those of the points that are being moved. */
  private Points variables = new Points(0, 0);

  private double[] commonAction = {};

  GridDynamics(CellSpace states, GridMoves map, Dynamics equations) {
    this.states = states;
    this.map = map;
    this.equations = equations;
    poseVariables = map.poseVariables();
    inputs = new double[poseVariables + 1][];
  }

  @Override
  public void move(int t, Points points, double[] action, Noise noise) {
    if (commonAction.length < points.count()) commonAction = new double[points.count()];
    Arrays.fill(commonAction, action[0]);
    moveEach(t, points, commonAction, noise);
  }

  @Override
  public void move(int t, Points points, double[][] actions, Noise noise) {
    moveEach(t, points, actions[0], noise);
  }

  private void moveEach(int t, Points points, double[] actions, Noise noise) {
    int own = states.dimension() - poseVariables;
    if (variables.count() != points.count() || variables.state.length != own)
      variables = new Points(own, points.constants.length, points.count());
    System.arraycopy(points.state, poseVariables, variables.state, 0, own);
    System.arraycopy(points.constants, 0, variables.constants, 0, points.constants.length);
    System.arraycopy(points.state, 0, inputs, 0, poseVariables);
    inputs[poseVariables] = actions;
    // The equations see the pose that the move starts from, so they go first.
    equations.move(t, variables, inputs, noise);
    double[] point = new double[poseVariables];
    for (int i = 0; i < points.count(); i++) {
      for (int v = 0; v < poseVariables; v++) point[v] = points.state[v][i];
      int pose = map.pose(point);
      int target = map.target(pose, map.drawMove((int) actions[i], noise));
      if (target == pose) continue;
      map.point(target, point);
      for (int v = 0; v < poseVariables; v++) points.state[v][i] = point[v];
    }
  }

  @Override
  public Dynamics copy() {
    return new GridDynamics(states, map, equations.copy());
  }
}
