package dev.formiga.control.solve.moments;

import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.runtime.law.GaussianLaw;
import org.ejml.simple.SimpleMatrix;

/**
 * One step of a normal law, for agents whose states have the mean μ. An agent at x draws from
 * Normal(mean + gain·(x − μ), covariance).
 */
record Draw(SimpleMatrix mean, SimpleMatrix gain, SimpleMatrix covariance) {
  /** A step of a law whose features are the state variables, for agents about a mean state. */
  static Draw of(GaussianLaw law, int step, Variables variables, SimpleMatrix meanState) {
    LawStep stored = LawStep.of(law, step);
    SimpleMatrix origin = new SimpleMatrix(variables.n(), 1);
    for (int v = 0; v < variables.n() && law.path().isPresent(); v++)
      origin.set(v, law.path().orElseThrow().state(step, v));
    SimpleMatrix mean = stored.gain().mult(origin).plus(stored.offset());
    return new Draw(mean, stored.gain(), stored.factor().mult(stored.factor().transpose()))
        .shifted(variables.gap(meanState, origin));
  }

  /** The same law, for agents whose mean state differs from μ by a gap. */
  Draw shifted(SimpleMatrix gap) {
    return withMean(mean.plus(gain.mult(gap)));
  }

  Draw withMean(SimpleMatrix other) {
    return new Draw(other, gain, covariance);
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
