package dev.formiga.simulator.metrics;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.plants.bool.BooleanKernel;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the design model expects of a trial with no faults and no feedback. NaN is unknown. */
public final class ModelPrediction {
  /** Past this many products, a forecast would take longer than it is worth. */
  private static final double MAX_WORK = 2e9;

  double cost = Double.NaN;
  double trackingRms = Double.NaN;
  double lastDistance = Double.NaN;

  /** A finite plant's distribution at each snapshot. */
  double @Nullable [][] marginals;

  /** A linear plant's standard deviations, as [snapshot][variable]. */
  double @Nullable [][] deviations;

  private final TrialContext context;
  private final Map<Integer, double[]> means = new HashMap<>();

  /** Knows nothing. */
  public ModelPrediction(TrialContext context) {
    this.context = context;
  }

  public static ModelPrediction of(TrialContext context, SnapshotRecorder snapshots) {
    ModelPrediction prediction = new ModelPrediction(context);
    if (context.feedbackDeviates() || context.controller.schedule().lawStep(context.steps - 1) < 0)
      return prediction;
    if (!context.isFinite()) {
      LinearPrediction.fill(context, snapshots, prediction);
    } else if (context.gridded.law() instanceof FiniteLaw law) {
      Coupling coupling = affordable(context);
      if (coupling != null) prediction.fill(new PolicyEvaluation(coupling, law), snapshots);
    }
    return prediction;
  }

  private static @Nullable Coupling affordable(TrialContext context) {
    try {
      Coupling coupling = Synthesizer.coupling(context.mdp());
      Kernel kernel = coupling.kernel(0);
      double pair =
          10 + (kernel instanceof BooleanKernel ? context.states.dimension() : kernel.rowSize());
      return pair * kernel.states() * kernel.actions() * context.steps <= MAX_WORK
          ? coupling
          : null;
    } catch (InputException noDesignModel) {
      return null; // a swarm may be simulated that could not be designed for
    }
  }

  /** A channel's expected value at each step, or null if it is unknown. */
  double @Nullable [] means(int channel) {
    return means.get(channel);
  }

  void put(int channel, int t, double value) {
    means.computeIfAbsent(channel, key -> SeriesBuilder.unknown(context.steps + 1))[t] = value;
  }

  private void fill(PolicyEvaluation evaluation, SnapshotRecorder snapshots) {
    double[][] kept = new double[snapshots.snapshotSteps.length][];
    RunTotals totals = new RunTotals(context);
    Occupancy occupancy = new Occupancy(context.states.size());
    double before = 0;
    for (int t = 0; ; t++) {
      double[] marginal = evaluation.marginal();
      int snapshot = Arrays.binarySearch(snapshots.snapshotSteps, t);
      if (snapshot >= 0) kept[snapshot] = marginal;
      putStates(t, marginal);
      if (context.scenario.objective().isPresent())
        putObjective(new StepContext(context, t), marginal, occupancy, totals);
      if (t == context.firstCharged()) before = evaluation.cost();
      if (t == context.endCharged())
        cost = Double.isInfinite(before) ? before : evaluation.cost() - before;
      if (t == context.steps) break;
      evaluation.advance();
    }
    marginals = kept;
    cost = (cost + totals.populationCost) / context.costDivisor();
    trackingRms = Math.sqrt(totals.trackingSquares / context.steps);
    lastDistance = totals.lastDistance;
  }

  private void putStates(int t, double[] marginal) {
    double[] values =
        context.states instanceof NamedSpace ? marginal : context.states.mean(marginal);
    for (int channel = 0; channel < context.channels.states; channel++)
      put(channel, t, values[channel]);
  }

  /** Scores the marginal as if it were a fleet's census. */
  private void putObjective(
      StepContext step, double[] marginal, Occupancy occupancy, RunTotals totals) {
    StepStats stats = context.channels.newStats();
    occupancy.clear();
    for (int x = 0; x < marginal.length; x++) {
      if (marginal[x] > 0) occupancy.add(x, marginal[x] * context.plants);
    }
    totals.addOccupancy(step, occupancy, stats);
    totals.endStep(step, stats);
    int channel = context.track != null ? context.channels.output : context.channels.distance;
    put(channel, step.t, stats.mean(channel));
  }
}
