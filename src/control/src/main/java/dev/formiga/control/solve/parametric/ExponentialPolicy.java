package dev.formiga.control.solve.parametric;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.ExponentialLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;
import java.util.List;

/** c ∝ C·exp(θ·φ(x,u)), whose score is φ − E_c[φ]. */
final class ExponentialPolicy implements ParametricPolicy {
  /** An action this unlikely adds nothing to the gradient or the metric. */
  private static final double NEGLIGIBLE = 1e-18;

  private final Scenario scenario;
  private final List<String> features;
  private final double[][] table;

  ExponentialPolicy(Scenario scenario, List<String> features) {
    this.scenario = scenario;
    this.features = features;
    this.table = FeatureTable.of(scenario, features, scenario.plant().actions());
  }

  @Override
  public double[] start() {
    return new double[features.size()];
  }

  @Override
  public Law law(List<double[]> thetas, BaseMeasure base) {
    return new ExponentialLaw(
        scenario.plant().states(), scenario.plant().actions(), features, thetas, base);
  }

  @Override
  public StateLaw at(double[] theta) {
    return new ExponentialStateLaw(theta);
  }

  private final class ExponentialStateLaw implements StateLaw {
    private final double[] theta;
    private final double[] mean;
    private final double[] score;
    private double[] phi = new double[0];

    ExponentialStateLaw(double[] theta) {
      this.theta = theta;
      mean = new double[theta.length];
      score = new double[theta.length];
    }

    @Override
    public void law(int state, double[] logBase, double[] law, double[] logs) {
      phi = table[state];
      for (int u = 0; u < law.length; u++) {
        double tilt = 0;
        for (int k = 0; k < theta.length; k++) tilt += theta[k] * phi[u * theta.length + k];
        logs[u] = logBase[u] + tilt;
      }
      double logSum = LogWeights.normalize(logs, law);
      for (int u = 0; u < law.length; u++) logs[u] -= logSum;
    }

    /** Features are taken about the likeliest action, so one that does not vary gives exactly 0. */
    @Override
    public void add(double weight, double[] law, double[] excess, CostGradient derivatives) {
      int n = theta.length;
      int mode = 0;
      for (int u = 1; u < law.length; u++) mode = law[u] > law[mode] ? u : mode;
      Arrays.fill(mean, 0);
      for (int u = 0; u < law.length; u++) {
        for (int k = 0; k < n; k++) mean[k] += law[u] * (phi[u * n + k] - phi[mode * n + k]);
      }
      for (int u = 0; u < law.length; u++) {
        if (law[u] < NEGLIGIBLE) continue;
        for (int k = 0; k < n; k++) score[k] = phi[u * n + k] - phi[mode * n + k] - mean[k];
        derivatives.add(
            0,
            score,
            weight * law[u] * excess[u],
            weight * law[u] * ParametricPolicy.curvatureFactor(excess[u]));
      }
    }
  }
}
