package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.control.solve.linear.LinearStageCost;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.simulator.context.TrialContext;
import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;

/** The exact mean and covariance of a linear plant at each step, and its expected cost. */
final class LinearPrediction {
  private LinearPrediction() {}

  static void fill(TrialContext context, SnapshotRecorder snapshots, ModelPrediction prediction) {
    GaussianLaw law = (GaussianLaw) context.controller.fitted.law();
    if (!law.features().texts().equals(context.plant.states.variables())) return;
    LinearModel plant = new TruePlant(context.plant.scenario).requireLinearModel();
    Ideals.Normal ideals = (Ideals.Normal) context.scenario.ideals();
    int n = context.plant.states.dimension();
    MultivariateNormal state = ideals.initial();
    double[][] deviations = new double[snapshots.snapshotSteps.length][n];
    LinearStageCost stageCost = new LinearStageCost(context.plant.scenario, law);
    double cost = 0;
    for (int t = 0; ; t++) {
      int snapshot = Arrays.binarySearch(snapshots.snapshotSteps, t);
      for (int v = 0; v < n; v++) {
        prediction.put(v, t, state.mean().get(v));
        if (snapshot >= 0) deviations[snapshot][v] = Math.sqrt(state.covariance().get(v, v));
      }
      if (t == context.timeline.steps) break;
      LawStep step = LawStep.of(law, context.controller.fitted.schedule().lawStep(t));
      SimpleMatrix gain = step.gain();
      SimpleMatrix lawCovariance = step.factor().mult(step.factor().transpose());
      MultivariateNormal action =
          new MultivariateNormal(
              gain.mult(state.mean()).plus(step.offset()),
              through(gain, state.covariance()).plus(lawCovariance));
      int agents = context.size.shared ? context.size.agents : 1;
      MultivariateNormal pair =
          new MultivariateNormal(
              state.mean().concatRows(action.mean()),
              through(SimpleMatrix.identity(n).concatRows(gain), state.covariance())
                  .plus(new SimpleMatrix(n, n).combine(n, n, lawCovariance.divide(agents))));
      int tick = context.timeline.tick(t);
      state = step.advance(plant.at(tick), state, agents);
      if (context.timeline.countsTowardCost(t))
        cost +=
            stageCost.expected(tick, action, lawCovariance, state)
                + stageCost.expectedCost(tick, pair);
      if (context.timeline.paysFinalCost(t)) cost += stageCost.expectedFinalCost(t + 1, state);
    }
    prediction.deviations = deviations;
    prediction.setCost(cost / context.timeline.costDivisor());
  }

  private static SimpleMatrix through(SimpleMatrix map, SimpleMatrix covariance) {
    return map.mult(covariance).mult(map.transpose());
  }
}
