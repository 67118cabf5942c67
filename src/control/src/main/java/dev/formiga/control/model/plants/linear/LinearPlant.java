package dev.formiga.control.model.plants.linear;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.space.RealSpace;
import java.util.Map;
import java.util.Optional;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * x' = A x + B u + e, with e ~ Normal(0, noise). The variables are x1, x2, ... and u1, u2, ...
 * unless the scenario names them. A plant that is only filtered has a B with no columns.
 *
 * @param scope what the names in the scenario's expressions mean
 */
@SuppressWarnings("exports") // Only Formiga's own modules read a scope.
public record LinearPlant(
    RealSpace states,
    RealSpace actions,
    SimpleMatrix a,
    SimpleMatrix b,
    SimpleMatrix noise,
    Scope scope)
    implements Plant, LinearModel {

  /** Refuses matrices that do not fit the variables, and a noise that is no covariance. */
  public LinearPlant {
    int n = states.dimension();
    Location plant = Location.inCode("plant");
    Checks.shape(plant.near("A"), a.toArray2(), n, n);
    Checks.shape(plant.near("B"), b.toArray2(), n, actions.dimension());
    noise = MultivariateNormal.covariance(noise.toArray2(), n, plant.near("noise"));
  }

  /** A plant with no signals. */
  public LinearPlant(
      RealSpace states, RealSpace actions, SimpleMatrix a, SimpleMatrix b, SimpleMatrix noise) {
    this(states, actions, a, b, noise, Scope.of(states, actions, Map.of()));
  }

  @Override
  public LinearPlant withScope(Scope other) {
    return new LinearPlant(states, actions, a, b, noise, other);
  }

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    return new LinearDynamics(this);
  }

  @Override
  public Optional<LinearModel> linearModel() {
    return Optional.of(this);
  }

  @Override
  public Optional<LinearGaussianStep> linearGaussianStep() {
    return Optional.of(
        (t, estimate, actionMean, actionStd, out) -> {
          nextMean(estimate, actionMean, out.mean().data);
          out.a().setTo(a.getDDRM());
          out.q().setTo(noise.getDDRM());
          out.actionEffect().setTo(b.getDDRM());
          CommonOps_DDRM.multCols(out.actionEffect(), actionStd);
        });
  }

  @Override
  public String type() {
    return "linear";
  }
}
