package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.Linearization;
import java.util.Arrays;
import java.util.List;

/**
 * A preconditioner for the prices of a mean output. It takes the fleet for one number, y' = a·y +
 * noise, whose noise has the variance of what agents choose. The Newton matrix is then the
 * covariance of noisy readings of y, which a Kalman filter and smoother invert in one pass each. A
 * price that stays as it is counts as a missing reading.
 */
final class MeanPreconditioner implements NewtonSystem.Preconditioner {
  private final int term;

  /** The share a of the output's deviation that survives into each stage. */
  private final double[] memory;

  private final double[] innovation;
  private final double[] gain;

  /** Fits the model to the classes' present laws. */
  MeanPreconditioner(List<BestResponse> classes, int term, Linearization[][] rows) {
    this.term = term;
    int stages = rows.length;
    memory = new double[stages];
    innovation = new double[stages];
    gain = new double[stages];
    double[] choice = new double[stages];
    double[] spread = new double[stages];
    for (BestResponse response : classes) addMoments(response, choice, spread);
    double variance = 0;
    for (int s = 0; s < stages; s++) {
      boolean varied = s > 0 && spread[s - 1] > 0;
      memory[s] = varied ? Math.max(-1, Math.min(1, memory[s] / spread[s - 1])) : 0;
      double[] diagonal = rows[s][term].diagonal;
      double softness = diagonal.length > 0 ? diagonal[0] : Double.POSITIVE_INFINITY;
      variance = memory[s] * memory[s] * variance + choice[s];
      innovation[s] = variance + softness;
      gain[s] = variance / innovation[s];
      if (Double.isFinite(softness)) variance = gain[s] * softness;
    }
  }

  /**
   * Adds a class's part to the variance of the output g among agents, to the part of it that their
   * choices cause, and to its covariance with the stage before, which {@link #memory} holds for
   * now.
   */
  private void addMoments(BestResponse response, double[] choice, double[] spread) {
    ClassFlow flow = response.flow;
    double weight = flow.model.share / response.effort();
    double[] expected = new double[flow.model.states];
    double[] carried = new double[expected.length];
    for (int s = 0; s < memory.length; s++) {
      ClassMove move = flow.moves.get(s);
      double[][] gains = move.statistics().get(term).gains(move.kernel()).orElseThrow();
      double[] marginal = flow.marginals[s];
      flow.average(s, gains, expected);
      memory[s] += weight * Vectors.dot(carried, expected);
      double mean = Vectors.dot(marginal, expected);
      double chosen = 0;
      double whole = 0;
      for (int u = 0; u < gains.length; u++) {
        double[] law = flow.law[s][u];
        double[] g = gains[u];
        double[] deviations = flow.mass[u];
        for (int x = 0; x < expected.length; x++) {
          double mass = marginal[x] * law[x];
          deviations[x] = mass * (g[x] - mean);
          whole += deviations[x] * (g[x] - mean);
          chosen += mass * (g[x] - expected[x]) * (g[x] - expected[x]);
        }
      }
      choice[s] += weight * chosen;
      spread[s] += weight * whole;
      move.kernel().pushForward(flow.mass, carried);
    }
  }

  @Override
  public void solve(double[][][] residual, double[][][] out) {
    double[] solution = new double[memory.length];
    double predicted = 0;
    for (int s = 0; s < solution.length; s++) {
      predicted *= memory[s];
      if (Double.isInfinite(innovation[s])) continue;
      double error = residual[s][term][0] - predicted;
      solution[s] = error / innovation[s];
      predicted += gain[s] * error;
    }
    double later = 0;
    for (int s = solution.length - 1; s >= 0; s--) {
      solution[s] -= gain[s] * later;
      later = memory[s] * (later + solution[s]);
      Arrays.fill(out[s][term], solution[s]);
    }
  }
}
