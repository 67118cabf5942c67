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
 *
 * <p>Terms on one output, such as a reference and a limit, are readings of the same y. Agents feel
 * only the sum of their prices, so they are merged into one reading by their precisions.
 */
final class MeanPreconditioner implements NewtonSystem.Preconditioner {
  private final List<Integer> terms;
  private final Linearization[][] rows;

  /** By stage: the variance of the merged reading, which is +∞ if no price may move. */
  private final double[] softness;

  /** The share a of the output's deviation that survives into each stage. */
  private final double[] memory;

  private final double[] innovation;
  private final double[] gain;

  /** Fits the model to the classes' present laws. */
  MeanPreconditioner(List<BestResponse> classes, List<Integer> terms, Linearization[][] rows) {
    this.terms = terms;
    this.rows = rows;
    int stages = rows.length;
    softness = new double[stages];
    memory = new double[stages];
    innovation = new double[stages];
    gain = new double[stages];
    double[] choiceVariance = new double[stages];
    double[] outputVariance = new double[stages];
    for (BestResponse response : classes) addMoments(response, choiceVariance, outputVariance);
    double variance = 0;
    for (int s = 0; s < stages; s++) {
      boolean varied = s > 0 && outputVariance[s - 1] > 0;
      memory[s] = varied ? Vectors.clamp(memory[s] / outputVariance[s - 1], -1, 1) : 0;
      double sum = 0;
      for (int k : terms) sum += precision(s, k);
      softness[s] = 1 / sum;
      variance = memory[s] * memory[s] * variance + choiceVariance[s];
      innovation[s] = variance + softness[s];
      gain[s] = variance / innovation[s];
      if (Double.isFinite(softness[s])) variance = gain[s] * softness[s];
    }
  }

  /** The inverse of a term's diagonal, which is 0 if it has no price that may move. */
  private double precision(int stage, int term) {
    double[] diagonal = rows[stage][term].diagonal;
    return diagonal.length > 0 ? 1 / diagonal[0] : 0;
  }

  /** The mean of the terms' residuals less a level, by their precisions. */
  private double merged(double[][] residuals, int stage, double level) {
    double sum = 0;
    for (int k : terms) {
      if (precision(stage, k) > 0) sum += precision(stage, k) * (residuals[k][0] - level);
    }
    return sum * softness[stage];
  }

  /**
   * Adds a class's part to the variance of the output g among agents, to the part of it that their
   * choices cause, and to its covariance with the stage before, which {@link #memory} holds for
   * now.
   */
  private void addMoments(BestResponse response, double[] choiceVariance, double[] outputVariance) {
    ClassFlow flow = response.flow;
    double weight = flow.model.share / response.effort();
    double[] expected = new double[flow.model.states];
    double[] carried = new double[expected.length];
    for (int s = 0; s < memory.length; s++) {
      ClassMove move = flow.moves.get(s);
      double[][] gains = move.statistics().get(terms.get(0)).gains(move.kernel()).orElseThrow();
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
      choiceVariance[s] += weight * chosen;
      outputVariance[s] += weight * whole;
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
      double error = merged(residual[s], s, predicted);
      solution[s] = error / innovation[s];
      predicted += gain[s] * error;
    }
    double later = 0;
    for (int s = solution.length - 1; s >= 0; s--) {
      solution[s] -= gain[s] * later;
      later = memory[s] * (later + solution[s]);
      for (int k : terms) {
        double own = precision(s, k);
        Arrays.fill(
            out[s][k],
            own == 0
                ? 0
                : own * (softness[s] * solution[s] - merged(residual[s], s, residual[s][k][0])));
      }
    }
  }
}
