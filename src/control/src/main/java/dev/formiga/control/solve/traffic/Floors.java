package dev.formiga.control.solve.traffic;

import dev.formiga.control.model.BlockedMoves;
import org.jspecify.annotations.Nullable;

/**
 * The floors under ln c that keep every allowed action possible. Robots that face each other could
 * otherwise wait, or turn to and fro, for ever, unless a slip happened to part them.
 *
 * @param keepsMoving whether moves keep within {@link #NARROW_GAP} of staying
 * @param relief by how much the floor of each pair gives way to the prices, if there are any
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Floors(TrafficModel model, boolean keepsMoving, double @Nullable [][] relief) {
  /** The least ln c of an allowed action, below the likeliest. A controller file still keeps it. */
  static final double LEAST_LOG = -19;

  /** The most by which ln c of a move is below that of staying. */
  private static final double MOVING_GAP = 5.5;

  /** The same, below staying or turning, for a robot with a heading. It needs two such draws. */
  private static final double TURNING_GAP = 3.3;

  /**
   * The same for robots that must keep moving. Prices otherwise teach them to queue before a dear
   * cell, which only moves the crowd.
   */
  private static final double NARROW_GAP = 2.5;

  /** The most by which ln c of a move is below that of staying, for robots that may wait. */
  static double gapOf(TrafficClass robots) {
    return robots.map.posesPerCell() == 1 ? MOVING_GAP : TURNING_GAP;
  }

  /** The same floors, with another relief. */
  Floors withRelief(double[][] other) {
    return new Floors(model, keepsMoving, other);
  }

  /**
   * Counts a state's ln c from its greatest, and raises it to the floors. Returns false, and does
   * nothing, if the state has no allowed action.
   */
  boolean raise(int x, double[] row) {
    double top = Double.NEGATIVE_INFINITY;
    for (double log : row) top = Math.max(top, log);
    if (top == Double.NEGATIVE_INFINITY) return false;
    for (int u = 0; u < row.length; u++) row[u] -= top;
    double inPlace = Double.NEGATIVE_INFINITY;
    for (int u = 0; u < row.length; u++) {
      if (staysInCell(x, u)) inPlace = Math.max(inPlace, row[u]);
    }
    for (int u = 0; u < row.length; u++) {
      if (model.allows(x, u)) row[u] = Math.max(row[u], floor(x, u, inPlace));
    }
    return true;
  }

  /** The least by which ln c of an action may exceed that of another. It is below 0. */
  double leastLead(int x, int u, int other) {
    return staysInCell(x, other) ? floor(x, u, 0) : LEAST_LOG;
  }

  private boolean staysInCell(int x, int u) {
    return model.targetCell(x, u) == model.cellOf(x);
  }

  private double floor(int x, int u, double inPlace) {
    if (u == BlockedMoves.STAY) return LEAST_LOG;
    double gap = keepsMoving ? NARROW_GAP : gapOf(model.classOf(x));
    return Math.max(LEAST_LOG, inPlace - gap - (relief == null ? 0 : relief[u][x]));
  }
}
