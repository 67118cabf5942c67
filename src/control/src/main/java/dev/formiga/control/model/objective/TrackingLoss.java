package dev.formiga.control.model.objective;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.NewtonSystem;
import dev.formiga.control.model.population.PopulationFlow;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.runtime.law.Tilt;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * F = weight/2 · Σ (μ_t·output − reference_t)², with a price on the output at each step. F*(λ) = Σ
 * λ·reference + λ²/(2·weight).
 */
final class TrackingLoss implements PopulationLoss {
  private static final Continuation CONTINUATION = new Continuation(0.003, 4, 1e-4, 200, false);

  /** The nats that the first prices may charge along one path. */
  private static final double FIRST_PATH_COST = 100;

  private final HorizonModel model;
  private final double weight;

  /** Outputs are counted from the least, so that a large offset costs no digits. */
  private final double zero;

  private final double[] output;
  private final double outputRange;

  /** The reference for step t, at t − 1. */
  private final double[] reference;

  /** E[output' | x, u], as [t][u][x]. */
  private final double[][][] gains;

  TrackingLoss(HorizonModel model, Tracking track) {
    this.model = model;
    weight = track.weight;
    DoubleSummaryStatistics extremes = Arrays.stream(track.output.values()).summaryStatistics();
    zero = extremes.getMin();
    output = Arrays.stream(track.output.values()).map(value -> value - zero).toArray();
    outputRange = extremes.getMax() - extremes.getMin();
    reference = new double[model.steps];
    Arrays.setAll(reference, i -> track.reference.at(i + 1L) - zero);
    PerStep<double[][]> gain =
        new PerStep<>(model.plant.changesWithTime(), t -> model.kernels[t].expect(output));
    gains = new double[model.steps][][];
    Arrays.setAll(gains, gain::at);
  }

  @Override
  public Continuation continuation() {
    return CONTINUATION;
  }

  @Override
  public int size() {
    return model.steps;
  }

  @Override
  public void charge(int t, double[] prices, double[] cost) {
    Vectors.combine(cost, prices[t - 1], output, cost);
  }

  @Override
  public void observe(int t, double[] marginal, double[] out) {
    out[t - 1] = Vectors.dot(marginal, output);
  }

  private double[] errors(double[][] marginals) {
    double[] errors = new double[model.steps];
    Arrays.setAll(errors, i -> Vectors.dot(marginals[i + 1], output) - reference[i]);
    return errors;
  }

  @Override
  public double loss(double[][] marginals) {
    double[] errors = errors(marginals);
    return weight / 2 * Vectors.dot(errors, errors);
  }

  @Override
  public double conjugate(double[] prices, double penalty) {
    return Vectors.dot(prices, reference) + Vectors.dot(prices, prices) / (2 * weight * penalty);
  }

  @Override
  public double initialPenalty(double[][] marginals) {
    return FIRST_PATH_COST
        / (weight * outputRange * Arrays.stream(errors(marginals)).map(Math::abs).sum());
  }

  /** The conjugate is quadratic, so the system is exact. Damping it only slows convergence. */
  @Override
  public void linearize(
      double[] prices, double penalty, double damping, PopulationFlow flow, NewtonSystem system) {
    double softness = 1 / (weight * penalty);
    Vectors.copy(flow.marginals, system.weights);
    Vectors.combine(errors(flow.marginals), -softness, prices, system.gradient);
    Arrays.fill(system.diagonal, softness);
    system.preconditioner = new TrackingPreconditioner(flow, output, gains, softness)::solve;
  }

  @Override
  public Summary summarize(double[][] marginals) {
    double[] errors = errors(marginals);
    Shortfall shortfall = new Shortfall(errors, reference, outputRange);
    int distinct = model.plant.changesWithTime() ? model.steps : 1;
    List<double[]> byPair = IntStream.range(0, distinct).mapToObj(t -> byPair(gains[t])).toList();
    return new Summary(
        new Tilt(model.states, model.actions, byPair),
        List.of(
            Map.entry("planned_rms", Math.sqrt(Vectors.dot(errors, errors) / errors.length)),
            Map.entry("short_steps", shortfall.steps())),
        shortfall.notes());
  }

  private double[] byPair(double[][] table) {
    double[] pairs = new double[model.states * model.actions];
    Arrays.setAll(pairs, i -> zero + table[i % model.actions][i / model.actions]);
    return pairs;
  }
}
