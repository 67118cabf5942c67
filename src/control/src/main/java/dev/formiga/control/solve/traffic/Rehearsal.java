package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.floor.DistinctStart;
import dev.formiga.control.model.floor.SharedFloor;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.FreeActions;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A fleet on the design model whose robots block each other. */
final class Rehearsal implements SharedFloor.Driver {
  /** Each robot's state now. */
  final int[] states;

  /** The action that each robot chose in the last step. */
  final int[] chosen;

  /** The actions that each robot found blocked in the last step, one bit for each. */
  final int[] blockedBits;

  private final TrafficModel model;
  private final Noise noise;
  private final SharedFloor floor;

  private int[] units = {};

  /** Starts from the scenario's {@code initial}. */
  Rehearsal(TrafficModel model, Noise noise) {
    this(model, model.start, noise);
  }

  Rehearsal(TrafficModel model, DistinctStart start, Noise noise) {
    this.model = model;
    this.noise = noise;
    int[][] firstStates = start.draw(noise);
    int[][] poses = new int[firstStates.length][];
    IntStream.Builder all = IntStream.builder();
    for (int c = 0; c < poses.length; c++) {
      TrafficClass each = model.classes.get(c);
      poses[c] = Arrays.stream(firstStates[c]).map(x -> x / each.map.statesPerPose()).toArray();
      for (int x : firstStates[c]) all.add(each.firstState + x);
    }
    states = all.build().toArray();
    chosen = new int[states.length];
    blockedBits = new int[states.length];
    floor = new SharedFloor(model.classes.stream().map(each -> each.map).toList(), poses);
  }

  /** A law in the units that a controller file keeps, as [x·actions + u]. */
  static int[] units(double[][] law) {
    double[] row = new double[law.length];
    int[] units = new int[law.length * law[0].length];
    for (int x = 0; x < law[0].length; x++) {
      for (int u = 0; u < row.length; u++) row[u] = law[u][x];
      FreeActions.toUnits(row, units, x * row.length);
    }
    return units;
  }

  /** Moves every robot once, under a law that is given in {@link #units}. */
  void step(int[] law) {
    units = law;
    floor.step(this, noise);
    int robot = 0;
    for (TrafficClass each : model.classes) {
      int perPose = each.map.statesPerPose();
      for (int end = robot + each.robots; robot < end; robot++) {
        int values = each.ownVariables.draw(states[robot] - each.firstState, chosen[robot], noise);
        states[robot] = each.firstState + floor.pose(robot) * perPose + values;
      }
    }
  }

  @Override
  public int choose(int robot, boolean[] blocked) {
    int bits = 0;
    for (int u = 0; u < blocked.length; u++) bits |= (blocked[u] ? 1 : 0) << u;
    blockedBits[robot] = bits;
    int row = states[robot] * model.actions;
    int action = FreeActions.pick(units, row, blocked, FixedPointCdf.draw(noise));
    chosen[robot] = action < 0 ? BlockedMoves.STAY : action;
    return chosen[robot];
  }
}
