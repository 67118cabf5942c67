package dev.formiga.control.solve.traffic;

import dev.formiga.control.Design;
import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;

/**
 * The exact long run of two robots in a corridor, with no slip, written from the manual's rules.
 * They cannot pass each other, so a joint state is a left cell and a right one.
 */
final class TwoRobotChain {
  static final int CELLS = 4;

  /** The columns of a law: the weights of staying, and of moving east and west. */
  private static final int[] STEPS = {0, 1, -1};

  private TwoRobotChain() {}

  /** The expected robots in each cell, under a design's stored law. */
  static double[] occupancy(Design design) {
    double[][] table = design.controller().law().finite().orElseThrow().table(0);
    double[][] law = new double[CELLS][];
    Arrays.setAll(law, cell -> new double[] {table[0][cell], table[2][cell], table[4][cell]});
    return occupancy(law);
  }

  /** The expected robots in each cell, under a law that is given as [cell][stay, east, west]. */
  static double[] occupancy(double[][] law) {
    SimpleMatrix leftMoves = turn(law, true);
    SimpleMatrix rightMoves = turn(law, false);
    SimpleMatrix step = leftMoves.mult(rightMoves).plus(rightMoves.mult(leftMoves)).scale(0.5);
    for (int k = 0; k < 20; k++) step = step.mult(step);
    double[] robots = new double[CELLS];
    for (int joint = 0; joint < CELLS * CELLS; joint++) {
      double chance = step.get(1, joint); // Row 1 is the start in cells 0 and 1.
      robots[joint / CELLS] += chance;
      robots[joint % CELLS] += chance;
    }
    return robots;
  }

  /** One robot draws among the actions that lead to a free cell, and stays if there is none. */
  private static SimpleMatrix turn(double[][] law, boolean isLeft) {
    SimpleMatrix turn = new SimpleMatrix(CELLS * CELLS, CELLS * CELLS);
    for (int left = 0; left < CELLS; left++) {
      for (int right = left + 1; right < CELLS; right++) {
        double[] row = new double[CELLS * CELLS];
        double total = 0;
        for (int u = 0; u < STEPS.length; u++) {
          int nextLeft = isLeft ? left + STEPS[u] : left;
          int nextRight = isLeft ? right : right + STEPS[u];
          if (nextLeft < 0 || nextLeft == nextRight || nextRight == CELLS) continue;
          row[nextLeft * CELLS + nextRight] = law[isLeft ? left : right][u];
          total += law[isLeft ? left : right][u];
        }
        if (total == 0) total = row[left * CELLS + right] = 1;
        for (int next = 0; next < row.length; next++)
          turn.set(left * CELLS + right, next, row[next] / total);
      }
    }
    return turn;
  }
}
