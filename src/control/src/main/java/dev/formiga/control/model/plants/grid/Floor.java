package dev.formiga.control.model.plants.grid;

import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.BlockedMoves.AtState;
import dev.formiga.control.model.MapMoves;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;
import java.util.BitSet;

/** The table of where each move leads on a map, which has open and closed cells. */
final class Floor implements MapMoves {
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

  /** Each free cell, as row·columns + col. */
  private final int[] cells;

  /** Every set of blocked moves, at the index that has one bit for each of its moves. */
  private final AtState[] blockedSets;

  /** The closed cells are given by their index among the free ones. */
  Floor(CellSpace states, Motion motion, double slip, BitSet closed) {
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

  /**
   * Turns the value after each move into the expected value after each action. Both are laid out as
   * [move][item].
   */
  void addSlips(double[][] values, int count) {
    double[] stay = values[0];
    double slip = stray[0];
    if (slip == 0) return;
    if (headings > 1) {
      for (int move = 1; move < values.length; move++) {
        double[] after = values[move];
        for (int i = 0; i < count; i++) after[i] = chosen[1] * after[i] + slip * stay[i];
      }
      return;
    }
    double[] north = values[1];
    double[] east = values[2];
    double[] south = values[3];
    double[] west = values[4];
    double extra = chosen[0] - slip;
    for (int i = 0; i < count; i++) {
      double common = slip * (stay[i] + north[i] + east[i] + south[i] + west[i]);
      stay[i] = extra * stay[i] + common;
      north[i] = extra * north[i] + common;
      east[i] = extra * east[i] + common;
      south[i] = extra * south[i] + common;
      west[i] = extra * west[i] + common;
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
