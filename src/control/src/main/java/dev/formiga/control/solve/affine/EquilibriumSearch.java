package dev.formiga.control.solve.affine;

import dev.formiga.control.solve.QuadraticCost;
import dev.formiga.control.step.DifferentiableStep;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/**
 * The descent from one point to a locally cheapest equilibrium: the least l(x, u) with f(x, u) = x
 * and u within its limits. It uses the method of multipliers. With the drift c = f(x, u) − x, each
 * round takes damped Gauss-Newton steps to a minimum of the augmented Lagrangian
 *
 * <pre>
 * l + Σ (λ·c + ρ·c²/2),   and then sets   λ ← λ + ρ·c
 * </pre>
 *
 * The penalties ρ grow whenever a round fails to shrink the drift. An instance serves one thread.
 */
final class EquilibriumSearch {
  private static final int MAX_ROUNDS = 40;
  private static final int STEPS_IN_A_ROUND = 50;

  /** The drift is 0 if moving the point by this share of the ranges could cancel it. */
  private static final double TOLERANCE = 1e-11;

  /** A change below this share of a number is only rounding. */
  private static final double ROUNDING = 1e-14;

  /** What the first penalty charges for a drift of a whole range, in units of {@link #size}. */
  private static final double FIRST_PENALTY = 10;

  private static final double MIN_DAMPING = 1e-9;

  /** F and ∇²l at the point. */
  final DMatrixRMaj jacobian;

  final DMatrixRMaj curvature;

  private final PathProblem problem;
  private final DifferentiableStep step;
  private final QuadraticCost cost;
  private final BoundedQuadratic quadratic;
  private final int n;
  private final int width;
  private final double[] slope;
  private final double[] drift;
  private final double[] multipliers;

  /** How much each variable's drift changes when the point moves by a whole range. */
  private final double[] driftUnits;

  /** How much the cost changes when the first point moves by a whole range. */
  private double size;

  private double penalty = FIRST_PENALTY;
  private double damping;
  private double[] point;
  private int substeps = 1;

  EquilibriumSearch(PathProblem problem, QuadraticCost cost, double[] start) {
    this.problem = problem;
    this.cost = cost;
    point = start;
    step = problem.step.copy();
    n = problem.states.dimension();
    width = step.width();
    quadratic = new BoundedQuadratic(width);
    jacobian = new DMatrixRMaj(n, width);
    curvature = new DMatrixRMaj(width, width);
    slope = new double[width];
    drift = new double[n];
    multipliers = new double[n];
    driftUnits = new double[n];
  }

  double[] point() {
    return point;
  }

  /** The number of substeps that integrate the rates near the point. */
  int substeps() {
    return substeps;
  }

  /** The cost l of a step at the point. */
  double cost() {
    return cost.at(point);
  }

