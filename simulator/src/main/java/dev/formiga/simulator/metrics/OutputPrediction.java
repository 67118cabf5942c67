package dev.formiga.simulator.metrics;

import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.simulator.context.TrialContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The fleet's totals, and the objective's terms, that a finite design model expects at each step.
 */
final class OutputPrediction {
  private final TrialContext context;
  private final Channels channels;
  private final FleetOutputs outputs;
  private final ModelPrediction prediction;
  private final OutputMeter meter;
  private final OutputTotals totals;
  private final Occupancy occupancy;

  OutputPrediction(TrialContext context, Measurements measurements, ModelPrediction prediction) {
    this.context = context;
    this.prediction = prediction;
    channels = measurements.channels;
    outputs = measurements.outputs;
    occupancy = new Occupancy(context.objective.countsStates() ? context.plant.states.size() : 0);
    meter = new OutputMeter(context, channels, List.of());
    totals = new OutputTotals(outputs, channels, context.timeline);
  }

  /** Measures this class at step t, at which the evaluation stands. */
  StepStats measure(int t, PolicyEvaluation evaluation, ObjectiveTotals objective) {
    StepStats stats = channels.newStats();
    if (outputs.totals.isEmpty() && context.objective.terms.isEmpty()) return stats;
    double[] marginal = evaluation.marginal();
    int[] states = IntStream.range(0, marginal.length).filter(x -> marginal[x] > 0).toArray();
    double[][] points = new double[context.plant.states.dimension()][states.length];
    context.plant.points(states, states.length, points);
    double[] weights = new double[states.length];
    for (int i = 0; i < states.length; i++) weights[i] = context.size.plants * marginal[states[i]];
    if (context.objective.countsStates()) {
      occupancy.clear();
      for (int i = 0; i < states.length; i++) occupancy.add(states[i], weights[i]);
      objective.addStates(t, occupancy);
    }
    meter.addStates(stats, t, points, OutputMeter.NO_CONSTANTS, weights, states.length);
    if (meter.readsActions() && t < context.timeline.steps) {
      double[][] law = evaluation.law();
      for (int u = 0; u < law.length; u++) {
        for (int i = 0; i < states.length; i++)
          weights[i] = context.size.agents * marginal[states[i]] * law[u][states[i]];
        meter.addAction(stats, t, points, context.plant.actions.point(u), weights, states.length);
      }
    }
    return stats;
  }

  /**
   * Takes in what was measured at step t. The first class, which has gathered the others', scores
   * the objective.
   */
  void add(int t, StepStats stats, ObjectiveTotals objective) {
    channels.collapse(stats);
    if (context.agentClass == 0) {
      totals.add(t, stats);
      objective.score(t, stats);
    }
    for (int channel = channels.firstTerm; channel < channels.idle; channel++)
      if (channel != channels.feedback) prediction.put(channel, t, stats.mean(channel));
  }

  /** The figures by name. A peak depends on how the fleet scatters, so it is not among them. */
  Map<String, Double> figures() {
    Map<String, Double> figures = new HashMap<>();
    for (int k = 0; k < outputs.totals.size(); k++) {
      figures.put(outputs.totals.get(k).name() + "_mean", totals.mean(k));
      figures.put(outputs.totals.get(k).name() + "_last", totals.last(k));
    }
    return figures;
  }
}
