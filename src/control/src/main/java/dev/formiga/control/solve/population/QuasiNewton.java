package dev.formiga.control.solve.population;

import java.util.ArrayList;
import java.util.List;

/**
 * The limited-memory BFGS method, with a preconditioner that changes from point to point. Points
 * have the layout of {@link Prices}. The function was always last evaluated at the present point.
 */
final class QuasiNewton {
  private static final int MEMORY = 30;

  /** About how many vectors of the size of a point it holds. */
  static final int VECTORS = 2 * MEMORY + 10;

  private static final int MAX_TRIALS = 25;

  /** A step must gain this share of what the slope predicts. */
  private static final double SUFFICIENT = 1e-4;

  /** A step is too short while the slope at its end is over this share of the first. */
  private static final double STEEP = 0.9;

  private static final double EXPANSION = 4;

  /** A predicted gain this small, relative to the value, is lost in rounding. */
  private static final double ROUNDING = 1e-14;

  /** What it minimises. */
  interface Function {
    /** Moves a point within its bounds, writes the gradient there, and returns the value. */
    double evaluate(double[][][] point, double[][][] gradient);

    /** Multiplies by an approximate inverse of the Hessian at the last point evaluated. */
    void precondition(double[][][] vector, double[][][] out);
  }

  /** A step, the change of the gradient over it, and their product. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Secant(double[][][] step, double[][][] change, double curvature) {}

  private final Function function;
  private final List<Secant> secants = new ArrayList<>();
  private double[][][] point;
  private double[][][] gradient;
  private double value;

  /** Starts at a copy of a point. */
  QuasiNewton(Function function, double[][][] start) {
    this.function = function;
    point = Prices.copyOf(start);
    gradient = Prices.copyOf(start);
    evaluateAgain();
  }

  /** The present point. No later step changes the array. */
  double[][][] point() {
    return point;
  }

  double value() {
    return value;
  }

  /** Evaluates the function at the present point, as is needed once the function has changed. */
  void evaluateAgain() {
    value = function.evaluate(point, gradient);
  }

  /** Forgets what the steps so far have shown of the curvature. */
  void forget() {
    secants.clear();
  }

  /** Moves to a lower value. Returns false if it finds none. */
  boolean step() {
    if (searchAlong(direction())) return true;
    if (secants.isEmpty()) return false;
    forget();
    return searchAlong(direction());
  }

  /** The two-loop recursion. A coordinate with no gradient stays, since a bound may hold it. */
  private double[][][] direction() {
    double[][][] rest = Prices.copyOf(gradient);
    double[] parts = new double[secants.size()];
    for (int i = parts.length - 1; i >= 0; i--) {
      Secant secant = secants.get(i);
      parts[i] = Prices.dot(secant.step, rest) / secant.curvature;
      Prices.combine(rest, -parts[i], secant.change, rest);
    }
    double[][][] direction = Prices.copyOf(rest);
    function.precondition(rest, direction);
    if (parts.length > 0) {
      Secant latest = secants.get(parts.length - 1);
      function.precondition(latest.change, rest);
      double size = Prices.dot(latest.change, rest);
      if (size > 0) Prices.combine(direction, latest.curvature / size - 1, direction, direction);
    }
    for (int i = 0; i < parts.length; i++) {
      Secant secant = secants.get(i);
      double back = Prices.dot(secant.change, direction) / secant.curvature;
      Prices.combine(direction, parts[i] - back, secant.step, direction);
    }
    for (int i = 0; i < direction.length; i++) {
      for (int j = 0; j < direction[i].length; j++) {
        for (int k = 0; k < direction[i][j].length; k++)
          direction[i][j][k] = gradient[i][j][k] == 0 ? 0 : -direction[i][j][k];
      }
    }
    return direction;
  }

  /** Brackets a length that meets Wolfe's conditions, or else takes the longest that gains. */
  private boolean searchAlong(double[][][] direction) {
    double slope = Prices.dot(gradient, direction);
    double[][][] trial = Prices.copyOf(point);
    double[][][] trialGradient = Prices.copyOf(point);
    double low = 0;
    double high = Double.POSITIVE_INFINITY;
    double length = 1;
    for (int i = 0; i < MAX_TRIALS && -slope * length > ROUNDING * Math.abs(value); i++) {
      Prices.combine(point, length, direction, trial);
      double reached = function.evaluate(trial, trialGradient);
      if (!(reached <= value + SUFFICIENT * length * slope)) {
        high = length;
      } else if (high == Double.POSITIVE_INFINITY
          && Prices.dot(trialGradient, direction) < STEEP * slope) {
        low = length;
      } else {
        accept(trial, trialGradient, reached);
        return true;
      }
      if (high == Double.POSITIVE_INFINITY) length *= EXPANSION;
      else if (low > 0) break;
      else length *= shortening(slope * length, reached - value);
    }
    Prices.combine(point, low, direction, trial);
    double reached = function.evaluate(trial, trialGradient);
    if (low > 0) accept(trial, trialGradient, reached);
    return low > 0;
  }

  /** Where a parabola through a failed step is least, as a share of that step within bounds. */
  private static double shortening(double predicted, double change) {
    double share = predicted / (2 * (predicted - change));
    return share > 0.1 ? Math.min(0.5, share) : 0.1;
  }

  private void accept(double[][][] next, double[][][] nextGradient, double reached) {
    double[][][] step = Prices.copyOf(next);
    Prices.combine(next, -1, point, step);
    Prices.combine(nextGradient, -1, gradient, gradient);
    double curvature = Prices.dot(step, gradient);
    if (curvature > 0) secants.add(new Secant(step, gradient, curvature));
    if (secants.size() > MEMORY) secants.remove(0);
    point = next;
    gradient = nextGradient;
    value = reached;
  }
}
