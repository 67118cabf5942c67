package dev.formiga.simulator.metrics;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the design model expects of a trial with no faults and no feedback. NaN is unknown. */
public final class ModelPrediction {
  /** Past this many multiplications, a prediction would take longer than it is worth. */
  private static final double MAX_WORK = 2e9;

  /** A finite plant's distribution at each snapshot. */
  double @Nullable [][] marginals;

  /** A linear plant's standard deviations, as [snapshot][variable]. */
  double @Nullable [][] deviations;

  private final TrialContext context;
  private final Channels channels;
  private final Map<String, Double> figures = new HashMap<>();
  private final Map<Integer, double[]> means = new HashMap<>();

  /** Makes a prediction in which everything is unknown. */
  public ModelPrediction(TrialContext context, Channels channels) {
    this.context = context;
    this.channels = channels;
  }

  public static ModelPrediction of(
      TrialContext context, Measurements measurements, SnapshotRecorder snapshots) {
    ModelPrediction prediction = new ModelPrediction(context, measurements.channels);
    if (feedbackLeavesThePlan(context)
        || context.controller.fitted.schedule().lawStep(context.timeline.steps - 1) < 0)
      return prediction;
    if (!context.plant.isFinite()) {
      LinearPrediction.fill(context, snapshots, prediction);
    } else if (context.controller.gridded.law().finite().isPresent()) {
      FiniteLaw law = context.controller.gridded.law().finite().get();
      Coupling coupling = affordable(context);
      if (coupling != null)
        prediction.fill(
            new PolicyEvaluation(coupling, law, context.controller.fitted.schedule()),
            new RunTotals(context, measurements),
            new OutputPrediction(context, measurements, prediction),
            snapshots);
    }
    return prediction;
  }

  /** Whether feedback takes the fleet where the design never planned to go. */
  private static boolean feedbackLeavesThePlan(TrialContext context) {
    return context.broadcaster.hasFeedback
        && (context.objective.hasLiveReference
            || context.timeline.steps > context.scenario.schedule().horizon());
  }

  private static @Nullable Coupling affordable(TrialContext context) {
    try {
      Coupling coupling = Synthesizer.coupling(context.plant.mdp());
      Kernel kernel = coupling.kernel(0);
      double pair = 10 + kernel.workPerPair();
      return pair * kernel.states() * kernel.actions() * context.timeline.steps <= MAX_WORK
          ? coupling
          : null;
    } catch (InputException noDesignModel) {
      return null; // A swarm can be simulated even if no design model fits it.
    }
  }

  /** Replaces the predicted cost by one that is already known. */
  public void setCost(double cost) {
    figures.put(CostMetric.NAME, cost);
  }

  /** The expected value of the figure with this name, or NaN if it is unknown. */
  double figure(String name) {
    return figures.getOrDefault(name, Double.NaN);
  }

  /** A channel's expected value at each step, or null if it is unknown. */
  double @Nullable [] means(int channel) {
    return means.get(channel);
  }

  void put(int channel, int t, double value) {
    means.computeIfAbsent(channel, key -> SeriesBuilder.unknown(context.timeline.steps + 1))[t] =
        value;
  }

  private void fill(
      PolicyEvaluation evaluation,
      RunTotals totals,
      OutputPrediction outputs,
      SnapshotRecorder snapshots) {
    double[][] kept = new double[snapshots.snapshotSteps.length][];

    double before = 0;
    double cost = Double.NaN;
    for (int t = 0; ; t++) {
      double[] marginal = evaluation.marginal();
      int snapshot = Arrays.binarySearch(snapshots.snapshotSteps, t);
      if (snapshot >= 0) kept[snapshot] = marginal;
      putStates(t, marginal);

      if (t == context.timeline.firstCharged()) before = evaluation.cost();
      if (t == context.timeline.endCharged())
        cost = Double.isInfinite(before) ? before : evaluation.cost() - before;
      outputs.add(t, evaluation, totals.objective);
      if (t == context.timeline.steps) break;
      evaluation.advance();
    }
    marginals = kept;
    figures.putAll(outputs.figures());
    setCost((cost + totals.objective.cost) / context.timeline.costDivisor());
    for (MeanOverRuns metric : ObjectiveTotals.metrics(context))
      figures.put(metric.name(), metric.valueOf(totals));
  }

  private void putStates(int t, double[] marginal) {
    double[] values =
        context.plant.states instanceof NamedSpace ? marginal : context.plant.states.mean(marginal);
    for (int channel = 0; channel < channels.states; channel++) put(channel, t, values[channel]);
  }
}
