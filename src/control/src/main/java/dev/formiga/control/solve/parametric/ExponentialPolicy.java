package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.ExponentialLaw;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.Law;
import java.util.Arrays;
import java.util.List;

/** c ∝ C·exp(θ·φ(x,u)), whose score is φ − E_c[φ]. */
final class ExponentialPolicy implements ParametricPolicy {
  private final Scenario scenario;
  private final List<String> features;
  private final FeatureTable table;

  ExponentialPolicy(FiniteMdp mdp, List<String> features) {
    this.scenario = mdp.scenario();
    this.features = features;
    this.table = new FeatureTable(mdp, features, scenario.plant().actions());
  }

  @Override
  public FeatureTable table() {
    return table;
  }

  @Override
  public double[] start() {
    return new double[features.size()];
  }

  @Override
  public Law law(List<double[]> thetas, FeatureSignals signals, BaseMeasure base) {
    return new ExponentialLaw(
        scenario.plant().states(), scenario.plant().actions(), features, signals, thetas, base);
  }

  @Override
  public Evaluator evaluator(int capacity) {
    return new ExponentialEvaluator(capacity);
  }

  private final class ExponentialEvaluator implements Evaluator {
    /** As [k][i]: the features under the likeliest action, and their mean less that. */
    private final double[][] atMode;

    private final double[][] mean;
    private final double[][] score;
    private final double[] slopes;
    private final double[] metricWeights;
    private final double[] scratch;

    ExponentialEvaluator(int capacity) {
      atMode = new double[features.size()][capacity];
      mean = new double[features.size()][capacity];
      score = new double[features.size()][capacity];
      slopes = new double[capacity];
      metricWeights = new double[capacity];
      scratch = new double[capacity];
    }

    @Override
    public void law(double[] theta, LawBlock block, boolean withLogs) {
      double[][][] phi = table.of(block);
      int n = block.states.count();
      for (int u = 0; u < phi.length; u++) {
        double[] logs = block.logs[u];
        for (int k = 0; k < theta.length; k++) Columns.affine(theta[k], phi[u][k], logs, logs, n);
        System.arraycopy(logs, 0, block.states.law[u], 0, n);
      }
      Projection.FREE.project(block.states);
      if (!withLogs) return;
      for (double[] logs : block.logs) Columns.affine(1, block.states.least, logs, logs, n);
    }

    /** Features are taken about the likeliest action, so one that does not vary gives exactly 0. */
    @Override
    public void add(LawBlock block, CostGradient derivatives) {
      double[][][] phi = table.of(block);
      double[][] law = block.states.law;
      int n = block.states.count();
      findModes(law, phi, n);
      for (int k = 0; k < mean.length; k++) {
        Arrays.fill(mean[k], 0);
        for (int u = 0; u < law.length; u++) addGaps(law[u], phi[u][k], atMode[k], mean[k], n);
      }
      for (int u = 0; u < law.length; u++) {
        for (int k = 0; k < mean.length; k++) centre(phi[u][k], atMode[k], mean[k], score[k], n);
        Columns.multiply(block.weights, law[u], scratch, n);
        Columns.multiply(scratch, block.logs[u], slopes, n);
        weighByCurvature(scratch, block.logs[u], metricWeights, n);
        derivatives.add(0, score, slopes, metricWeights, scratch, n);
      }
    }

    @Override
    public void addMeanCurvature(
        int variable, LawBlock block, double[] curvatures, CostGradient derivatives) {
      double[][][] phi = table.of(block);
      int n = block.states.count();
      double[][] gradients = new double[mean.length][n];
      for (int u = 0; u < phi.length; u++) {
        double value = scenario.plant().actions().point(u)[variable];
        for (int k = 0; k < mean.length; k++) {
          centre(phi[u][k], atMode[k], mean[k], scratch, n);
          Columns.multiply(block.states.law[u], scratch, scratch, n);
          Columns.affine(value, scratch, gradients[k], gradients[k], n);
        }
      }
      derivatives.addToMetric(0, gradients, curvatures, scratch, n);
    }

    private void findModes(double[][] law, double[][][] phi, int n) {
      for (int i = 0; i < n; i++) {
        int mode = 0;
        for (int u = 1; u < law.length; u++) mode = law[u][i] > law[mode][i] ? u : mode;
        for (int k = 0; k < atMode.length; k++) atMode[k][i] = phi[mode][k][i];
      }
    }
  }

  private static void addGaps(double[] law, double[] phi, double[] atMode, double[] sum, int n) {
    for (int i = 0; i < n; i++) sum[i] += law[i] * (phi[i] - atMode[i]);
  }

  private static void centre(double[] phi, double[] atMode, double[] mean, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = phi[i] - atMode[i] - mean[i];
  }

  private static void weighByCurvature(double[] weights, double[] excess, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = weights[i] * ParametricPolicy.curvatureFactor(excess[i]);
  }
}
