package dev.formiga.control.solve.traffic;

import dev.formiga.control.model.BlockedMoves;
import java.util.function.IntToDoubleFunction;

/** Laws that lie between two others. Along such a line, a bisection can find where limits hold. */
final class Blends {
  /** A state that neither law visits counts as having this share of the robots' steps in both. */
  private static final double UNVISITED = 1e-9;

  /** The law of {@code ideal.action}. */
  final double[][] ideal;

  private final TrafficModel model;

  /** The law of robots that stay as much as they may, and still part when they face each other. */
  private final double[][] staying;

  Blends(TrafficModel model) {
    this.model = model;
    LoneRobot robot = new LoneRobot(model);
    double[][] costs = model.table();
    ideal = robot.tilt(costs, 1);
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        double gap = u == BlockedMoves.STAY ? 0 : Floors.gapOf(model.classOf(x));
        costs[u][x] = model.allows(x, u) ? model.logIdeal[u][x] + gap : 0;
      }
    }
    staying = robot.tilt(costs, 1);
  }

  /** The law of robots that follow a law in a share of their steps, and otherwise mostly stay. */
  double[][] slowed(double[][] law, double pace) {
    return of(law, pace, staying);
  }

  /** The law of robots that follow one law in a share of their steps, and otherwise another. */
  double[][] of(double[][] law, double share, double[][] other) {
    return byState(law, x -> share, other);
  }

  /**
   * The law whose flow would be a share of one law's and the rest of another's, if robots did not
   * block each other. It takes each law's shares of the pairs.
   */
  double[][] ofFlows(
      double[][] law, double[][] flow, double share, double[][] other, double[][] otherFlow) {
    double[] visits = model.sumOverActions(flow);
    double[] otherVisits = model.sumOverActions(otherFlow);
    return byState(
        law,
        x -> {
          double own = share * (visits[x] + UNVISITED);
          return own / (own + (1 - share) * (otherVisits[x] + UNVISITED));
        },
        other);
  }

  private double[][] byState(double[][] law, IntToDoubleFunction shareAt, double[][] other) {
    double[][] blend = model.table();
    for (int x = 0; x < model.states; x++) {
      double share = shareAt.applyAsDouble(x);
      for (int u = 0; u < model.actions; u++)
        blend[u][x] = share * law[u][x] + (1 - share) * other[u][x];
    }
    return blend;
  }
}