  /** Searches, and returns whether it ended at an equilibrium. */
  boolean run() {
    double before = Double.POSITIVE_INFINITY;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      if (!addSubsteps()) return false;
      expand();
      if (round == 0) chooseUnits();
      if (!Double.isFinite(size)) return false;
      boolean isMinimum = descend();
      double worst = 0;
      for (int v = 0; v < n; v++) {
        multipliers[v] += penalty(v) * drift[v];
        double beyondRounding = Math.abs(drift[v]) - ROUNDING * Math.abs(point[v]);
        worst = Math.max(worst, beyondRounding / driftUnits[v]);
      }
      int used = substeps;
      // One more round after the tolerance is met costs little, and gains several digits.
      boolean isAtRest = Math.max(before, worst) <= TOLERANCE;
      if (isMinimum && isAtRest && addSubsteps() && substeps == used) return true;
      if (worst > Math.max(TOLERANCE, before / 10)) penalty *= 10;
      before = worst;
    }
    return false;
  }

  /** Adds the {@link PlantCurvature} at the equilibrium to {@link #curvature}. */
  void includePlantCurvature() {
    PlantCurvature.add(problem, step, point, substeps, multipliers, curvature);
  }

  private boolean addSubsteps() {
    substeps = step.substepsAround(point, substeps, DifferentiableStep.ACCURACY);
    return substeps > 0;
  }

  private void expand() {
    cost.expand(point, slope, curvature);
    step.linearize(point, substeps, drift, jacobian.data);
    for (int v = 0; v < n; v++) drift[v] = problem.states.difference(v, drift[v], point[v]);
  }

  /** The derivative of a variable's drift by an entry of the point. */
  private double driftSlope(int variable, int entry) {
    return jacobian.get(variable, entry) - (variable == entry ? 1 : 0);
  }

  /** Makes the search independent of the units of the variables, the cost and the period. */
  private void chooseUnits() {
    size = problem.effort;
    for (int j = 0; j < width; j++) {
      double range = problem.range(j);
      size = Math.max(size, (Math.abs(slope[j]) + Math.abs(curvature.get(j, j)) * range) * range);
      for (int v = 0; v < n; v++) driftUnits[v] += Math.abs(driftSlope(v, j)) * range;
    }
    Arrays.setAll(driftUnits, v -> driftUnits[v] > 0 ? driftUnits[v] : problem.range(v));
  }

  /** ρ for a variable. */
  private double penalty(int variable) {
    return penalty * size / (driftUnits[variable] * driftUnits[variable]);
  }

  /** Lowers the augmented Lagrangian, and returns whether it reached a minimum. */
  private boolean descend() {
    double[] change = new double[width];
    for (int steps = 0; steps < STEPS_IN_A_ROUND; steps++) {
      if (!chooseChange(change)) {
        damping = Math.max(MIN_DAMPING, 10 * damping);
        continue;
      }
      double[] trial = point.clone();
      double promised = 0;
      for (int j = 0; j < width; j++) {
        double moved = point[j] + change[j];
        trial[j] = j < n ? problem.states.wrap(j, moved) : problem.clamp(j - n, moved);
        promised -= quadratic.slope[j] * change[j] / 2;
      }
      double before = lagrangian(point);
      double after = lagrangian(trial);
      // A fall that rounding would hide cannot be tested, so that last step is taken on trust.
      boolean isLast = promised < ROUNDING * (Math.abs(before) + problem.effort);
      if (Double.isFinite(after) && (isLast || after < before - promised / 10)) {
        point = trial;
        expand();
        damping = damping > MIN_DAMPING ? damping / 10 : 0;
        if (isLast) return true;
      } else {
        damping = Math.max(MIN_DAMPING, 10 * damping);
      }
    }
    return false;
  }

  /** Writes the Gauss-Newton step, and returns false if the damping is too little for one. */
  private boolean chooseChange(double[] change) {
    quadratic.curvature.setTo(curvature);
    for (int j = 0; j < width; j++) {
      quadratic.slope[j] = slope[j];
      quadratic.least[j] = j < n ? Double.NEGATIVE_INFINITY : problem.low[j - n] - point[j];
      quadratic.most[j] = j < n ? Double.POSITIVE_INFINITY : problem.high[j - n] - point[j];
      quadratic.curvature.add(j, j, damping * size / (problem.range(j) * problem.range(j)));
      for (int v = 0; v < n; v++) {
        double weighted = penalty(v) * driftSlope(v, j);
        quadratic.slope[j] += multipliers[v] * driftSlope(v, j) + weighted * drift[v];
        for (int k = 0; k < width; k++) quadratic.curvature.add(j, k, weighted * driftSlope(v, k));
      }
    }
    return quadratic.solve(change);
  }

  private double lagrangian(double[] at) {
    double[] next = new double[n];
    step.mean(at, substeps, next);
    double sum = cost.at(at);
    for (int v = 0; v < n; v++) {
      double moved = problem.states.difference(v, next[v], at[v]);
      sum += (multipliers[v] + penalty(v) * moved / 2) * moved;
    }
    return sum;
  }
}
