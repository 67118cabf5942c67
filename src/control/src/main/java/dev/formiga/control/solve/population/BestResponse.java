package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.PopulationFlow;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.solve.finite.BellmanBackup;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.Projection;
import java.util.Arrays;
import java.util.function.IntConsumer;

/** What a population does when each agent minimises its own divergence plus the prices it pays. */
final class BestResponse {
  /** The law of the latest plan, and its marginals once they are computed. */
  final PopulationFlow flow;

  /** V_t, for t from 0 to T. */
  private final double[][] values;

  /** The V_t from which a line search starts, and its derivative along that line. */
  private final double[][] origin;

  private final double[][] slope;
  private final FiniteMdp mdp;
  private final HorizonModel model;
  private final PopulationLoss populationLoss;
  private final BellmanBackup backup;
  private final double[][][] flowChange;
  private final double[][] mass;
  private final double[] scratch;

  BestResponse(PopulationProblem problem, Projection projection) {
    mdp = problem.mdp;
    model = problem.model;
    populationLoss = problem.loss;
    backup = new BellmanBackup(model.states, 1, projection);
    flow = new PopulationFlow(model);
    flowChange = new double[model.steps][model.actions][model.states];

    values = new double[model.steps + 1][model.states];
    origin = new double[model.steps + 1][model.states];
    slope = new double[model.steps + 1][model.states];
    mass = new double[model.actions][model.states];
    scratch = new double[model.states];
  }

  /**
   * The first {@link #plan}. It refuses a scenario that no law can meet, and keeps a schedule that
   * repeats from ending where it could not start again.
   */
  double begin(double[] prices) {
    boolean repeats = mdp.scenario().schedule().repeats();
    while (true) {
      if (Double.isInfinite(plan(prices))) populationLoss.refuseIfAtFault(values[0]);
      double value = FiniteHorizonSolver.expectAtStart(mdp, values[0]);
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
    differentiate(change, flow.marginals, true);
    Vectors.copy(values, origin);
  }

  /** Starts a line search along which the last plan's prices and values grow in proportion. */
  void beginScalingSearch() {
    Vectors.copy(values, origin);
    Vectors.copy(values, slope);
  }

  /**
   * Like {@link #plan}, for prices that lie {@code length} along the line. Where a loss prices each
   * state, the prices absorb whatever V departs from its tangent. An overshoot then stays in the
   * state and step where it happens, and does not add up along paths, so much longer steps succeed.
   */
  double planAlong(double length, double[] prices) {
    return recurse(
        prices,
        t -> {
          Vectors.combine(origin[t], length, slope[t], scratch);
          populationLoss.absorb(t, scratch, values[t], prices);
        });
  }

  private double recurse(double[] prices, IntConsumer adjust) {
    for (int t = model.steps - 1; t >= 0; t--) {
      adjust.accept(t + 1);
      Arrays.fill(scratch, 0);
      populationLoss.charge(t + 1, prices, scratch);
      populationLoss.forbid(t + 1, scratch);
      backup.run(
          model.kernels[t],
          model.logIdeal[t],
          scratch,
          values[t + 1],
          values[t],
          LawSink.into(flow.law[t]));
    }
    double sum = 0;
    for (int x = 0; x < model.states; x++) {
      if (flow.marginals[0][x] > 0) sum += flow.marginals[0][x] * values[0][x];
    }
    return sum;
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
      for (int u = 0; u < model.actions; u++)
        addMovedFlow(flowChange[t][u], moved, flow.law[t][u], mass[u]);
      model.kernels[t].pushForward(mass, moved);
      populationLoss.observe(t + 1, moved, out);
    }
  }

  /** Sets the change of flow to weights·(δq − δV), and perhaps keeps δV as the slope. */
  private void differentiate(double[] change, double[][] weights, boolean keep) {
    double[] moved = scratch;
    Arrays.fill(moved, 0);
    for (int t = model.steps - 1; t >= 0; t--) {
      if (keep) System.arraycopy(moved, 0, slope[t + 1], 0, moved.length);
      populationLoss.charge(t + 1, change, moved);
      model.kernels[t].expectation(moved).into(0, model.states, flowChange[t]);
      Arrays.fill(moved, 0);
      for (int u = 0; u < model.actions; u++)
        Vectors.addProduct(flow.law[t][u], flowChange[t][u], moved);
      if (mdp.scenario().family() instanceof Family.Bounds bounds) {
        centreWithin(bounds, flowChange[t], flow.law[t], weights[t]);
      } else {
        for (int u = 0; u < model.actions; u++) centre(flowChange[t][u], moved, weights[t]);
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
    double[][] unbounded = new double[law.length][weights.length];
    for (int u = 0; u < law.length; u++) {
      double min = bounds.min().get(u);
      double max = bounds.max().get(u);
      for (int x = 0; x < sum.length; x++)
        unbounded[u][x] = law[u][x] > min && law[u][x] < max ? law[u][x] : 0;
      Vectors.combine(share, 1, unbounded[u], share);
      Vectors.addProduct(unbounded[u], q[u], sum);
    }
    for (int u = 0; u < law.length; u++) {
      for (int x = 0; x < sum.length; x++)
        q[u][x] = unbounded[u][x] > 0 ? (q[u][x] - sum[x] / share[x]) * weights[x] : 0;
    }
  }

  private static void addMovedFlow(
      double[] flowChange, double[] moved, double[] law, double[] out) {
    for (int x = 0; x < out.length; x++) out[x] = (flowChange[x] + moved[x]) * law[x];
  }
}
