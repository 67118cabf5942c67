package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Independent u_i ~ Normal(K_i·φ(x) + k_i, σ_i²), which the design model sees as {@link
 * SplitNormal}s. For each action variable θ holds K_i, k_i and ln σ_i.
 */
final class GaussianPolicy implements ParametricPolicy {
  /** The least σ, in spacings of the action's points. The model cannot tell smaller ones apart. */
  private static final double MIN_STD = 0.1;

  /** The greatest σ, in widths of the action's range. Nearly every draw is then clamped. */
  private static final double MAX_STD = 1e3;

  /** A point this unlikely has a score that is only rounding. */
  private static final double NEGLIGIBLE = 1e-13;

  /** The number of evenly spaced directions from which a periodic action's fit may start. */
  private static final int DIRECTIONS = 4;

  /** A cost that is lower by less than this share differs only by rounding. */
  private static final double ROUNDING = 1e-9;

  private final Scenario scenario;
  private final List<String> features;
  private final List<Axis> axes;
  private final FeatureTable table;
  private final int width;

  GaussianPolicy(FiniteMdp mdp, List<String> features) {
    this.scenario = mdp.scenario();
    this.features = features;
    this.axes = ((ProductSpace) scenario.plant().actions()).axes();
    this.width = features.size() + 2;
    // The offset does a constant feature's work, so that feature keeps a gain of 0. The table's
    // last feature is the offset's own 1.
    List<String> varying =
        Stream.concat(
                features.stream()
                    .map(text -> Expression.parse(text).names().isEmpty() ? "0" : text),
                Stream.of("1"))
            .toList();
    this.table = new FeatureTable(mdp, varying, new ProductSpace(List.of()));
  }

