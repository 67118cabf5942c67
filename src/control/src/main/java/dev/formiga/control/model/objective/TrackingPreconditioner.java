package dev.formiga.control.model.objective;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.PopulationFlow;

/**
 * A preconditioner for tracking. It takes the fleet for one number, y' = a·y + noise, whose noise
 * has the variance of what agents choose. The Newton matrix is then the covariance of noisy
 * readings of y, which a Kalman filter and smoother invert in one pass each.
 */
final class TrackingPreconditioner {
  /** The share a of the output's deviation that survives each step. */
  private final double[] memory;

  private final double[] innovation;
  private final double[] gain;

  /** Fits the model to a flow. {@code softness} is the Newton matrix's constant diagonal. */
  TrackingPreconditioner(
      PopulationFlow flow, double[] output, double[][][] gains, double softness) {
    memory = new double[gains.length];
    innovation = new double[gains.length];
    gain = new double[gains.length];
    double variance = 0;
    for (int t = 0; t < gains.length; t++) {
      double[] expected = new double[output.length];
      for (int u = 0; u < gains[t].length; u++)
        Vectors.addProduct(flow.law[t][u], gains[t][u], expected);
      memory[t] = regression(flow.marginals[t], output, expected);
      variance =
          memory[t] * memory[t] * variance
              + choice(flow.marginals[t], flow.law[t], gains[t], expected);
      innovation[t] = variance + softness;
      gain[t] = variance / innovation[t];
      variance = gain[t] * softness;
    }
  }

  /** The slope of the expected next output on the present one, kept within ±1. */
  private static double regression(double[] marginal, double[] output, double[] expected) {
    double mean = Vectors.dot(marginal, output);
    double next = Vectors.dot(marginal, expected);
    double variance = 0;
    double covariance = 0;
    for (int x = 0; x < output.length; x++) {
      variance += marginal[x] * (output[x] - mean) * (output[x] - mean);
      covariance += marginal[x] * (output[x] - mean) * (expected[x] - next);
    }
    return variance > 0 ? Math.max(-1, Math.min(1, covariance / variance)) : 0;
  }

  /** E_μ Var_c g(x, u). */
  private static double choice(
      double[] marginal, double[][] law, double[][] gains, double[] expected) {
    double sum = 0;
    for (int u = 0; u < law.length; u++) {
      for (int x = 0; x < marginal.length; x++) {
        double deviation = gains[u][x] - expected[x];
        sum += marginal[x] * law[u][x] * deviation * deviation;
      }
    }
    return sum;
  }

  /** Multiplies by the inverse of the model's Newton matrix. */
  void solve(double[] residual, double[] out) {
    double predicted = 0;
    for (int t = 0; t < out.length; t++) {
      predicted *= memory[t];
      double error = residual[t] - predicted;
      out[t] = error / innovation[t];
      predicted += gain[t] * error;
    }
    double later = 0;
    for (int t = out.length - 1; t >= 0; t--) {
      out[t] -= gain[t] * later;
      later = memory[t] * (later + out[t]);
    }
  }
}
