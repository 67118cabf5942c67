package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.output.PairTables;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.MeanActionCoupling;
import dev.formiga.control.solve.meanaction.MeanActionDistribution;
import java.util.Arrays;

/**
 * The tilted ideal of agents that share a plant. Their cost E[q(mean)] is not linear in their law
 * c, so it is replaced by its tangent q̃(u) at the law that is being evaluated: ln c̃ = ln C −
 * q̃/w. Then w·D(c ‖ c̃) has the value and the slope of E[q(mean)] + w·D(c ‖ C).
 */
final class SharedTiltedIdeal implements TiltedIdeal, TiltedIdeal.Source {
  /** A second difference changes each probability by at most this share of it. */
  private static final double DIFFERENCE = 0.1;

  /** A law whose variance is a smaller share of the squared range counts as deterministic. */
  private static final double MIN_VARIANCE = 1e-9;

  private final MeanActionCoupling coupling;
  private final FiniteMdp mdp;
  private final MeanActionDistribution mean;

  /** The value of each action variable under each action, as [variable][u]. */
  private final double[][] actionValues;

  /** The step's cost of each mean action, as [x][m]. */
  private final double[][] q;

  /** E[q(mean)] at each state, under the law that was last compared. */
  private final double[] expected;

  private double[][] logIdeal = {};

  SharedTiltedIdeal(MeanActionCoupling coupling) {
    this.coupling = coupling;
    mdp = coupling.mdp();
    mean = coupling.mean();
    double[][] points = PairTables.actionsOf(mdp.plant()).toArray(double[][]::new);
    actionValues = new double[points[0].length][];
    Arrays.setAll(actionValues, v -> Vectors.column(points, v));
    q = new double[mdp.states()][];
    expected = new double[mdp.states()];
  }

  @Override
  public TiltedIdeal at(int t, double[] next) {
    logIdeal = mdp.logIdealAction(t);
    coupling.forEachCost(
        t, next, (first, costs) -> System.arraycopy(costs, 0, q, first, costs.length));
    return this;
  }

  @Override
  public void compare(LawBlock block, boolean withDerivatives) {
    double effort = mdp.scenario().effort();
    double[][] logTilted = new double[logIdeal.length][block.states.count()];
    double[] tangent = new double[logIdeal.length];
    for (int i = 0; i < block.states.count(); i++) {
      if (!block.feasible[i]) continue;
      int x = block.states.first() + i;
      double[] law = Vectors.column(block.states.law, i);
      if (withDerivatives) mean.linearize(q[x], law, tangent);
      // The slopes may be finite differences, so the value is always computed by itself.
      expected[x] = mean.expect(q[x], law);
      double shift = expected[x] - Vectors.dot(law, tangent);
      for (int u = 0; u < law.length; u++)
        logTilted[u][i] = logIdeal[u][x] - (tangent[u] + shift) / effort;
    }
    block.compareWith(logTilted, 0);
  }

  /** Without the curvature of E[q] in the mean action, steps would overshoot by far. */
  @Override
  public void addCurvature(
      LawBlock block, ParametricPolicy.Evaluator evaluator, CostGradient derivatives) {
    double[] curvatures = new double[block.states.count()];
    for (int v = 0; v < actionValues.length; v++) {
      for (int i = 0; i < curvatures.length; i++) {
        double[] law = Vectors.column(block.states.law, i);
        curvatures[i] =
            block.weights[i]
                / mdp.scenario().effort()
                * curvature(block.states.first() + i, law, actionValues[v]);
      }
      evaluator.addMeanCurvature(v, block, curvatures, derivatives);
    }
  }

  /** The second derivative of E[q] in the mean of one action variable, or 0 if that is negative. */
  private double curvature(int x, double[] law, double[] values) {
    double range =
        Arrays.stream(values).max().orElseThrow() - Arrays.stream(values).min().orElseThrow();
    double centre = Vectors.dot(law, values);
    double variance = 0;
    for (int u = 0; u < law.length; u++)
      variance += law[u] * (values[u] - centre) * (values[u] - centre);
    if (range == 0 || variance < MIN_VARIANCE * range * range) return 0;
    double difference = -2 * expected[x];
    for (double tilt : new double[] {-DIFFERENCE / range, DIFFERENCE / range}) {
      double[] moved = new double[law.length];
      Arrays.setAll(moved, u -> law[u] * (1 + tilt * (values[u] - centre)));
      difference += mean.expect(q[x], moved);
    }
    double shift = DIFFERENCE / range * variance;
    return Math.max(0, difference) / (shift * shift);
  }

  /**
   * Where some mean action has an infinite cost, only the actions of the best free law for this
   * step are kept. If that mean can occur, they are the one action that all agents take.
   */
  @Override
  public double[][] unsafeActions(int t, double[] infeasible) {
    at(t, infeasible);
    double[][] logs = Vectors.copyOf(logIdeal);
    double[] law = new double[logs.length];
    for (int x = 0; x < q.length; x++) {
      if (Vectors.isFinite(q[x])) continue;
      coupling.choose(x, q[x], Vectors.column(logIdeal, x), law);
      for (int u = 0; u < law.length; u++) logs[u][x] = Math.log(law[u]);
    }
    return logs;
  }
}
