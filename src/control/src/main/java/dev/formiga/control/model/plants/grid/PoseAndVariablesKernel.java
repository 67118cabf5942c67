package dev.formiga.control.model.plants.grid;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;

/**
 * s(p', e' | p, e, u) = s(p' | p, u)·s(e' | p, e, u), for a pose p and the robot's own variables e.
 * The product is never stored.
 */
final class PoseAndVariablesKernel extends Kernel {
  private final GridMoves map;
  private final int perPose;

  /** s(e' | p, e, u), as [u][p]. Equal matrices are the same object. */
  private final VariableMatrix[][] matrices;

  PoseAndVariablesKernel(GridMoves map, VariableMatrix[][] matrices) {
    super(map.poses() * map.statesPerPose(), map.moves());
    this.map = map;
    this.perPose = map.statesPerPose();
    this.matrices = matrices;
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    int pose = state / perPose;
    VariableMatrix matrix = matrices[action][pose];
    double stays = 0;
    for (int move = 0; move < actions(); move++) {
      double probability = map.probability(action, move);
      int target = map.targets[move][pose];
      if (target == pose) stays += probability;
      else addEntries(matrix, state % perPose, target, probability, row);
    }
    addEntries(matrix, state % perPose, pose, stays, row);
  }

  private void addEntries(VariableMatrix matrix, int e, int pose, double probability, Row row) {
    for (int i = matrix.start[e]; i < matrix.start[e + 1]; i++)
      row.add(pose * perPose + matrix.next[i], probability * matrix.probability[i]);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return (first, count, out) -> expect(values, first, count, out);
  }

  /** Beside an infinite value, only the rows tell which moves can occur. */
  @Override
  public void expectAt(int state, double[] values, double[][] out, Row scratch) {
    expect(values, state, 1, out);
    double sum = 0;
    for (int u = 0; u < actions(); u++) sum += out[u][0];
    if (!Double.isFinite(sum)) super.expectAt(state, values, out, scratch);
  }

  /** Neighbouring actions that have the same matrix share the value after each move. */
  @SuppressWarnings("ReferenceEquality")
  private void expect(double[] values, int first, int count, double[][] out) {
    double[] after = new double[actions()];
    int pose = first / perPose;
    int e = first % perPose;
    for (int i = 0; i < count; i++) {
      double slipped = 0;
      for (int u = 0; u < after.length; u++) {
        VariableMatrix matrix = matrices[u][pose];
        if (u == 0 || matrix != matrices[u - 1][pose]) {
          slipped = 0;
          for (int move = 0; move < after.length; move++) {
            after[move] = matrix.dot(e, values, map.targets[move][pose] * perPose);
            slipped += map.stray[move] * after[move];
          }
        }
        out[u][i] = slipped + (map.chosen[u] - map.stray[u]) * after[u];
      }
      if (++e < perPose) continue;
      e = 0;
      pose++;
    }
  }

  /** Neighbouring actions that have the same matrix are pushed through it together. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public void pushForward(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    for (int pose = 0; pose < map.poses(); pose++) {
      for (int from = 0, to = 1; from < mass.length; from = to++) {
        while (to < mass.length && matrices[to][pose] == matrices[from][pose]) to++;
        for (int e = 0; e < perPose; e++) push(mass, from, to, pose, e, next);
      }
    }
  }

  /** Pushes one state's mass under the actions from {@code from} up to {@code to}. */
  private void push(double[][] mass, int from, int to, int pose, int e, double[] next) {
    int x = pose * perPose + e;
    double total = 0;
    for (int u = from; u < to; u++) total += mass[u][x];

    for (int move = 0; move < mass.length; move++) {
      double own = move >= from && move < to ? mass[move][x] : 0;
      double moved = map.chosen[move] * own + map.stray[move] * (total - own);
      matrices[from][pose].scatter(e, moved, next, map.targets[move][pose] * perPose);
    }
  }
}
