package dev.formiga.control.model.plants.grid;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.BlockedMoves.AtState;
import dev.formiga.control.model.MapMoves;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;
import java.util.BitSet;

/** The table of where each move leads on a map, which has open and closed cells. */
final class GridMoves implements MapMoves {
  private static final int[] DOWN = {-1, 0, 1, 0};
  private static final int[] RIGHT = {0, 1, 0, -1};

  /** The pose that a move leads to, as [move][pose]. */
  final int[][] targets;

  /** By move: the probability that it is made when it is chosen. */
  final double[] chosen;

  /** By move: the probability that it is made when another is chosen. */
  final double[] stray;

  private final CellSpace states;
  private final int headings;

  /** The position of each free cell, as row·columns + col. */
  private final int[] cells;

  /** Every set of blocked moves, at the index that has one bit for each of its moves. */
  private final AtState[] blockedSets;

  /** Tabulates the moves. The closed cells are given by their index among the free ones. */
  GridMoves(CellSpace states, Motion motion, double slip, BitSet closed) {
    this.states = states;
    headings = motion.headings();
    int moves = motion.actions().size();
    stray = new double[moves];
    Arrays.setAll(stray, move -> motion.strayProbability(move, slip));
    chosen = new double[moves];
    Arrays.setAll(chosen, move -> motion == Motion.TURN && move == 0 ? 1 : 1 - slip);
    cells = new int[states.cellCount()];
    targets = new int[moves][states.cellCount() * headings];
    for (int row = 0; row < states.rows(); row++) {
      for (int column = 0; column < states.columns(); column++) {
        if (states.at(row, column) >= 0) link(motion, closed, row, column);
      }
    }
    blockedSets = new AtState[1 << moves];
    for (int bits = 0; bits < blockedSets.length; bits++)
      blockedSets[bits] =
          new AtState(BitSet.valueOf(new long[] {bits}), BlockedMoves.Weight.TO_STAY);
  }

  private void link(Motion motion, BitSet closed, int row, int column) {
    int cell = states.at(row, column);
    cells[cell] = row * states.columns() + column;
    for (int heading = 0; heading < headings; heading++) {
      for (int move = 0; move < targets.length; move++) {
        int way = motion.direction(heading, move);
        int there = way < 0 ? cell : states.at(row + DOWN[way], column + RIGHT[way]);
        // A robot deep inside a closed area must cross other closed cells to leave it.
        if (there < 0 || (closed.get(there) && !closed.get(cell))) there = cell;
        targets[move][cell * headings + heading] =
            there * headings + motion.headingAfter(heading, move);
      }
    }
  }

  @Override
  public int poses() {
    return targets[0].length;
  }

  @Override
  public int posesPerCell() {
    return headings;
  }

  @Override
  public int statesPerPose() {
    return states.perCell() / headings;
  }

  @Override
  public int target(int pose, int move) {
    return targets[move][pose];
  }

  @Override
  public int moves() {
    return targets.length;
  }

  @Override
  public double probability(int action, int made) {
    return made == action ? chosen[made] : stray[made];
  }

  /** Sets out[action][i] to the expected value after an action at the pose {@code first + i}. */
  void expect(double[] values, int first, int count, double[][] out) {
    if (headings == 1) {
      expectSteps(values, first, count, out);
      return;
    }
    System.arraycopy(values, first, out[0], 0, count);
    for (int move = 1; move < targets.length; move++) {
      int[] target = targets[move];
      double[] after = out[move];
      double made = chosen[move];
      double fails = stray[0];
      for (int i = 0; i < count; i++)
        after[i] = made * values[target[first + i]] + fails * values[first + i];
    }
  }

  /** All five moves are taken in one loop, because they share the mean over the slips. */
  private void expectSteps(double[] values, int first, int count, double[][] out) {
    int[] north = targets[1], east = targets[2], south = targets[3], west = targets[4];
    double[] out0 = out[0], out1 = out[1], out2 = out[2], out3 = out[3], out4 = out[4];
    double slip = stray[0];
    double extra = chosen[0] - slip;
    for (int i = 0; i < count; i++) {
      int x = first + i;
      double v0 = values[x];
      double v1 = values[north[x]];
      double v2 = values[east[x]];
      double v3 = values[south[x]];
      double v4 = values[west[x]];
      double common = slip * (v0 + v1 + v2 + v3 + v4);
      out0[i] = extra * v0 + common;
      out1[i] = extra * v1 + common;
      out2[i] = extra * v2 + common;
      out3[i] = extra * v3 + common;
      out4[i] = extra * v4 + common;
    }
  }

  /** Adds to {@code next} the mass that reaches each pose from a mass given as [action][pose]. */
  void push(double[][] mass, double[] next) {
    if (headings == 1) {
      pushSteps(mass, next);
      return;
    }
    for (int move = 0; move < targets.length; move++) {
      int[] target = targets[move];
      double[] own = mass[move];
      double made = chosen[move];
      for (int x = 0; x < next.length; x++) next[target[x]] += made * own[x];
      if (move > 0) Vectors.combine(next, stray[0], own, next);
    }
  }

  private void pushSteps(double[][] mass, double[] next) {
    int[] north = targets[1], east = targets[2], south = targets[3], west = targets[4];
    double[] mass0 = mass[0], mass1 = mass[1], mass2 = mass[2], mass3 = mass[3], mass4 = mass[4];
    double slip = stray[0];
    double extra = chosen[0] - slip;
    for (int x = 0; x < next.length; x++) {
      double m0 = mass0[x], m1 = mass1[x], m2 = mass2[x], m3 = mass3[x], m4 = mass4[x];
      double common = slip * (m0 + m1 + m2 + m3 + m4);
      next[x] += extra * m0 + common;
      next[north[x]] += extra * m1 + common;
      next[east[x]] += extra * m2 + common;
      next[south[x]] += extra * m3 + common;
      next[west[x]] += extra * m4 + common;
    }
  }

  /** The number of variables in a pose: the row, the column, and the heading if there is one. */
  int poseVariables() {
    return headings == 1 ? 2 : 3;
  }

  /** The pose whose variables are at the start of a point. */
  int pose(double[] point) {
    int cell = states.at((int) point[0], (int) point[1]);
    return headings == 1 ? cell : cell * headings + (int) point[2];
  }

  /** Writes a pose's variables to the start of a point. */
  void point(int pose, double[] point) {
    int cell = cells[pose / headings];
    int row = cell / states.columns();
    point[0] = row;
    point[1] = cell - row * states.columns();
    if (headings > 1) point[2] = pose % headings;
  }

  /** The moves that leave a pose as it is, apart from {@code stay}. */
  AtState blockedAt(int pose) {
    int bits = 0;
    for (int move = 1; move < targets.length; move++) {
      if (targets[move][pose] == pose) bits |= 1 << move;
    }
    return blockedSets[bits];
  }
}
