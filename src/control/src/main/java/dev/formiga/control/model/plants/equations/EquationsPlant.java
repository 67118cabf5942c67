package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.model.Discretization;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.GridError;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.start.OffGridStart;
import dev.formiga.runtime.space.ProductSpace;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A plant whose variables each take a normal step. The design model clamps that normal to the grid
 * and splits it linearly between neighbouring points.
 *
 * @param scope what the names in expressions mean
 * @param next the distribution of each state variable's next value, in the variables' order
 */
public record EquationsPlant(
    ProductSpace states, ProductSpace actions, Scope scope, List<NextValue> next)
    implements FinitePlant, Discretization {
  /** Starts a plant whose equations are Java code. */
  public static EquationsBuilder builder() {
    return new EquationsBuilder();
  }

  @Override
  public Map<String, Double> constants() {
    return scope.constants();
  }

  @Override
  public boolean changesWithTime() {
    return next.stream().anyMatch(normal -> normal.uses("t"));
  }

  @Override
  public Kernel kernel(int t) {
    return kernel(t, IntStream.range(0, actions.size()).mapToObj(actions::point).toList());
  }

  @Override
  public Kernel kernel(int t, List<double[]> actionPoints) {
    Factor[] factors = new Factor[next.size()];
    for (int i = 0; i < factors.length; i++) factors[i] = new Factor(this, i, t, actionPoints);
    return new FactoredKernel(states.size(), actionPoints.size(), factors);
  }

  @Override
  public double kernelBytes(double actionCount, int steps, boolean exact) {
    return KernelSize.bytes(this, actionCount, steps, exact);
  }

  @Override
  public void row(int t, int state, double[] action, Row row) {
    List<String> slots = slots();
    double[] at = new double[slots.size()];
    states.point(state, at, 0);
    System.arraycopy(action, 0, at, states.dimension(), action.length);
    at[at.length - 1] = t;
    Bands[] bands = new Bands[next.size()];
    for (int d = 0; d < bands.length; d++) {
      NextValue value = next.get(d);
      double[] mean = new double[1];
      double[] std = new double[1];
      value.evaluator(slots, scope).evaluate(new double[][] {at}, 1, mean, std);
      value.check(mean[0], std[0], slots, at);
      bands[d] = new Bands(value.place(), states.axes().get(d), mean, std);
    }
    FactoredKernel.expand(bands, new int[bands.length], row);
  }

  @Override
  public Optional<Discretization> discretization() {
    return Optional.of(this);
  }

  @Override
  public List<GridError> gridErrors(
      double[] stateWeights, double[][] logActionWeights, OperatingConditions conditions) {
    boolean[] discrete = discreteVariables(conditions);
    return IntStream.range(0, discrete.length)
        .filter(v -> states.axes().get(v).isRange())
        .mapToObj(v -> GridErrors.measure(this, v, discrete[v], stateWeights, logActionWeights))
        .toList();
  }

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    return new EquationsDynamics(
        this, List.copyOf(conditions.varied().keySet()), discreteVariables(conditions));
  }

  @Override
  public InitialStateSampler start(
      Ideals ideals, Supplier<double[]> probabilities, OperatingConditions conditions) {
    return new OffGridStart(
        this, ((Ideals.Finite) ideals).initial(), probabilities, discreteVariables(conditions));
  }

  @Override
  public Optional<MultivariateNormal> normalStart(Ideals ideals, OperatingConditions conditions) {
    Map<Integer, double[]> normals =
        OffGridStart.plainNormals(
            this, ((Ideals.Finite) ideals).initial(), discreteVariables(conditions));
    if (normals.size() < states.dimension()) return Optional.empty();
    MultivariateNormal start = MultivariateNormal.origin(normals.size());
    normals.forEach(
        (v, normal) -> {
          start.mean().set(v, normal[0]);
          start.covariance().set(v, v, normal[1] * normal[1]);
        });
    return Optional.of(start);
  }

  @Override
  public boolean[] discreteVariables(OperatingConditions conditions) {
    return new DiscreteVariables(this, conditions).find();
  }

  @Override
  public Optional<LinearGaussianStep> linearGaussianStep() {
    return AffineStep.of(this);
  }

  @Override
  public boolean dependsOn(int variable, String name) {
    return next.get(variable).uses(name);
  }

  @Override
  public boolean addsNoise(int variable) {
    return !next.get(variable).isCertain(this);
  }

  @Override
  public boolean keepsMean(int variable) {
    return next.get(variable).meanEquals(this, variable);
  }

  /** A constant that is defined by a changed one changes with it. */
  @Override
  public EquationsPlant withConstants(Map<String, Double> values) {
    return withScope(scope.withConstants(values));
  }

  @Override
  public EquationsPlant withScope(Scope other) {
    return new EquationsPlant(
        states, actions, other, next.stream().map(value -> value.withScope(other)).toList());
  }
}
