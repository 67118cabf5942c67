package dev.formiga.control.solve.moments;

import org.ejml.simple.SimpleMatrix;

/** One class's output during one move, taken as linear in an agent's state, draw and noise. */
final class OutputSlopes {
  final double mean;

  /** The variance of one agent's output. */
  final double variance;

  /** Its covariance with that agent's next state. */
  final SimpleMatrix withNextState;

  /** The mean's derivative by the mean of the draws. */
  final SimpleMatrix byDraw;

  /** Its derivative by the mean state, under the move's law. */
  final SimpleMatrix byState;

  OutputSlopes(FleetOutput output, int c, int move, ClassMotion motion) {
    Expansion expansion = output.mean(c, move, motion);
    SimpleMatrix jacobian = motion.pairs().withChances(motion.jacobian());
    SimpleMatrix spread = output.agentsOf(motion).drawn.covariance().mult(expansion.slope());
    SimpleMatrix byPair =
        output.namesAction ? expansion.slope() : jacobian.transpose().mult(expansion.slope());
    mean = expansion.value();
    variance = expansion.slope().dot(spread);
    withNextState = output.namesAction ? jacobian.mult(spread) : spread;
    byDraw = byPair.rows(jacobian.getNumRows(), SimpleMatrix.END);
    byState = motion.draw().lift().transpose().mult(byPair);
  }
}
