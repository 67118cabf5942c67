package dev.formiga.control.solve.linearpath;

import dev.formiga.control.solve.linear.LinearStage;
import org.ejml.simple.SimpleMatrix;

/**
 * The way to an equilibrium under the law that holds it. That law is designed for the cost's
 * quadratic model at the equilibrium, so it would drive through an obstacle on the way, or push far
 * too hard where the cost has flattened.
 */
final class Approach {
  /** The step of the differences that give the model, as a share of the distance. */
  private static final double STEP = 1e-3;

  /** The way ends where the squared distance is below this share of its largest. */
  private static final double ARRIVED = 1e-8;

  // The most that the cost may be above and below its model, as shares of the quadratic terms. An
  // unseen cost is what harms the plant, while one that has flattened only wastes effort.
  private static final double MOST_ABOVE = 0.1;
  private static final double MOST_BELOW = 0.5;

  private static final int MAX_STEPS = 1 << 20;

  private Approach() {}

  /**
   * Whether the cost stays near its model at every step of the way. An error of less than the
   * effort never counts.
   *
   * @param rest the state and the action at the equilibrium
   * @param gap how far the first state is from there
   */
  static boolean suitsModel(
      StatedCost cost,
      int t,
      LinearStage stage,
      SimpleMatrix gain,
      double[] rest,
      SimpleMatrix gap,
      double effort) {
    SimpleMatrix loop = stage.a().plus(stage.b().mult(gain));
    double[] distances = {-STEP, 0, STEP, 1};
    double farthest = 0;
    SimpleMatrix state = gap;
    for (int k = 0; k < MAX_STEPS && state.dot(state) > ARRIVED * farthest; k++) {
      farthest = Math.max(farthest, state.dot(state));
      SimpleMatrix action = gain.mult(state);
      double[] values = cost.along(t, rest, state.concatRows(action).getDDRM().data, distances);
      double slope = (values[2] - values[0]) / (2 * STEP);
      double square = (values[2] + values[0] - 2 * values[1]) / (2 * STEP * STEP);
      double error = values[3] - values[1] - slope - square;
      double ofIdeals = state.dot(stage.wx().mult(state)) + action.dot(stage.wu().mult(action));
      double allowed = (error > 0 ? MOST_ABOVE : MOST_BELOW) * (square + ofIdeals / 2);
      if (!(Math.abs(error) <= Math.max(allowed, effort))) return false;
      state = loop.mult(state);
    }
    return true;
  }
}
