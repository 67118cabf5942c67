package dev.formiga.control.scenario;

import dev.formiga.control.internal.numerics.Lyapunov;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearStep;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.runtime.Swarm;
import java.util.Optional;
import org.ejml.simple.SimpleMatrix;

/**
 * What {@code initial: nominal} means for a linear plant. With the matrices of step 0, an ideal
 * action Normal(ū, R) and N agents that share the plant, the long-run mean and covariance solve
 *
 * <pre>
 * m = A·m + B·ū;   P = A P Aᵀ + B R Bᵀ/N + noise
 * </pre>
 */
final class LinearNominalStart {
  private LinearNominalStart() {}

  /** The ideals with that distribution of the first state. It refuses a plant that has none. */
  static Ideals.Normal of(LinearStep step, Ideals.Normal ideals, Swarm swarm, Location at) {
    int n = step.a().getNumRows();
    SimpleMatrix push = new SimpleMatrix(n, 1);
    SimpleMatrix added = step.noise();
    if (step.b().getNumCols() > 0) {
      Optional<NormalIdeal> action = Optional.ofNullable(ideals.actionAt(0));
      SimpleMatrix draws =
          action
              .flatMap(NormalIdeal::covariance)
              .orElseThrow(
                  () ->
                      at.error(
                          "initial: nominal follows ideal.action, which is not a distribution that an agent can draw from",
                          "Give ideal.action a covariance, or give initial a mean and a covariance"));
      push = step.b().mult(action.orElseThrow().mean());
      double share = swarm.shared() ? 1.0 / swarm.agents() : 1;
      added = added.plus(share, step.b().mult(draws).mult(step.b().transpose()));
    }
    SimpleMatrix covariance =
        Lyapunov.stationaryCovariance(step.a(), added)
            .orElseThrow(
                () ->
                    at.error(
                        "initial: nominal needs a plant that settles under ideal.action, but A has a mode that does not decay",
                        "Give initial a mean and a covariance"));
    SimpleMatrix mean = SimpleMatrix.identity(n).minus(step.a()).solve(push);
    return new Ideals.Normal(
        ideals.state(), ideals.action(), new MultivariateNormal(mean, covariance));
  }
}
