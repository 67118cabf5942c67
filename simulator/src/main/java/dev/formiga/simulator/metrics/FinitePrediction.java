package dev.formiga.simulator.metrics;

import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.simulator.context.Timeline;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;
import java.util.List;

/** Follows one class's finite design model through a run, and fills in its prediction. */
final class FinitePrediction {
  private final TrialContext context;
  private final PolicyEvaluation evaluation;
  private final SnapshotRecorder snapshots;
  private final ModelPrediction prediction;
  private final RunTotals totals;
  private final OutputPrediction outputs;
  private final double[][] marginals;

  /** The cost before the first step that is charged, and then that of the charged steps. */
  private double before;

  private double cost = Double.NaN;

  FinitePrediction(
      TrialContext context,
      Measurements measurements,
      PolicyEvaluation evaluation,
      SnapshotRecorder snapshots,
      ModelPrediction prediction) {
    this.context = context;
    this.evaluation = evaluation;
    this.snapshots = snapshots;
    this.prediction = prediction;
    totals = new RunTotals(context, measurements);
    outputs = new OutputPrediction(context, measurements, prediction);
    marginals = new double[snapshots.snapshotSteps.length][];
  }

  /** Takes all the classes through the run together, since the objective is about their sum. */
  static void fill(List<FinitePrediction> classes) {
    FinitePrediction first = classes.get(0);
    Timeline timeline = first.context.timeline;
    for (int t = 0; t <= timeline.steps; t++) {
      StepStats fleet = first.measure(t);
      for (FinitePrediction other : classes.subList(1, classes.size())) {
        StepStats own = other.measure(t);
        first.totals.gather(fleet, other.totals, own);
        other.outputs.add(t, own, other.totals.objective);
      }
      first.outputs.add(t, fleet, first.totals.objective);
      if (t < timeline.steps) classes.forEach(each -> each.evaluation.advance());
    }
    classes.forEach(each -> each.prediction.marginals = each.marginals);
    double cost = classes.stream().mapToDouble(each -> each.context.size.share() * each.cost).sum();
    first.outputs.figures().forEach(first.prediction::putFigure);
    first.prediction.setCost((cost + first.totals.objective.cost) / timeline.costDivisor());
    for (MeanOverRuns metric : ObjectiveTotals.metrics(first.context))
      first.prediction.putFigure(metric.name(), metric.valueOf(first.totals));
  }

  private StepStats measure(int t) {
    double[] marginal = evaluation.marginal();
    int snapshot = Arrays.binarySearch(snapshots.snapshotSteps, t);
    if (snapshot >= 0) marginals[snapshot] = marginal;
    prediction.putStates(t, marginal);
    if (t == context.timeline.firstCharged()) before = evaluation.cost();
    if (t == context.timeline.endCharged())
      cost = Double.isInfinite(before) ? before : evaluation.cost() - before;
    return outputs.measure(t, evaluation, totals.objective);
  }
}
