package dev.formiga.simulator.metrics;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Figure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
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

  /** The prediction for each class. The first also has the whole fleet's figures and totals. */
  public static List<ModelPrediction> of(
      List<TrialContext> contexts,
      List<Measurements> measurements,
      List<SnapshotRecorder> snapshots) {
    List<ModelPrediction> predictions =
        IntStream.range(0, contexts.size())
            .mapToObj(c -> new ModelPrediction(contexts.get(c), measurements.get(c).channels))
            .toList();
    TrialContext first = contexts.get(0);
    if (feedbackLeavesThePlan(first)
        || first.fleet.robotsBlock()
        || first.controller.fitted.schedule().lawStep(first.timeline.steps - 1) < 0)
      return predictions;
    for (ModelPrediction prediction : predictions)
      prediction.context.controller.fitted.law().path().ifPresent(prediction::putPath);
    if (contexts.size() == 1 && first.plant.model.linearModel().isPresent())
      LinearPrediction.fill(first, snapshots.get(0), predictions.get(0));
    List<FinitePrediction> finite = new ArrayList<>();
    for (int c = 0; c < contexts.size(); c++) {
      TrialContext context = contexts.get(c);
      FiniteLaw law = context.controller.gridded.law().finite().orElse(null);
      Coupling coupling = context.plant.isFinite() && law != null ? affordable(context) : null;
      if (law == null || coupling == null) return predictions;
      finite.add(
          new FinitePrediction(
              context,
              measurements.get(c),
              new PolicyEvaluation(coupling, law, context.controller.fitted.schedule()),
              snapshots.get(c),
              predictions.get(c)));
    }
    FinitePrediction.fill(finite);
    return predictions;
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

  /** A measured figure, beside what is predicted of it. */
  Figure figure(String name, String meaning, double value, double stderr) {
    double predicted = figures.getOrDefault(name, Double.NaN);
    return new Figure(
        name, meaning, value, stderr, predicted, !Double.isNaN(predicted) && isOfObjective(name));
  }

  /**
   * Whether a figure comes from the objective's terms. The model scores those at the expected
   * shares, which only an infinite fleet has. A rehearsed design measured a fleet of the true size,
   * but it too takes any loss at the mean over time.
   */
  private boolean isOfObjective(String name) {
    if (context.objective.terms.isEmpty()
        || (context.fleet.isRehearsed() && !context.objective.hasLosses())) return false;
    return name.equals(CostMetric.NAME)
        || ObjectiveTotals.metrics(context).stream().anyMatch(metric -> metric.name().equals(name));
  }

  /** A channel's expected value at each step, or null if it is unknown. */
  double @Nullable [] means(int channel) {
    return means.get(channel);
  }

  void put(int channel, int t, double value) {
    means.computeIfAbsent(channel, key -> Vectors.unknown(context.timeline.steps + 1))[t] = value;
  }

  private void putPath(PlannedPath path) {
    for (int t = 0; t <= context.timeline.steps; t++) {
      int step = t == 0 ? 0 : context.controller.fitted.schedule().lawStep(t - 1) + 1;
      for (int v = 0; v < path.states().dimension(); v++) put(v, t, path.state(step, v));
    }
  }

  void putFigure(String name, double value) {
    figures.put(name, value);
  }

  void putStates(int t, double[] marginal) {
    double[] values =
        context.plant.states instanceof NamedSpace ? marginal : context.plant.states.mean(marginal);
    for (int channel = 0; channel < channels.states; channel++) put(channel, t, values[channel]);
  }
}
