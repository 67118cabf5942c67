package dev.formiga.control.model.objective;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.NewtonSystem;
import dev.formiga.control.model.population.PopulationFlow;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/**
 * F = Σ_{t ≥ from} D(μ_t ‖ S_t), with a price for each state and step. F*(λ) = Σ_t ln Σ_x S·e^λ,
 * over the states that can be reached at t; the prices imply the marginal ν ∝ S·e^λ. Arrays over
 * steps are indexed by k = t − from.
 */
final class DensityLoss implements PopulationLoss {
  private static final Continuation CONTINUATION = new Continuation(0.01, 2, 0.1, 50, true);

  /** Masses below this count as equal, so that prices do not chase their logarithms. */
  private static final double NEGLIGIBLE_MASS = 1e-10;

  /** The share of the last target that may be out of reach without a note. */
  private static final double TOLERATED = 0.01;

  private final HorizonModel model;
  private final Distribution ideal;
  private final int from;
  private final int states;
  private final double[][] logTarget;
  private final boolean[][] reachable;
  private final double[] inverse;

  DensityLoss(HorizonModel model, Distribution ideal, int from) {
    this.model = model;
    this.ideal = ideal;
    this.from = from;
    states = model.states;
    PerStep<double[]> target = new PerStep<>(ideal.uses("t"), ideal::logProbabilitiesAt);
    logTarget = new double[model.steps - from + 1][];
    Arrays.setAll(logTarget, k -> target.at(from + k));
    reachable = new boolean[logTarget.length][states];
    inverse = new double[logTarget.length * states];
    findReachable();
  }

  /** Marks the states to which allowed actions can lead through allowed states. */
  private void findReachable() {
    double[] reached = model.initial.clone();
    double[][] mass = new double[model.actions][states];
    for (int t = 0; t < model.steps; t++) {
      for (int u = 0; u < mass.length; u++) {
        for (int x = 0; x < states; x++)
          mass[u][x] = reached[x] > 0 && model.logIdeal[t][u][x] > Double.NEGATIVE_INFINITY ? 1 : 0;
      }
      model.kernels[t].pushForward(mass, reached);
      int k = t + 1 - from;
      for (int x = 0; k >= 0 && x < states; x++) {
        if (logTarget[k][x] == Double.NEGATIVE_INFINITY) reached[x] = 0;
        reachable[k][x] = reached[x] > 0;
      }
    }
  }

  @Override
  public Continuation continuation() {
    return CONTINUATION;
  }

  @Override
  public int size() {
    return inverse.length;
  }

  @Override
  public void charge(int t, double[] prices, double[] cost) {
    if (t < from) return;
    int start = (t - from) * states;
    for (int x = 0; x < cost.length; x++) cost[x] += prices[start + x];
  }

  @Override
  public void observe(int t, double[] marginal, double[] out) {
    if (t >= from) System.arraycopy(marginal, 0, out, (t - from) * states, states);
  }

  @Override
  public void forbid(int t, double[] cost) {
    for (int x = 0; t >= from && x < states; x++) {
      if (logTarget[t - from][x] == Double.NEGATIVE_INFINITY) cost[x] = Double.POSITIVE_INFINITY;
    }
  }

  @Override
  public void refuseIfAtFault(double[] value) {
    if (Arrays.stream(logTarget).flatMapToDouble(Arrays::stream).allMatch(Double::isFinite)) return;
    int start = 0;
    while (model.initial[start] == 0 || Double.isFinite(value[start])) start++;
    throw ideal
        .location()
        .error(
            "no controller exists: from the initial state "
                + Names.quote(model.plant.states().name(start))
                + ", every allowed law may reach a state that the target gives no weight",
            "Give the other states a little, as with others: 0.0001, or start objective.from later");
  }

  @Override
  public void absorb(int t, double[] wanted, double[] value, double[] prices) {
    for (int x = 0; t >= from && x < states; x++) {
      if (value[x] < Double.POSITIVE_INFINITY)
        prices[(t - from) * states + x] += wanted[x] - value[x];
    }
  }

  @Override
  public double loss(double[][] marginals) {
    return sumOverSteps(k -> Vectors.divergence(marginals[from + k], logTarget[k]));
  }

  @Override
  public double conjugate(double[] prices, double penalty) {
    return penalty * sumOverSteps(k -> impliedMarginal(k, prices, penalty, new double[states]));
  }

  private double sumOverSteps(IntToDoubleFunction term) {
    double[] terms = new double[logTarget.length];
    Parallel.forEach(terms.length, k -> terms[k] = term.applyAsDouble(k));
    return Arrays.stream(terms).sum();
  }

  /** Writes ν, and returns the logarithm of its normaliser. */
  private double impliedMarginal(int k, double[] prices, double penalty, double[] implied) {
    for (int x = 0; x < states; x++) {
      implied[x] =
          reachable[k][x]
              ? logTarget[k][x] + prices[k * states + x] / penalty
              : Double.NEGATIVE_INFINITY;
    }
    return LogWeights.normalize(implied, implied);
  }

  @Override
  public double initialPenalty(double[][] marginals) {
    return 1.0 / logTarget.length;
  }

  /**
   * The gradient is μ − ν. Both curvatures take the logarithmic mean of μ and ν as their mass, so
   * that a price that moves nobody goes straight to ln(μ/S), as in Sinkhorn's method. Damping falls
   * hardest on the emptiest states, whose linear model is the poorest.
   */
  @Override
  public void linearize(
      double[] prices, double penalty, double damping, PopulationFlow flow, NewtonSystem system) {
    Vectors.copy(flow.marginals, system.weights);
    Parallel.forEach(
        logTarget.length,
        k -> {
          double[] marginal = flow.marginals[from + k];
          double[] weights = system.weights[from + k];
          impliedMarginal(k, prices, penalty, weights);
          for (int x = 0, i = k * states; x < states; x++, i++) {
            system.gradient[i] = marginal[x] - weights[x];
            weights[x] = logMean(marginal[x] + NEGLIGIBLE_MASS, weights[x] + NEGLIGIBLE_MASS);
            system.diagonal[i] = weights[x] / penalty + damping * Math.sqrt(weights[x] / states);
          }
        });
    double[] inflow = new double[states];
    for (int t = from, i = 0; i < inverse.length; t++) {
      flow.advance(t - 1, system.weights[t - 1], inflow);
      for (int x = 0; x < states; x++, i++) inverse[i] = 1 / (system.diagonal[i] + inflow[x]);
    }
    system.preconditioner = (residual, out) -> Vectors.multiply(residual, inverse, out);
  }

  private static double logMean(double a, double b) {
    return Math.abs(a - b) < 0.1 * b ? (a + b) / 2 : (a - b) / Math.log(a / b);
  }

  @Override
  public Summary summarize(double[][] marginals) {
    int last = logTarget.length - 1;
    double distance = 0;
    double beyond = 0;
    for (int x = 0; x < states; x++) {
      double wanted = Math.exp(logTarget[last][x]);
      distance += Math.abs(marginals[from + last][x] - wanted) / 2;
      if (!reachable[last][x]) beyond += wanted;
    }
    List<String> notes =
        beyond <= TOLERATED
            ? List.of()
            : List.of(
                String.format(
                    Locale.ROOT,
                    "At step %d, %.1f%% of the target lies on states that no agent can reach by then. The law covers the rest.",
                    from + last,
                    100 * beyond));
    return new Summary(null, List.of(Map.entry("planned_total_variation", distance)), notes);
  }
}