  @Override
  public FeatureTable table() {
    return table;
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

  /**
   * The middle of a periodic range may face away from the best direction. A fit from there would
   * widen the law until it is uniform, where the cost no longer depends on the mean.
   */
  @Override
  public double[] start(ToDoubleFunction<double[]> cost) {
    double[] best = start();
    for (int i = 0; i < axes.size(); i++) {
      Axis axis = axes.get(i);
      if (!axis.isPeriodic()) continue;
      double least = cost.applyAsDouble(best);
      for (int direction = 0; direction < DIRECTIONS; direction++) {
        double[] turned = best.clone();
        turned[(i + 1) * width - 2] =
            axis.min() + direction * (axis.max() - axis.min()) / DIRECTIONS;
        double value = cost.applyAsDouble(turned);
        if (value < least - ROUNDING * Math.abs(least)) {
          least = value;
          best = turned;
        }
      }
    }
    return best;
  }

  @Override
  public double lowerBound(int parameter) {
    return parameter % width == width - 1
        ? Math.log(MIN_STD * axes.get(parameter / width).spacing())
        : Double.NEGATIVE_INFINITY;
  }

  @Override
  public double upperBound(int parameter) {
    Axis axis = axes.get(parameter / width);
    return parameter % width == width - 1
        ? Math.log(MAX_STD * (axis.max() - axis.min()))
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public Law law(List<double[]> thetas, FeatureSignals signals, BaseMeasure base) {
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
        signals,
        IntStream.range(0, thetas.size()).toArray(),
        blocks);
  }

  @Override
  public Evaluator evaluator(int capacity) {
    return new GaussianEvaluator(capacity);
  }

  private final class GaussianEvaluator implements Evaluator {
    private final SplitNormal[] parts;

    /** As [j][i], for one variable: Σ c·excess over the actions that give it its point j. */
    private final double[][] weightedExcess;

    private final double[] means;
    private final double[] meanSlopes;
    private final double[] meanMean;
    private final double[] meanStd;
    private final double[] scratch;

    GaussianEvaluator(int capacity) {
      parts =
          axes.stream().map(axis -> new SplitNormal(axis, capacity)).toArray(SplitNormal[]::new);
      weightedExcess = new double[axes.stream().mapToInt(Axis::size).max().orElse(0)][capacity];
      means = new double[capacity];
      meanSlopes = new double[capacity];
      meanMean = new double[capacity];
      meanStd = new double[capacity];
      scratch = new double[capacity];
    }

    @Override
    public void law(double[] theta, LawBlock block, boolean withLogs) {
      double[][] phi = table.of(block)[0];
      int n = block.states.count();
      for (int v = 0; v < parts.length; v++) {
        Arrays.fill(means, 0);
        for (int k = 0; k < phi.length; k++)
          Columns.affine(theta[v * width + k], phi[k], means, means, n);
        parts[v].set(means, Math.exp(theta[(v + 1) * width - 1]), n);
      }
      SplitNormal.product(parts, block.states.law, n);
      for (int u = 0; withLogs && u < block.logs.length; u++)
        logs(block.states.law[u], block.logs[u], n);
    }

    /** The variables are independent, so the metric has no terms between them. */
    @Override
    public void add(LawBlock block, CostGradient derivatives) {
      int n = block.states.count();
      for (int v = parts.length - 1, stride = 1; v >= 0; stride *= axes.get(v--).size()) {
        for (double[] column : weightedExcess) Arrays.fill(column, 0);
        for (int u = 0; u < block.logs.length; u++) {
          double[] sum = weightedExcess[u / stride % axes.get(v).size()];
          Columns.multiply(block.states.law[u], block.logs[u], scratch, n);
          Columns.affine(1, scratch, sum, sum, n);
        }
        addVariable(v, block, derivatives);
      }
    }

    @Override
    public void addMeanCurvature(
        int v, LawBlock block, double[] curvatures, CostGradient derivatives) {
      double[][] phi = table.of(block)[0];
      int n = block.states.count();
      double[][] gradients = new double[width][n];
      double[] byMean = new double[n];
      double[] byLogStd = gradients[width - 1];
      for (int j = 0; j < axes.get(v).size(); j++) {
        Columns.affine(axes.get(v).value(j), parts[v].byMean[j], byMean, byMean, n);
        Columns.affine(axes.get(v).value(j), parts[v].byLogStd[j], byLogStd, byLogStd, n);
      }
      for (int k = 0; k < phi.length; k++) Columns.multiply(byMean, phi[k], gradients[k], n);
      derivatives.addToMetric(v * width, gradients, curvatures, scratch, n);
    }

    /** Sums over the points in the coordinates (m, ln σ), then carries m back to K and k. */
    private void addVariable(int v, LawBlock block, CostGradient derivatives) {
      int last = (v + 1) * width - 1;
      int n = block.states.count();
      parts[v].differentiate(n);
      for (double[] sum : List.of(meanSlopes, meanMean, meanStd)) Arrays.fill(sum, 0);
      for (int j = 0; j < axes.get(v).size(); j++) addPoint(parts[v], j, block, last, derivatives);
      double[][] phi = table.of(block)[0];
      derivatives.add(v * width, phi, meanSlopes, meanMean, scratch, n);
      for (int k = 0; k < phi.length; k++)
        derivatives.metric[last][v * width + k] += Vectors.dot(meanStd, phi[k], n);
    }

    private void addPoint(
        SplitNormal part, int j, LawBlock block, int last, CostGradient derivatives) {
      double[] probability = part.probability[j];
      double[] byMean = part.byMean[j];
      double[] byLogStd = part.byLogStd[j];
      double[] excess = weightedExcess[j];
      double stdSlope = 0;
      double stdStd = 0;
      for (int i = 0; i < block.states.count(); i++) {
        if (probability[i] < NEGLIGIBLE) continue;
        double inverse = 1 / probability[i];
        double slope = block.weights[i] * inverse * excess[i];
        double metricWeight =
            block.weights[i] * inverse * ParametricPolicy.curvatureFactor(excess[i] * inverse);
        meanSlopes[i] += slope * byMean[i];
        meanMean[i] += metricWeight * byMean[i] * byMean[i];
        meanStd[i] += metricWeight * byMean[i] * byLogStd[i];
        stdSlope += slope * byLogStd[i];
        stdStd += metricWeight * byLogStd[i] * byLogStd[i];
      }
      derivatives.gradient[last] += stdSlope;
      derivatives.metric[last][last] += stdStd;
    }
  }

  private static void logs(double[] law, double[] out, int n) {
    for (int i = 0; i < n; i++) out[i] = law[i] == 0 ? 0 : Math.log(law[i]);
  }
}
