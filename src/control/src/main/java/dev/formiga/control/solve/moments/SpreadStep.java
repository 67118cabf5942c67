package dev.formiga.control.solve.moments;

import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * New gains and covariances for a plan's draws, from the Riccati recursion of each class at the
 * present prices. A penalty on the fleet's mean has no part in it, since no single agent moves that
 * mean. A damping η also charges η·effort times the divergence from the plan's own law:
 *
 * <pre>
 * Q = departure + FᵀVF + η·w·[−K, I]ᵀR⁻¹[−K, I];   K ← −Q_uu⁻¹Q_ux;   R ← (1 + η)·w·Q_uu⁻¹
 * </pre>
 */
final class SpreadStep {
  private final MomentPlan plan;

  /** By class and step. */
  private final Draw[][] draws;

  /** About how much an undamped step would gain, or NaN if the cost has no minimum. */
  final double promised;

  SpreadStep(MomentPlan plan, List<LocalCosts> costs, double damping) {
    this.plan = plan;
    draws = new Draw[costs.size()][plan.steps()];
    double sum = 0;
    for (int c = 0; c < draws.length; c++)
      sum += plan.fleet.shares[c] * recurse(c, costs.get(c), damping);
    promised = (1 + damping) * (1 + damping) * sum;
  }

  /** Returns effort times the divergence of the new law from the old, to second order. */
  private double recurse(int c, LocalCosts costs, double damping) {
    AgentModel agent = plan.fleet.agents.get(c);
    int n = agent.variables.n();
    int width = agent.variables.width();
    double effort = agent.scenario.effort();
    double divergence = 0;
    SimpleMatrix value = new SimpleMatrix(n, n);
    for (int t = plan.steps() - 1; t >= 0; t--) {
      ClassMotion motion = plan.motion(t, c);
      SimpleMatrix jacobian = motion.pairs().withChances(motion.spreading().jacobian());
      SimpleMatrix precision = MeanStep.precision(motion, effort);
      SimpleMatrix curvature =
          costs
              .departures[t]
              .plus(
                  Expansion.through(jacobian, value.plus(costs.arrivals[t]).plus(costs.targets[t])))
              .plus(damping, precision);
      SimpleMatrix inverse = MeanStep.inverse(curvature.extractMatrix(n, width, n, width));
      if (inverse == null) return Double.NaN;

      Draw old = motion.draw();
      Draw draw =
          new Draw(
              old.mean(),
              inverse.mult(curvature.extractMatrix(n, width, 0, n)).negative(),
              agent.fixedCovariance().orElse(inverse.scale((1 + damping) * effort)));
      draws[c][t] = draw;
      value = Expansion.through(draw.lift(), curvature);

      SimpleMatrix widening = old.covariance().solve(draw.covariance().minus(old.covariance()));
      divergence +=
          effort * widening.mult(widening).trace() / 4
              + Expansion.through(draw.lift(), precision).mult(motion.states().covariance()).trace()
                  / 2;
    }
    return divergence;
  }

  /** The plan after the step. */
  MomentPlan taken() {
    return plan.varied(
        (t, states) ->
            IntStream.range(0, draws.length)
                .mapToObj(c -> draws[c][t].shifted(plan.gap(t, c, states.get(c))))
                .toList());
  }
}
