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
final class Rehearsal {
  /** Each robot's state now. */
  final int[] states;

  /** The action that each robot chose in the last step. */
  final int[] chosen;

  /** The actions that each robot found blocked in the last step, one bit for each. */
  final int[] blockedBits;

  private final TrafficModel model;
  private final Noise noise;
  private final SharedFloor floor;

  // By turn: its robot, the draw of that robot's action, and the draw of its slip.
  private final int[] robots;
  private final int[] actionDraws;
  private final double[] slipDraws;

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
    robots = new int[states.length];
    actionDraws = new int[states.length];
    slipDraws = new double[states.length];
    chosen = new int[states.length];
    blockedBits = new int[states.length];
    floor = new SharedFloor(model.classes.stream().map(each -> each.map).toList(), poses);
  }

  /** A law in the units that a controller file keeps, as [x·actions + u]. */
  static int[] units(double[][] law) {
    return units(law, new int[law.length * law[0].length]);
  }

  /** The same, written into an array. */
  static int[] units(double[][] law, int[] units) {
    double[] row = new double[law.length];
    for (int x = 0; x < law[0].length; x++) {
      for (int u = 0; u < row.length; u++) row[u] = law[u][x];
      FreeActions.toUnits(row, units, x * row.length);
    }
    return units;
  }

  /** Moves every robot once, under a law that is given in {@link #units}. */
  void step(int[] law) {
    drawTurns();
    for (int turn = 0; turn < robots.length; turn++) takeTurn(turn, law);
    drawOwnVariables();
  }

  /**
   * Each turn must wait for the last one's move, so it is faster to make their draws beforehand.
   */
  private void drawTurns() {
    for (int turn = 0; turn < robots.length; turn++) {
      robots[turn] = floor.robotAt(turn, noise.nextDouble());
      actionDraws[turn] = FixedPointCdf.draw(noise);
      slipDraws[turn] = noise.nextDouble();
    }
  }

  private void takeTurn(int turn, int[] units) {
    int robot = robots[turn];
    boolean[] blocked = floor.beginTurn(robot);
    int bits = 0;
    for (int u = 0; u < blocked.length; u++) bits |= (blocked[u] ? 1 : 0) << u;
    blockedBits[robot] = bits;
    int action = FreeActions.pick(units, states[robot] * model.actions, blocked, actionDraws[turn]);
    chosen[robot] = action < 0 ? BlockedMoves.STAY : action;
    floor.endTurn(robot, chosen[robot], slipDraws[turn]);
  }

  private void drawOwnVariables() {
    int robot = 0;
    for (TrafficClass each : model.classes) {
      int perPose = each.map.statesPerPose();
      for (int end = robot + each.robots; robot < end; robot++) {
        int values = each.ownVariables.draw(states[robot] - each.firstState, chosen[robot], noise);
        states[robot] = each.firstState + floor.pose(robot) * perPose + values;
      }
    }
  }
}
