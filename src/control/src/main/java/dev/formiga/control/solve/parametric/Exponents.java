package dev.formiga.control.solve.parametric;

import dev.formiga.control.geometry.Metric;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.Law;
import java.util.Arrays;
import java.util.List;

/**
 * The exponents θ·φ(x,u) of the exponential laws with no end, for a solver that works on ln c.
 * Tables are laid out as [u][x]. Threads may share one.
 */
public final class Exponents {
  private final FiniteMdp mdp;
  private final ExponentialPolicy policy;
  private final BaseMeasure base;

  /** 0 at each allowed action, and −∞ at the others. */
  private final double[][] logEven;

  private final BaseMeasure even;
  private final int blockSize;

  /** Evaluates the scenario's features. Takes ln C, with −∞ at each action that is ruled out. */
  public Exponents(FiniteMdp mdp, double[][] logIdeal) {
    this.mdp = mdp;
    policy = new ExponentialPolicy(mdp, ((Family.Exponential) mdp.scenario().family()).features());
    base = measureOf(logIdeal);
    logEven = Vectors.copyOf(logIdeal);
    for (double[] row : logEven) Arrays.setAll(row, x -> Double.isFinite(row[x]) ? 0 : row[x]);
    even = measureOf(logEven);
    blockSize = LawBlock.size(mdp.states(), mdp.actions());
  }

  private static BaseMeasure measureOf(double[][] logs) {
    BaseMeasure.Builder builder = new BaseMeasure.Builder(1);
    builder.set(0, logs);
    return builder.build();
  }

  /** The number of weights. */
  public int size() {
    return policy.start().length;
  }

  /** The features of one pair. */
  public double[] features(int state, int action) {
    return Vectors.column(policy.table().from(state)[action], state % blockSize);
  }

  /** θ·φ at each pair. */
  public double[][] of(double[] theta) {
    double[][] exponents = new double[mdp.actions()][mdp.states()];
    double[] sum = new double[blockSize];
    for (int first = 0; first < mdp.states(); first += blockSize) {
      double[][][] phi = policy.table().from(first);
      int n = Math.min(blockSize, mdp.states() - first);
      for (int u = 0; u < phi.length; u++) {
        Arrays.fill(sum, 0);
        for (int k = 0; k < theta.length; k++) Columns.affine(theta[k], phi[u][k], sum, sum, n);
        System.arraycopy(sum, 0, exponents[u], first, n);
      }
    }
    return exponents;
  }

  /**
   * The gradient in θ, from that in each exponent. The latter sums to 0 at a state, so features are
   * taken about those of its first action, and one that does not vary gives exactly 0.
   */
  public double[] gradient(double[][] ofExponents) {
    double[] gradient = new double[size()];
    double[] slopes = new double[blockSize];
    double[] gaps = new double[blockSize];
    for (int first = 0; first < mdp.states(); first += blockSize) {
      double[][][] phi = policy.table().from(first);
      int n = Math.min(blockSize, mdp.states() - first);
      for (int u = 1; u < phi.length; u++) {
        System.arraycopy(ofExponents[u], first, slopes, 0, n);
        for (int k = 0; k < gradient.length; k++) {
          Columns.affine(-1, phi[0][k], phi[u][k], gaps, n);
          gradient[k] += Vectors.dot(slopes, gaps, n);
        }
      }
    }
    return gradient;
  }

  /** The lower triangle of the Fisher metric of the law that takes all allowed actions alike. */
  public double[][] metric(double[] stateWeights) {
    return towards(logEven, stateWeights).metric;
  }

  /**
   * The θ whose exponents are nearest to a table by weighted least squares, apart from a constant
   * at each state. That is one natural step from the law that takes all allowed actions alike.
   */
  public double[] fit(double[][] exponents, double[] stateWeights) {
    double[] theta =
        new Metric(metric(stateWeights)).solve(towards(exponents, stateWeights).gradient);
    Arrays.setAll(theta, k -> 0 - theta[k]);
    return theta;
  }

  private CostGradient towards(double[][] logs, double[] stateWeights) {
    return new StepLoss(mdp, policy, even)
        .derivatives(
            0,
            policy.start(),
            stateWeights,
            (block, withDerivatives) -> block.compareWith(logs, block.states.first()));
  }

  /** The law that agents run. */
  public Law law(double[] theta) {
    return policy.law(List.of(theta), base);
  }
}
