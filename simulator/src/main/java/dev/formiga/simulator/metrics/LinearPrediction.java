package dev.formiga.simulator.metrics;

import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.solve.linearpath.LinearLoop;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;

/** The exact mean and covariance of a linear plant at each step, and its expected cost. */
final class LinearPrediction {
  private LinearPrediction() {}

  static void fill(TrialContext context, SnapshotRecorder snapshots, ModelPrediction prediction) {
    GaussianLaw law = (GaussianLaw) context.controller.fitted.law();
    if (!law.features().texts().equals(context.plant.states.variables())) return;
    int n = context.plant.states.dimension();
    LinearLoop loop =
        new LinearLoop(context.plant.charged, law, context.size.shared ? context.size.agents : 1);
    double[][] deviations = new double[snapshots.snapshotSteps.length][n];
    double cost = 0;
    for (int t = 0; ; t++) {
      MultivariateNormal state = loop.state();
      int snapshot = Arrays.binarySearch(snapshots.snapshotSteps, t);
      for (int v = 0; v < n; v++) {
        prediction.put(v, t, state.mean().get(v));
        if (snapshot >= 0) deviations[snapshot][v] = Math.sqrt(state.covariance().get(v, v));
      }
      if (t == context.timeline.steps) break;
      int tick = context.timeline.tick(t);
      int lawStep = context.controller.fitted.schedule().lawStep(t);
      if (context.timeline.countsTowardCost(t)) cost += loop.chargeMove(tick, lawStep);
      else loop.move(tick, lawStep);
      if (context.timeline.paysFinalCost(t)) cost += loop.finalCost(t + 1);
    }
    prediction.deviations = deviations;
    prediction.setCost(cost / context.timeline.costDivisor());
  }
}
