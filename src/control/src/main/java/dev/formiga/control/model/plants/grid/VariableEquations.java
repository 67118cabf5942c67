package dev.formiga.control.model.plants.grid;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.GridError;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Evaluates the equations of a robot's own variables over a map. They are a plant of equations
 * whose action variables are the pose and the robot's action. A <i>case</i> is a combination of
 * those that the equations can tell apart.
 */
final class VariableEquations {
  /** About how many rows are computed at a time, which bounds the memory of their equations. */
  private static final int ROWS_PER_BATCH = 1 << 15;

  private static final int SAMPLES = 64;

  private final EquationsPlant equations;
  private final GridMoves map;

  /** The number of poses, and of actions, that the equations tell apart: all of them, or one. */
  private final int poses;

  private final int actions;

  VariableEquations(EquationsPlant equations, GridMoves map) {
    this.equations = equations;
    this.map = map;
    List<String> inputs = equations.actions().variables();
    boolean seesPose = inputs.subList(0, map.poseVariables()).stream().anyMatch(this::uses);
    poses = seesPose ? map.poses() : 1;
    actions = uses(inputs.get(map.poseVariables())) ? map.moves() : 1;
  }

  private boolean uses(String name) {
    return IntStream.range(0, equations.states().dimension())
        .anyMatch(variable -> equations.dependsOn(variable, name));
  }

  /** The matrices of the move from step t, as [action][pose]. */
  VariableMatrix[][] matrices(int t) {
    VariableMatrix[] ofCase = evaluate(t, IntStream.range(0, poses * actions).toArray());
    VariableMatrix[][] matrices = new VariableMatrix[map.moves()][];
    for (int u = 0; u < actions; u++) {
      int action = u;
      matrices[u] = new VariableMatrix[map.poses()];
      Arrays.setAll(matrices[u], pose -> ofCase[pose % poses * actions + action]);
    }
    Arrays.fill(matrices, actions, matrices.length, matrices[0]);
    return matrices;
  }

  /** The matrix of each of these cases. Equal matrices are the same object. */
  private VariableMatrix[] evaluate(int t, int[] cases) {
    VariableMatrix[] matrices = new VariableMatrix[cases.length];
    Map<VariableMatrix, VariableMatrix> distinct = new HashMap<>();
    Row scratch = new Row();
    int batch = Math.max(1, ROWS_PER_BATCH / map.statesPerPose());
    for (int first = 0; first < cases.length; first += batch) {
      List<double[]> points = new ArrayList<>();
      for (int i = first; i < Math.min(cases.length, first + batch); i++)
        points.add(inputs(cases[i] / actions, cases[i] % actions));
      Kernel kernel = equations.kernel(t, points);
      for (int i = 0; i < points.size(); i++)
        matrices[first + i] =
            distinct.computeIfAbsent(new VariableMatrix(kernel, i, scratch), matrix -> matrix);
      Memory.requireMore("plant.next", points.size() * matrices[first].bytes(), "this plant");
    }
    return matrices;
  }

  private double[] inputs(int pose, int action) {
    double[] point = new double[map.poseVariables() + 1];
    map.point(pose, point);
    point[point.length - 1] = action;
    return point;
  }

  /**
   * About how many bytes the matrices take. If most of a sample of the cases differ, then the
   * equations vary smoothly over the map, and that share of all the cases is taken to differ.
   */
  double bytes() {
    int cases = poses * actions;
    int[] sample = new SplittableRandom(0).ints(Math.min(SAMPLES, cases), 0, cases).toArray();
    List<VariableMatrix> distinct = Arrays.stream(evaluate(0, sample)).distinct().toList();
    double sampled = distinct.stream().mapToDouble(VariableMatrix::bytes).sum();
    double scale = 2 * distinct.size() > sample.length ? (double) cases / sample.length : 1;
    return scale * sampled + 8.0 * map.poses() * actions;
  }

  /** Measures the grid's errors, given weights over the robot's whole states and its actions. */
  List<GridError> gridErrors(
      double[] stateWeights, double[][] logActionWeights, OperatingConditions conditions) {
    int perPose = map.statesPerPose();
    double[] none = Vectors.filled(perPose, Double.NEGATIVE_INFINITY);
    double[][] logWeights = new double[equations.actions().size()][];
    Arrays.fill(logWeights, none);
    for (int pose = 0; pose < map.poses(); pose++) {
      for (int u = 0; u < map.moves(); u++) {
        double[] logs = new double[perPose];
        for (int e = 0, x = pose * perPose; e < perPose; e++, x++)
          logs[e] = Math.log(stateWeights[x]) + logActionWeights[u][x];
        logWeights[equations.actions().locate(inputs(pose, u))] = logs;
      }
    }
    double[] ones = Vectors.filled(perPose, 1);
    return equations.gridErrors(ones, logWeights, conditions);
  }
}
