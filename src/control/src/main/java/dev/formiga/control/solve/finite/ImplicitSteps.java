package dev.formiga.control.solve.finite;

import dev.formiga.control.model.kernel.Kernel;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps V ← V + (εI + I − P)⁻¹ r of {@link RelativeValueIteration}, and chooses their
 * length 1/ε.
 *
 * <p>A step holds the law fixed, so a long one accumulates cost in states that a better law would
 * leave, and a sweep moves the edge of such a set by only one state. The first steps are long all
 * the same, and each is followed by Gauss-Seidel sweeps, which cross the whole set at once. If that
 * has not converged, later steps are short enough to at most double the spread of V.
 */
final class ImplicitSteps {
  private static final double MAX_LENGTH = 1e11;
  private static final double MAX_SHORT_LENGTH = 1e9;
  private static final int LONG_STEPS = 60;

  /** A long step may add this much to a value, which leaves enough digits for the tolerance. */
  private static final double MAX_GROWTH = 1e8;

  /** The least length of a long step, for each state. */
  private static final double LENGTH_PER_STATE = 10;

  private static final int GAUSS_SEIDEL_PAIRS = 2;

  /** With longer rows, listing them takes more time than Gauss-Seidel sweeps save. */
  private static final double MAX_ROW = 100;

  /** The factors are used again for as long as each step divides the residual by this. */
  private static final double FAST = 3;

  /** With a residual under this share of the effort, the law has nearly stopped changing. */
  private static final double SETTLED = 0.03;

  /** A step that was longer than the tolerance needs is followed by one this many times shorter. */
  private static final double SHORTENING = 30;

  private final Coupling coupling;
  private final int t;
  private Resolvent.@Nullable Chain chain;
  private @Nullable Resolvent factors;
  private double length;
  private double longLength;
  private double lastResidual;
  private double usefulLength = MAX_LENGTH;
  private int factorisations;

  ImplicitSteps(Coupling coupling, int t) {
    this.t = t;
    this.coupling = coupling;
  }

  /** The length at which a step at most doubles the spread of V, which is its widest gap. */
  static double shortLength(double spread, double residual) {
    return Math.min(MAX_SHORT_LENGTH, (10 + spread) / residual);
  }

  /** Whether the steps are still the long ones. */
  boolean areLong() {
    return factorisations < LONG_STEPS;
  }

  /** About how many multiplications the last factorisation took. */
  double operations() {
    return chain == null ? 0 : chain.operations();
  }

  /**
   * Prepares a step under a law, and returns false if its closed loop is too large to factor.
   *
   * @param spread the widest gap between the values of one region
   */
  boolean prepare(double[][] law, double spread, double residual) {
    boolean fast =
        FAST * residual < lastResidual && residual < SETTLED * coupling.mdp().scenario().effort();
    lastResidual = residual;
    if (fast) return true;
    Kernel kernel = coupling.kernel(t);
    factors = null;
    chain = Resolvent.of(kernel, coupling.meanActionDistribution(law), chain).orElse(null);
    length = shortLength(spread, residual);
    if (areLong()) {
      longLength = Math.max(longLength, LENGTH_PER_STATE * kernel.states());
      length = Math.max(length, Math.min(longLength, MAX_GROWTH / residual));
    }
    length = Math.min(length, usefulLength);
    return chain != null;
  }

  /** Takes the step that was prepared, given r = T V − V and the residual that will do. */
  void take(double[] value, double[] rate, Regions regions, double tolerance) {
    boolean fresh = factors == null;
    if (factors == null) {
      factors = Objects.requireNonNull(chain).factor(1 / length);
      factorisations++;
    }
    double[] excess = rate.clone();
    regions.shiftToZero(excess);
    double[] step = new double[value.length];
    Arrays.setAll(step, x -> Double.isFinite(excess[x]) ? excess[x] : 0);
    double[] rough = step.clone();
    factors.solve(rough);
    // Most of the solution is a constant, whose rounding would swamp the rest. So the rate that
    // it stands for is taken off r, and the system is solved again.
    double[] relative = rough.clone();
    regions.shiftToZero(relative);
    Arrays.setAll(step, x -> step[x] - (rough[x] - relative[x]) / length);
    factors.solve(step);
    boolean overshot = regions.spread(step) > 10 + regions.spread(value);
    longLength = overshot ? 0 : Math.min(MAX_LENGTH, 10 * length);
    // If T were linear, the step would leave a residual of its own spread over its length. Once
    // that is small enough, so long a step only shifts the values of places that have the same rate
    // against each other, which upsets the law between them.
    boolean tooLong = regions.spread(step) / length < tolerance / 2;
    usefulLength = tooLong ? length / SHORTENING : Math.min(MAX_LENGTH, usefulLength * SHORTENING);
    Arrays.setAll(value, x -> value[x] + step[x]);
    if (!fresh || !areLong() || coupling.kernel(t).rowSize() > MAX_ROW) return;
    double[] rateAfter = new double[value.length];
    Arrays.setAll(rateAfter, x -> rate[x] - excess[x] + rough[x] / length);
    for (int i = 0; i < GAUSS_SEIDEL_PAIRS; i++) coupling.lowerInPlace(t, value, rateAfter);
  }
}
