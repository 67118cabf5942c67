package dev.formiga.control.model.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;
import java.util.Optional;

/**
 * F(z) = weight · D(z ‖ S), for shares z that sum to 1. F*(p) = weight · ln Σ S·exp(p/weight), and
 * the prices imply the shares ν ∝ S·exp(p/weight).
 */
public final class DivergenceLoss implements MoveLoss {
  private static final Continuation CONTINUATION = new Continuation(0.01, 3, true, 0.1, 0.1, 50);

  /** What each step that counts adds to the first effort, for each unit of weight. */
  private static final double FIRST_EFFORT = 0.2;

  /** Masses below this count as equal, so that prices do not chase their logarithms. */
  private static final double NEGLIGIBLE_MASS = 1e-10;

  private final double[] logTarget;
  private final double weight;

  /** The loss for a target ln S, which is shared. */
  public DivergenceLoss(double[] logTarget, double weight) {
    this.logTarget = logTarget;
    this.weight = weight;
  }

  @Override
  public Continuation continuation() {
    return CONTINUATION;
  }

  @Override
  public int size() {
    return logTarget.length;
  }

  @Override
  public double loss(double[] measured) {
    return weight * Vectors.divergence(measured, logTarget);
  }

  /** F itself, with a negligible mass added to each share so that its slope stays finite. */
  @Override
  public double envelope(
      double[] measured, double[] multipliers, double stiffness, double[] prices) {
    double sum = 0;
    for (int i = 0; i < prices.length; i++) {
      double share = Math.max(0, measured[i]);
      prices[i] = 0;
      if (!Double.isFinite(logTarget[i])) continue;
      double logRatio = Math.log(share + NEGLIGIBLE_MASS) - logTarget[i];
      prices[i] = weight * (logRatio + share / (share + NEGLIGIBLE_MASS));
      sum += weight * share * logRatio;
    }
    return sum;
  }

  @Override
  public double conjugate(double[] prices) {
    return weight * impliedShares(prices, new double[prices.length]);
  }

  /**
   * The prices that imply some shares, which are F's gradient there. A share that is forbidden has
   * a price of 0, and one below {@code least} times its target counts as that much.
   */
  public double[] pricesAt(double[] shares, double least) {
    double[] prices = new double[shares.length];
    for (int i = 0; i < prices.length; i++) {
      if (Double.isFinite(logTarget[i]))
        prices[i] = weight * Math.max(Math.log(least), Math.log(shares[i]) - logTarget[i]);
    }
    return prices;
  }

  /** Writes ν, and returns the logarithm of its normaliser. */
  private double impliedShares(double[] prices, double[] implied) {
    Vectors.combine(logTarget, 1 / weight, prices, implied);
    return LogWeights.normalize(implied, implied);
  }

  @Override
  public Optional<double[]> forbidden() {
    if (Arrays.stream(logTarget).allMatch(Double::isFinite)) return Optional.empty();
    return Optional.of(
        Arrays.stream(logTarget).map(log -> Double.isFinite(log) ? 0 : -log).toArray());
  }

  @Override
  public boolean needsReach() {
    return true;
  }

  /** The price of a share that is out of reach would fall without end, so it is left out. */
  @Override
  public MoveLoss within(double[] reach) {
    if (Arrays.stream(reach).allMatch(mass -> mass > 0)) return this;
    double[] logs = new double[reach.length];
    Arrays.setAll(logs, i -> reach[i] > 0 ? logTarget[i] : Double.NEGATIVE_INFINITY);
    return new DivergenceLoss(logs, weight);
  }

  @Override
  public double startingEffort(double[] measured) {
    return FIRST_EFFORT * weight;
  }

  /**
   * The gradient is z − ν. Both curvatures take the logarithmic mean of z and ν as their mass, so
   * that a price that moves nobody goes straight to weight·ln(z/S), as in Sinkhorn's method.
   * Damping falls hardest on the emptiest shares, whose linear model is the poorest.
   */
  @Override
  public void linearize(
      double[] prices, double[] measured, double effort, double damping, Linearization rows) {
    double[] mass = rows.mass;
    impliedShares(prices, mass);
    Arrays.fill(rows.side, Float.NaN);
    for (int i = 0; i < mass.length; i++) {
      rows.gradient[i] = measured[i] - mass[i];
      mass[i] = logMean(measured[i] + NEGLIGIBLE_MASS, mass[i] + NEGLIGIBLE_MASS);
      rows.diagonal[i] = mass[i] / weight + damping / effort * Math.sqrt(mass[i] / mass.length);
    }
  }

  private static double logMean(double a, double b) {
    return Math.abs(a - b) < 0.1 * b ? (a + b) / 2 : (a - b) / Math.log(a / b);
  }
}
