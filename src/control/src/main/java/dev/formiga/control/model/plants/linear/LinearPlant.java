package dev.formiga.control.model.plants.linear;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.expr.MatrixFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.LinearStep;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.space.RealSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * x' = A x + B u + e, with e ~ Normal(0, noise). The matrices may name t and signals. The variables
 * are x1, x2, ... and u1, u2, ... unless the scenario names them. A plant that is only filtered has
 * a B with no columns.
 */
public final class LinearPlant implements Plant, LinearModel {
  private static final Location IN_CODE = Location.inCode("plant");

  private final RealSpace states;
  private final RealSpace actions;
  private final MatrixFormula a;
  private final MatrixFormula b;
  private final MatrixFormula noise;
  private final Scope scope;
  private final Location location;
  private final PerStep<LinearStep> steps;

  /**
   * Refuses matrices that do not fit the variables, and a noise that is no covariance. Matrices
   * that change with time are checked at each step that is asked for.
   *
   * @param scope what the names in the scenario's expressions mean
   */
  @SuppressWarnings("exports") // Only Formiga's own reader has formulas and a scope.
  public LinearPlant(
      RealSpace states,
      RealSpace actions,
      MatrixFormula a,
      MatrixFormula b,
      MatrixFormula noise,
      Scope scope,
      Location location) {
    int n = states.dimension();
    this.states = states;
    this.actions = actions;
    this.a = a.requireShape(location.near("A"), n, n);
    this.b = b.requireShape(location.near("B"), n, actions.dimension());
    this.noise = noise.requireShape(location.near("noise"), n, n);
    this.scope = scope;
    this.location = location;
    steps =
        MatrixFormula.byStep(
            List.of(a, b, noise),
            scope,
            rows ->
                new LinearStep(
                    new SimpleMatrix(rows.get(0)),
                    actions.dimension() == 0
                        ? new SimpleMatrix(n, 0)
                        : new SimpleMatrix(rows.get(1)),
                    MultivariateNormal.covariance(rows.get(2), n, location.near("noise"))));
  }

  /** A plant whose matrices are numbers. */
  public LinearPlant(
      RealSpace states, RealSpace actions, SimpleMatrix a, SimpleMatrix b, SimpleMatrix noise) {
    this(
        states,
        actions,
        MatrixFormula.of(a.toArray2()),
        MatrixFormula.of(b.toArray2()),
        MatrixFormula.of(noise.toArray2()),
        Scope.of(states, actions, Map.of()),
        IN_CODE);
  }

  /**
   * A plant whose matrices have expressions as their entries.
   *
   * @param signals what the expressions may name besides t, each with its value at every step
   */
  public LinearPlant(
      RealSpace states,
      RealSpace actions,
      String[][] a,
      String[][] b,
      String[][] noise,
      Map<String, IntToDoubleFunction> signals) {
    this(
        states,
        actions,
        MatrixFormula.parse(a, IN_CODE.near("A")),
        MatrixFormula.parse(b, IN_CODE.near("B")),
        MatrixFormula.parse(noise, IN_CODE.near("noise")),
        Scope.of(states, actions, Map.of()).withSignals(computed(signals)),
        IN_CODE);
  }

  private static List<Signal> computed(Map<String, IntToDoubleFunction> functions) {
    List<Signal> signals = new ArrayList<>();
    new TreeMap<>(functions)
        .forEach(
            (name, byStep) ->
                signals.add(Signal.computed(name, Location.inCode("signals").near(name), byStep)));
    return signals;
  }

  @Override
  public RealSpace states() {
    return states;
  }

  @Override
  public RealSpace actions() {
    return actions;
  }

  @Override
  public LinearStep at(int t) {
    return steps.at(t);
  }

  @Override
  public boolean changesWithTime() {
    return steps.varies();
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules read a scope.
  public Scope scope() {
    return scope;
  }

  @Override
  @SuppressWarnings("exports") // Only Formiga's own modules change a scope.
  public LinearPlant withScope(Scope other) {
    return new LinearPlant(states, actions, a, b, noise, other, location);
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
          LinearStep step = at(t);
          step.nextMean(estimate, actionMean, out.mean().data);
          out.a().setTo(step.a().getDDRM());
          out.q().setTo(step.noise().getDDRM());
          out.actionEffect().setTo(step.b().getDDRM());
          CommonOps_DDRM.multCols(out.actionEffect(), actionStd);
        });
  }

  @Override
  public String type() {
    return "linear";
  }
}
