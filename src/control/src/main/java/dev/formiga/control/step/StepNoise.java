package dev.formiga.control.step;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/**
 * How the next state scatters about its mean at one point. An outcome of the random variables has
 * the chance p, moves the state by d from that mean, and adds normal noise of the covariance N:
 *
 * <pre>
 * covariance = Σ p·(d·dᵀ + N)
 * </pre>
 */
public final class StepNoise {
  /** An outcome with less than this chance is never among the {@link #extremes}. */
  private static final double NEGLIGIBLE_CHANCE = 1e-12;

  private final int n;
  private final DMatrixRMaj covariance;
  private final double[] logStds;
  private final double[] faultyStds;

  /** For each variable, the d that lowers it most, and then the d that raises it most. */
  private final double[] @Nullable [] extremes;

  StepNoise(StepEquations equations) {
    this(equations.next().size());
  }

  private StepNoise(int n) {
    this.n = n;
    covariance = new DMatrixRMaj(n, n);
    logStds = new double[n];
    faultyStds = new double[n];
    extremes = new double[2 * n][];
  }

  /** Normal noise of any covariance, with no random variables. */
  public static StepNoise normal(DMatrixRMaj covariance) {
    StepNoise noise = new StepNoise(covariance.numRows);
    double[] stds = new double[noise.n];
    Arrays.setAll(stds, v -> Math.sqrt(Math.max(0, covariance.get(v, v))));
    noise.addNormal(1, stds);
    noise.covariance.setTo(covariance);
    return noise;
  }

  /** Adds an outcome's normal noise. */
  void addNormal(double chance, double[] stds) {
    for (int v = 0; v < n; v++) {
      if (stds[v] > 0) logStds[v] += chance * Math.log(stds[v]);
      if (!(stds[v] >= 0 && Double.isFinite(stds[v]))) faultyStds[v] = stds[v];
      covariance.data[v * n + v] += chance * stds[v] * stds[v];
    }
  }

  /** Adds an outcome's d, and keeps the array. */
  void addDeviation(double chance, double[] deviation) {
    for (int v = 0; v < n; v++) {
      if (deviation[v] == 0) continue;
      for (int w = 0; w < n; w++)
        covariance.data[v * n + w] += chance * deviation[v] * deviation[w];
      int side = deviation[v] < 0 ? 2 * v : 2 * v + 1;
      double[] furthest = extremes[side];
      boolean isFurther = furthest == null || Math.abs(deviation[v]) > Math.abs(furthest[v]);
      if (isFurther && chance >= NEGLIGIBLE_CHANCE) extremes[side] = deviation;
    }
  }

  /** The covariance of the next state. */
  public DMatrixRMaj covariance() {
    return covariance;
  }

  /** The mean of ln std for a variable's normal noise, in which a std of 0 counts as 1. */
  public double logStd(int variable) {
    return logStds[variable];
  }

  /** A std of the variable that is negative or not finite, or 0 if it has none. */
  public double faultyStd(int variable) {
    return faultyStds[variable];
  }

  /**
   * The d of each outcome that takes some variable furthest up or down, however rare it is. There
   * are none without random variables.
   */
  public List<double[]> extremes() {
    return Arrays.stream(extremes).filter(Objects::nonNull).distinct().toList();
  }
}
