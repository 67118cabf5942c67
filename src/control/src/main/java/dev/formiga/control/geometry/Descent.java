package dev.formiga.control.geometry;

/**
 * Minimises a function of a distribution by natural-gradient steps, each in O(n). A step that would
 * leave the simplex or raise the value is halved, and one that succeeds grows. To maximise, negate.
 *
 * @param firstStep the first η to try
 * @param rule what must fall to the tolerance
 */
public record Descent(
    Coordinates coordinates, double firstStep, Rule rule, double tolerance, int maxIterations) {
  private static final double GROWTH = 1.25;
  private static final double MAX_STEP = 1e12;
  private static final int MAX_HALVINGS = 100;

  /** Changes of value this small, relative to it, are rounding. */
  private static final double ROUNDING = 1e-13;

  /** Checks the ranges. */
  public Descent {
    if (!(firstStep > 0 && firstStep <= MAX_STEP && tolerance >= 0 && maxIterations >= 0)) {
      throw new IllegalArgumentException("the step, tolerance or iterations are out of range");
    }
  }

  /** When to stop. */
  public enum Rule {
    /** On {@link NaturalGradient#gap}, which proves a convex function's minimum. */
    GAP,

    /** On {@link NaturalGradient#squaredNorm}, which may stop early near the boundary. */
    NORM
  }

  /** A smooth function of a distribution. */
  public interface Objective {
    /** Returns F(p) and writes ∂F/∂p. */
    double evaluate(double[] p, double[] gradient);
  }

  /**
   * Where a descent ended.
   *
   * @param residual the rule's measure there
   * @param converged whether that is within the tolerance
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Result(
      double[] point, double value, double residual, int iterations, boolean converged) {}

  /** Exponential coordinates, stopping on the duality gap. */
  public static Descent toGap(double tolerance, int maxIterations) {
    return new Descent(Coordinates.EXPONENTIAL, 1, Rule.GAP, tolerance, maxIterations);
  }

  /** Descends from a start that has weight wherever the minimum may. */
  public Result minimize(Objective objective, double[] start) {
    Point here = new Point(objective, start.clone());
    double eta = firstStep;
    for (int iteration = 0; ; iteration++) {
      NaturalGradient natural = new NaturalGradient(here.p, here.gradient);
      double residual = rule == Rule.GAP ? natural.gap() : natural.squaredNorm();
      Point next = here;
      if (residual > tolerance && iteration < maxIterations) {
        if (coordinates == Coordinates.MIXTURE)
          eta = Math.min(eta, 0.99 * natural.longestDescent());
        for (int i = 0; i < MAX_HALVINGS && next == here; i++) {
          Point trial = new Point(objective, inside(natural.step(coordinates, eta), start));
          if (trial.improves(here)) next = trial;
          else eta /= 2;
        }
      }
      if (next == here)
        return new Result(here.p, here.value, residual, iteration, residual <= tolerance);
      here = next;
      eta = Math.min(MAX_STEP, GROWTH * eta);
    }
  }

  /** A probability that underflowed to 0 could never come back. */
  private static double[] inside(double[] p, double[] start) {
    for (int i = 0; i < p.length; i++) {
      if (start[i] > 0) p[i] = Math.max(p[i], 1e-200);
    }
    return p;
  }

  private static final class Point {
    final double[] p;
    final double[] gradient;
    final double value;

    Point(Objective objective, double[] p) {
      this.p = p;
      gradient = new double[p.length];
      value = objective.evaluate(p, gradient);
    }

    /** Where rounding hides the change of value, the slope on arrival says if it overshot. */
    boolean improves(Point before) {
      if (!(Math.abs(value - before.value) <= ROUNDING * Math.max(1, Math.abs(value))))
        return value < before.value;
      double mean = 0;
      for (int i = 0; i < p.length; i++) mean += p[i] > 0 ? p[i] * gradient[i] : 0;
      double slope = 0;
      for (int i = 0; i < p.length; i++)
        slope += p[i] > 0 ? (gradient[i] - mean) * (p[i] - before.p[i]) : 0;
      return slope <= 0;
    }
  }
}
