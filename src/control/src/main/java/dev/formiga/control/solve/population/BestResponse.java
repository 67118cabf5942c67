package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.solve.finite.BellmanBackup;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.Projection;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** What a population does when each agent minimises its own divergence plus the prices it pays. */
final class BestResponse {
  /** c_t(u|x), as [t][u][x]. */
  final double[][][] law;

  /** μ_t, for t from 0 to T. */
  final double[][] marginals;

  /** V_t, for t from 0 to T. */
  private final double[][] values;

  /** The V_t from which a line search starts, and its derivative along that line. */
  private final double[][] origin;

  private final double[][] slope;
  private final HorizonModel model;
  private final PopulationLoss goal;
  private final BellmanBackup sweep;
  private final double[][][] flow;
  private final double[][] mass;
  private final double[] scratch;

  BestResponse(HorizonModel model, PopulationLoss goal, Projection projection) {
    this.model = model;
    this.goal = goal;
    sweep = new BellmanBackup(model.states, 1, projection);
    law = new double[model.steps][model.actions][model.states];
    flow = new double[model.steps][model.actions][model.states];
    marginals = new double[model.steps + 1][model.states];
    values = new double[model.steps + 1][model.states];
    origin = new double[model.steps + 1][model.states];
    slope = new double[model.steps + 1][model.states];
    mass = new double[model.actions][model.states];
    scratch = new double[model.states];
    marginals[0] = model.problem.initial();
  }

  /**
   * The first {@link #plan}. It refuses a scenario that no law can meet, and keeps a schedule that
   * repeats from ending where it could not start again.
   */
  double begin(double[] prices) {
    boolean repeats = model.problem.scenario().schedule().repeats();
    while (true) {
      if (Double.isInfinite(plan(prices))) goal.refuseIfAtFault(values[0]);
      double value = FiniteHorizonSolver.expectAtStart(model.problem, values[0]);
      if (!repeats || !FiniteHorizonSolver.propagateInfeasible(values[model.steps], values[0]))
        return value;
    }
  }

  /** Runs the recursion under these prices, which sets the law, and returns E[V_0]. */
  double plan(double[] prices) {
    return recurse(prices, t -> {});
  }

  /** Starts a line search from the last plan, in the direction {@code change} of the prices. */
  void beginLineSearch(double[] change) {
    differentiate(change, marginals, true);
    copy(values, origin);
  }

  /** Starts a line search along which the last plan's prices and values grow in proportion. */
  void aimOutward() {
    copy(values, origin);
    copy(values, slope);
  }

  /**
   * Like {@link #plan}, for prices that lie {@code length} along the line. Where a goal prices each
   * state, the prices absorb whatever V departs from its tangent. An overshoot then stays in the
   * state and step where it happens, and does not add up along paths, so much longer steps succeed.
   */
  double planAlong(double length, double[] prices) {
    return recurse(
        prices,
        t -> {
          Vectors.combine(origin[t], length, slope[t], scratch);
          goal.absorb(t, scratch, values[t], prices);
        });
  }

  private double recurse(double[] prices, IntConsumer adjust) {
    for (int t = model.steps - 1; t >= 0; t--) {
      adjust.accept(t + 1);
      Arrays.fill(scratch, 0);
      goal.charge(t + 1, prices, scratch);
      goal.forbid(t + 1, scratch);
      sweep.run(
          model.kernels[t],
          model.logIdeal[t],
          scratch,
          values[t + 1],
          values[t],
          LawSink.into(law[t]));
    }
    double sum = 0;
    for (int x = 0; x < model.states; x++) {
      if (marginals[0][x] > 0) sum += marginals[0][x] * values[0][x];
    }
    return sum;
  }

  /** Sets the marginals from the law. */
  void computeMarginals() {
    for (int t = 0; t < model.steps; t++) advance(t, marginals[t], marginals[t + 1]);
  }

  /** Moves a mass on from step t, under the law. */
  void advance(int t, double[] now, double[] next) {
    model.kernels[t].advance(law[t], now, mass, next);
  }

  /**
   * Writes H·δp = −δμ. If the weights are the marginals, −H is the Hessian of E[V_0] in the prices.
   *
   * <pre>
   * δq = E_s[δp + δV'],  δV = Σ c·δq,  −δc = c·(δq − δV),  δμ' = push(δμ·c + weights·δc)
   * </pre>
   */
  void hessianProduct(double[] change, double[][] weights, double[] out) {
    differentiate(change, weights, false);
    double[] moved = scratch;
    Arrays.fill(moved, 0);
    for (int t = 0; t < model.steps; t++) {
      for (int u = 0; u < model.actions; u++) carry(flow[t][u], moved, law[t][u], mass[u]);
      model.kernels[t].pushForward(mass, moved);
      goal.observe(t + 1, moved, out);
    }
  }

  /** Sets the flow to weights·(δq − δV), and perhaps keeps δV as the slope. */
  private void differentiate(double[] change, double[][] weights, boolean keep) {
    double[] moved = scratch;
    Arrays.fill(moved, 0);
    for (int t = model.steps - 1; t >= 0; t--) {
      if (keep) System.arraycopy(moved, 0, slope[t + 1], 0, moved.length);
      goal.charge(t + 1, change, moved);
      model.kernels[t].expectation(moved).into(0, model.states, flow[t]);
      Arrays.fill(moved, 0);
      for (int u = 0; u < model.actions; u++) Vectors.addProduct(law[t][u], flow[t][u], moved);
      if (model.problem.scenario().family() instanceof Family.Bounds bounds) {
        centreWithin(bounds, flow[t], law[t], weights[t]);
      } else {
        for (int u = 0; u < model.actions; u++) centre(flow[t][u], moved, weights[t]);
      }
    }
  }

  private static void centre(double[] q, double[] mean, double[] weights) {
    for (int x = 0; x < q.length; x++) q[x] = (q[x] - mean[x]) * weights[x];
  }

  /** An action that is held at a bound does not move; the others trade among themselves. */
  private static void centreWithin(
      Family.Bounds bounds, double[][] q, double[][] law, double[] weights) {
    double[] share = new double[weights.length];
    double[] sum = new double[weights.length];
    double[][] loose = new double[law.length][weights.length];
    for (int u = 0; u < law.length; u++) {
      double min = bounds.min().get(u);
      double max = bounds.max().get(u);
      for (int x = 0; x < sum.length; x++)
        loose[u][x] = law[u][x] > min && law[u][x] < max ? law[u][x] : 0;
      Vectors.combine(share, 1, loose[u], share);
      Vectors.addProduct(loose[u], q[u], sum);
    }
    for (int u = 0; u < law.length; u++) {
      for (int x = 0; x < sum.length; x++)
        q[u][x] = loose[u][x] > 0 ? (q[u][x] - sum[x] / share[x]) * weights[x] : 0;
    }
  }

  private static void carry(double[] flow, double[] moved, double[] law, double[] out) {
    for (int x = 0; x < out.length; x++) out[x] = (flow[x] + moved[x]) * law[x];
  }

  static void copy(double[][] from, double[][] to) {
    for (int t = 0; t < from.length; t++) System.arraycopy(from[t], 0, to[t], 0, from[t].length);
  }
}
