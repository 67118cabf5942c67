package dev.formiga.control.solve.parametric;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Independent u_i ~ Normal(K_i·φ(x) + k_i, σ_i²), which the design model sees as {@link
 * SplitNormal}s. For each action variable θ holds K_i, k_i and ln σ_i.
 */
final class GaussianPolicy implements ParametricPolicy {
  /** The least σ, in spacings of the action's points. The model cannot tell smaller ones apart. */
  private static final double MIN_STD = 0.1;

  /** A point this unlikely has a score that is only rounding. */
  private static final double NEGLIGIBLE = 1e-13;

  private final Scenario scenario;
  private final List<String> features;
  private final List<Axis> axes;
  private final double[][] table;
  private final int width;

  GaussianPolicy(Scenario scenario, List<String> features) {
    this.scenario = scenario;
    this.features = features;
    this.axes = ((ProductSpace) scenario.plant().actions()).axes();
    this.width = features.size() + 2;
    // The offset does a constant feature's work, so that feature keeps a gain of 0.
    List<String> varying =
        features.stream()
            .map(text -> Expression.parse(text).names().isEmpty() ? "0" : text)
            .toList();
    this.table = FeatureTable.of(scenario, varying, new ProductSpace(List.of()));
  }

  @Override
  public double[] start() {
    double[] theta = new double[axes.size() * width];
    for (int i = 0; i < axes.size(); i++) {
      theta[(i + 1) * width - 2] = (axes.get(i).min() + axes.get(i).max()) / 2;
      theta[(i + 1) * width - 1] = Math.log((axes.get(i).max() - axes.get(i).min()) / 4);
    }
    return theta;
  }

  @Override
  public double lowerBound(int parameter) {
    return parameter % width == width - 1
        ? Math.log(MIN_STD * axes.get(parameter / width).spacing())
        : Double.NEGATIVE_INFINITY;
  }

  @Override
  public Law law(List<double[]> thetas, BaseMeasure base) {
    int rowLength = width - 1 + axes.size();
    List<double[]> blocks = new ArrayList<>();
    for (double[] theta : thetas) {
      double[] block = new double[axes.size() * rowLength];
      for (int i = 0; i < axes.size(); i++) {
        System.arraycopy(theta, i * width, block, i * rowLength, width - 1);
        block[i * rowLength + width - 1 + i] = Math.exp(theta[(i + 1) * width - 1]);
      }
      blocks.add(block);
    }
    return new GaussianLaw(
        scenario.plant().states(),
        scenario.plant().actions(),
        features,
        IntStream.range(0, thetas.size()).toArray(),
        blocks);
  }

  @Override
  public StateLaw at(double[] theta) {
    return new GaussianStateLaw(theta);
  }

  private final class GaussianStateLaw implements StateLaw {
    private final double[] theta;
    private final double[] stds;
    private final SplitNormal[] parts =
        axes.stream().map(SplitNormal::new).toArray(SplitNormal[]::new);
    private final double[][] weightedExcess =
        axes.stream().map(axis -> new double[axis.size()]).toArray(double[][]::new);
    private final double[] phi = new double[width - 1];

    GaussianStateLaw(double[] theta) {
      this.theta = theta;
      stds =
          IntStream.range(0, parts.length)
              .mapToDouble(i -> Math.exp(theta[(i + 1) * width - 1]))
              .toArray();
      phi[width - 2] = 1;
    }

    @Override
    public void law(int state, double[] logBase, double[] law, double[] logs) {
      System.arraycopy(table[state], 0, phi, 0, width - 2);
      for (int i = 0; i < parts.length; i++) {
        double mean = 0;
        for (int k = 0; k < phi.length; k++) mean += theta[i * width + k] * phi[k];
        parts[i].set(mean, stds[i]);
      }
      SplitNormal.product(parts, law);
      for (int u = 0; u < law.length; u++) logs[u] = law[u] == 0 ? 0 : Math.log(law[u]);
    }

    /** The variables are independent, so the metric has no terms between them. */
    @Override
    public void add(double weight, double[] law, double[] excess, CostGradient derivatives) {
      for (int i = parts.length - 1, stride = 1; i >= 0; stride *= weightedExcess[i--].length) {
        double[] excessByPoint = weightedExcess[i];
        Arrays.fill(excessByPoint, 0);
        for (int u = 0; u < law.length; u++)
          excessByPoint[u / stride % excessByPoint.length] += law[u] * excess[u];
        addVariable(i, weight, derivatives);
      }
    }

    /** Sums over the points in the coordinates (m, ln σ), then carries m back to K and k. */
    private void addVariable(int i, double weight, CostGradient derivatives) {
      SplitNormal part = parts[i];
      int last = (i + 1) * width - 1;
      double meanGradient = 0;
      double meanMean = 0;
      double meanStd = 0;
      for (int j = 0; j < part.probability.length; j++) {
        if (part.probability[j] < NEGLIGIBLE) continue;
        double share = weight / part.probability[j];
        meanGradient += share * part.byMean[j] * weightedExcess[i][j];
        double stiff =
            share * ParametricPolicy.curvatureFactor(weightedExcess[i][j] / part.probability[j]);
        meanMean += stiff * part.byMean[j] * part.byMean[j];
        meanStd += stiff * part.byMean[j] * part.byLogStd[j];
        derivatives.gradient[last] += share * part.byLogStd[j] * weightedExcess[i][j];
        derivatives.metric[last][last] += stiff * part.byLogStd[j] * part.byLogStd[j];
      }
      derivatives.add(i * width, phi, meanGradient, meanMean);
      for (int k = 0; k < phi.length; k++)
        derivatives.metric[last][i * width + k] += meanStd * phi[k];
    }
  }
}
