package dev.formiga.control.solve.moments;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.objective.ContinuousDensity;
import dev.formiga.control.model.objective.NormalTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.ejml.simple.SimpleMatrix;

/**
 * How far the whole fleet is from a density's normal target at the end of one move. With m and S as
 * the mean and the covariance of the target's z over all agents, the loss changes as if each agent
 * paid weight·(zᵀ(I − S⁻¹)z/2 + mᵀS⁻¹z).
 */
final class TargetMiss {
  /** The points of each class from which a planned statistic is taken. */
  private static final int POINTS = 1 << 18;

  final double weight;

  /** The weight times the divergence, which is +∞ if the fleet has no spread in some direction. */
  final double loss;

  /** weight·(I − S⁻¹). */
  final SimpleMatrix curvature;

  /** By class: the derivatives of z by the state. */
  final List<SimpleMatrix> slopes = new ArrayList<>();

  /** By class: what an agent pays, apart from a constant. */
  final List<Expansion> charges = new ArrayList<>();

  TargetMiss(ContinuousDensity density, Fleet fleet, int move, List<MultivariateNormal> states) {
    weight = density.weight();
    for (int c = 0; c < states.size(); c++) slopes.add(density.target().slopes(c, move));
    int d = slopes.get(0).getNumRows();
    List<SimpleMatrix> means = new ArrayList<>();
    SimpleMatrix mean = new SimpleMatrix(d, 1);
    for (int c = 0; c < states.size(); c++) {
      means.add(new SimpleMatrix(d, 1));
      density
          .target()
          .whiten(c, move, states.get(c).mean().getDDRM().data, means.get(c).getDDRM().data);
      mean = mean.plus(fleet.shares[c], means.get(c));
    }
    SimpleMatrix covariance = new SimpleMatrix(d, d);
    for (int c = 0; c < states.size(); c++) {
      SimpleMatrix apart = means.get(c).minus(mean);
      SimpleMatrix within =
          Expansion.through(slopes.get(c).transpose(), states.get(c).covariance());
      covariance = covariance.plus(fleet.shares[c], within.plus(apart.mult(apart.transpose())));
    }

    loss = weight * NormalTarget.divergence(new MultivariateNormal(mean, covariance));
    SimpleMatrix inverse = Objects.requireNonNullElse(MeanStep.inverse(covariance), covariance);
    curvature = SimpleMatrix.identity(d).minus(inverse).scale(weight);
    for (int c = 0; c < states.size(); c++) {
      SimpleMatrix pull = curvature.mult(means.get(c).minus(mean)).plus(weight, mean);
      charges.add(
          new Expansion(
              0,
              slopes.get(c).transpose().mult(pull),
              Expansion.through(slopes.get(c), curvature)));
    }
  }

  /** A density's statistic at the end of a step, if each class is then normal as planned. */
  static double[] statistic(ContinuousDensity density, MomentPlan plan, int t) {
    double[] sum = new double[density.target().size()];
    for (int c = 0; c < plan.fleet.classes(); c++) {
      InitialStateSampler normal = plan.motion(t, c).next().drawn.sampler();
      Points points = new Points(plan.fleet.agents.get(c).variables.n(), Points.BLOCK);
      Noise noise = new Noise(0, c);
      for (int drawn = 0; drawn < POINTS; drawn += Points.BLOCK) {
        normal.draw(points, noise);
        density
            .target()
            .observe(c, plan.stretch.move(t), points, plan.fleet.shares[c] / POINTS, sum);
      }
    }
    return sum;
  }
}
