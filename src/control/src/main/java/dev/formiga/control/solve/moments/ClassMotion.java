package dev.formiga.control.solve.moments;

import dev.formiga.control.model.density.MultivariateNormal;
import java.util.List;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * How one move changes the mean and the covariance of a class of agents.
 *
 * @param meanPair the mean of the clamped pairs, with each periodic entry within its range
 * @param jacobian the derivatives of the next mean by the mean of the clamped pairs
 * @param next the states at the end of the move
 */
record ClassMotion(
    MultivariateNormal states,
    Draw draw,
    ClampedNormal pairs,
    SimpleMatrix meanPair,
    AgentModel.Spreading spreading,
    SimpleMatrix jacobian,
    ClampedNormal next) {
  /**
   * Follows a move.
   *
   * @param held how to spread the agents, or null for the plant's spreading at their mean
   */
  static ClassMotion of(
      AgentModel agent,
      int move,
      MultivariateNormal states,
      Draw draw,
      AgentModel.@Nullable Spreading held) {
    ClampedNormal pairs = new ClampedNormal(draw.pairs(states), agent.variables);
    SimpleMatrix mean = pairs.clamped.mean().copy();
    for (int j = 0; j < mean.getNumRows(); j++) mean.set(j, agent.variables.wrap(j, mean.get(j)));
    AgentModel.Spreading spreading =
        held != null ? held : agent.spreading(move, mean, pairs.clamped.covariance());
    AgentModel.Tangent tangent = agent.tangent(move, mean, spreading.substeps());
    SimpleMatrix covariance =
        Expansion.through(spreading.jacobian().transpose(), pairs.clamped.covariance())
            .plus(spreading.noise());
    ClampedNormal next =
        new ClampedNormal(new MultivariateNormal(tangent.next(), covariance), agent.variables);
    return new ClassMotion(states, draw, pairs, mean, spreading, tangent.jacobian(), next);
  }

  /** The states at which some motions end. */
  static List<MultivariateNormal> ends(List<ClassMotion> motions) {
    return motions.stream().map(motion -> motion.next.drawn).toList();
  }

  boolean isFinite() {
    return !next.drawn.mean().hasUncountable() && !next.drawn.covariance().hasUncountable();
  }
}
