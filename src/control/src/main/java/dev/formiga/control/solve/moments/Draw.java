package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;

/**
 * One step of a normal law, for agents whose states have the mean μ. An agent at x draws from
 * Normal(mean + gain·(x − μ), covariance).
 */
record Draw(SimpleMatrix mean, SimpleMatrix gain, SimpleMatrix covariance) {
  /** The Newton steps that allow for a clamp, which end once fewer draws than this are inside. */
  private static final int CLAMP_ROUNDS = 6;

  private static final double LEAST_INSIDE = 0.02;

  /** A step of a law that is affine in the state, for agents about a mean state. */
  static Draw of(GaussianLaw law, int step, Variables variables, SimpleMatrix meanState) {
    LawStep stored = LawStep.of(law, step);
    // The law is read at its path, where it holds and no angle has wrapped, or else at 0.
    double[] origin = new double[variables.n()];
    law.path().ifPresent(path -> Arrays.setAll(origin, v -> path.state(step, v)));
    SimpleMatrix mean = meanAt(law, step, origin);
    SimpleMatrix gain = stored.gain();
    if (!law.features().texts().equals(variables.states().variables())) {
      gain = new SimpleMatrix(mean.getNumRows(), origin.length);
      for (int v = 0; v < origin.length; v++) {
        double[] unit = new double[origin.length];
        unit[v] = 1;
        gain.insertIntoThis(0, v, meanAt(law, step, unit).minus(mean));
      }
    }
    return new Draw(mean, gain, stored.factor().mult(stored.factor().transpose()))
        .shifted(variables.gap(meanState, new SimpleMatrix(origin)));
  }

  private static SimpleMatrix meanAt(GaussianLaw law, int step, double[] state) {
    double[] mean = new double[law.actions().dimension()];
    law.sampler().mean(step, state, mean);
    return new SimpleMatrix(mean);
  }

  /** The same law, for agents whose mean state differs from μ by a gap. */
  Draw shifted(SimpleMatrix gap) {
    return withMean(mean.plus(gain.mult(gap)));
  }

  Draw withMean(SimpleMatrix other) {
    return new Draw(other, gain, covariance);
  }

  /**
   * This draw with its mean moved towards a near limit or past it, so that the clamped actions have
   * about the mean that it had. A path that runs at a limit needs all of the action there.
   */
  Draw allowingForClamps(MultivariateNormal states, Variables variables) {
    SimpleMatrix moved = mean.copy();
    for (int round = 0; round < CLAMP_ROUNDS; round++) {
      ClampedNormal pairs = new ClampedNormal(withMean(moved).pairs(states), variables);
      for (int i = 0, j = variables.n(); j < variables.width(); i++, j++) {
        if (!variables.isClamped(j) || pairs.inside[j] < LEAST_INSIDE) continue;
        double wanted = Vectors.clamp(mean.get(i), variables.low(j), variables.high(j));
        moved.set(i, moved.get(i) + (wanted - pairs.clamped.mean().get(j)) / pairs.inside[j]);
      }
    }
    return withMean(moved);
  }

  /** [I; K], which takes a change of the state to that of the pair. */
  SimpleMatrix lift() {
    return SimpleMatrix.identity(gain.getNumCols()).concatRows(gain);
  }

  /** The agents' states and their draws. */
  MultivariateNormal pairs(MultivariateNormal states) {
    int n = gain.getNumCols();
    SimpleMatrix joint = Expansion.through(lift().transpose(), states.covariance());
    int width = joint.getNumRows();
    joint.insertIntoThis(n, n, joint.extractMatrix(n, width, n, width).plus(covariance));
    return new MultivariateNormal(states.mean().concatRows(mean), joint);
  }

  /** K, k and the root of R, as a {@code GaussianLaw} takes them. */
  double[] block(SimpleMatrix meanState) {
    SimpleMatrix offset = mean.minus(gain.mult(meanState));
    return gain.concatColumns(offset, MultivariateNormal.root(covariance)).getDDRM().data;
  }
}
