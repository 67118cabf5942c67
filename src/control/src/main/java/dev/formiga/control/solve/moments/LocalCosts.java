package dev.formiga.control.solve.moments;

import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * What one class pays near a plan, at some prices of the outputs. A backward pass under the plan's
 * own gains gives the value of the mean and of the covariance at each step. That value decides how
 * much the clamping of a draw curves the cost.
 */
final class LocalCosts {
  /** By step: the derivative of the whole cost by the mean of the draws. */
  final SimpleMatrix[] drawSlopes;

  /** By step: the cost's curvature by the pair, apart from that of the next state's value. */
  final SimpleMatrix[] departures;

  /** By step: the curvature of what is paid for the next state, apart from the densities. */
  final SimpleMatrix[] arrivals;

  /** By step: the curvature of what the densities charge for it. */
  final SimpleMatrix[] targets;

  /** Takes the prices by output and step. */
  LocalCosts(MomentPlan plan, int c, double[][] prices) {
    drawSlopes = new SimpleMatrix[plan.steps()];
    departures = new SimpleMatrix[plan.steps()];
    arrivals = new SimpleMatrix[plan.steps()];
    targets = new SimpleMatrix[plan.steps()];
    int n = plan.fleet.agents.get(c).variables.n();
    Expansion value = Expansion.zero(n);
    for (int t = plan.steps() - 1; t >= 0; t--) {
      MomentPlan.Step step = plan.step(t, c);
      Expansion departure = step.departure();
      Expansion arrival = step.arrival();
      for (int k = 0; k < prices.length; k++) {
        Expansion output = step.outputs().get(k);
        if (plan.outputs.get(k).namesAction) departure = departure.plus(prices[k][t], output);
        else arrival = arrival.plus(prices[k][t], output);
      }

      ClassMotion motion = step.motion();
      Expansion target = Expansion.zero(n);
      for (TargetMiss miss : plan.misses(t)) target = target.plus(1, miss.charges.get(c));
      targets[t] = target.curvature();
      Expansion next = value.plus(1, arrival).plus(1, target);
      SimpleMatrix carried = Expansion.through(motion.spreading().jacobian(), next.curvature());
      Expansion onward =
          new Expansion(0, motion.jacobian().transpose().mult(next.slope()), carried);
      Expansion whole = departure.plus(1, motion.pairs().beforeClamping(onward));
      drawSlopes[t] = whole.slope().rows(n, SimpleMatrix.END);
      departures[t] = departure.curvature().plus(motion.pairs().curvatureOfClamping(onward));
      arrivals[t] = arrival.curvature();

      SimpleMatrix lift = motion.draw().lift();
      value =
          new Expansion(
              0, lift.transpose().mult(whole.slope()), Expansion.through(lift, whole.curvature()));
    }
  }

  /** Those of each class. */
  static List<LocalCosts> of(MomentPlan plan, double[][] prices) {
    return IntStream.range(0, plan.fleet.classes())
        .mapToObj(c -> new LocalCosts(plan, c, prices))
        .toList();
  }
}
