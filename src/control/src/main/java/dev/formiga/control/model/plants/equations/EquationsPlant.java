package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.numerics.Combinations;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Discretization;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.GridError;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.start.OffGridStart;
import dev.formiga.control.step.StepEquations;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A plant whose variables each take a normal step, given one draw of its random variables. The
 * design model clamps that normal to the grid and splits it linearly between neighbouring points.
 *
 * @param scope what the names in expressions mean
 * @param next the distribution of each state variable's next value, in the variables' order
 * @param random the variables that are drawn at each step
 * @param period the seconds over which rates are integrated, or 0 if none was given
 */
public record EquationsPlant(
    ProductSpace states,
    ProductSpace actions,
    Scope scope,
    List<NextValue> next,
    List<RandomVariable> random,
    double period)
    implements FinitePlant, Discretization {
  /** Starts a plant whose equations are Java code. */
  public static EquationsBuilder builder() {
    return new EquationsBuilder();
  }

  /**
   * These equations as a plant for the affine family. Their ranges must have no points.
   *
   * @param at where the plant is stated, for a refusal of equations that have no derivatives
   */
  public Plant withoutGrid(Location at) {
    return GridlessPlant.of(this, at);
  }

  @Override
  public Map<String, Double> constants() {
    return scope.constants();
  }

  @Override
  public boolean changesWithTime() {
    return next.stream().anyMatch(normal -> normal.uses("t")) || namesUsedByWeights().contains("t");
  }

  @Override
  public Kernel kernel(int t) {
    return kernels().apply(t);
  }

  @Override
  public IntFunction<Kernel> kernels() {
    return new KernelSeries(
        this, IntStream.range(0, actions.size()).mapToObj(actions::point).toList());
  }

  @Override
  public Kernel kernel(int t, List<double[]> actionPoints) {
    return new KernelSeries(this, actionPoints).apply(t);
  }

  @Override
  public double kernelBytes(double actionCount, int steps, boolean exact) {
    return KernelSize.bytes(this, actionCount, steps, exact);
  }

  @Override
  public void row(int t, int state, double[] action, Row row) {
    KernelSeries.row(this, t, state, action, row);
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
  @SuppressWarnings("exports") // Only Formiga's own methods differentiate a step.
  public Optional<StepEquations> stepEquations() {
    List<NormalFormula> formulas = next.stream().flatMap(each -> each.formula().stream()).toList();
    List<StepEquations.WeightedValues> drawn =
        random.stream().flatMap(each -> each.expressions().stream()).toList();
    if (formulas.size() < next.size() || drawn.size() < random.size()) return Optional.empty();
    List<Boolean> rates = next.stream().map(NextValue::isRate).toList();
    return Optional.of(new StepEquations(states, actions, scope, formulas, rates, period, drawn));
  }

  @Override
  public boolean dependsOn(int variable, String name) {
    return namesUsedBy(variable).contains(name)
        || randomUsedBy(variable).anyMatch(each -> each.names(scope).contains(name));
  }

  @Override
  public OptionalDouble ratePeriod() {
    return next.stream().anyMatch(NextValue::isRate)
        ? OptionalDouble.of(period)
        : OptionalDouble.empty();
  }

  @Override
  public boolean addsNoise(int variable) {
    return randomUsedBy(variable).findAny().isPresent() || !next.get(variable).isCertain(this);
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
        states,
        actions,
        other,
        next.stream().map(value -> value.withScope(other)).toList(),
        random,
        period);
  }

  /**
   * Refuses equations and weights that use unknown names, a rate with no period, and random
   * variables that no equation uses or that have too many outcomes.
   */
  public void requireComplete() {
    ErrorCollector problems = new ErrorCollector();
    for (RandomVariable variable : random) {
      Limits.require(
          variable.location.place(),
          random.stream().mapToDouble(each -> each.axis.size()).reduce(1, (a, b) -> a * b),
          Limits.OUTCOMES,
          "combinations of the random variables' values",
          "Use fewer values or fewer random variables");
      problems.check(() -> variable.weights(new SlotBlock(slots(), 0, 0), scope));
    }
    for (NextValue value : next) problems.check(() -> value.evaluator(slotsWithRandom(), scope, 0));
    problems.throwIfAny();
    for (NextValue value : next) {
      if (value.isRate() && period == 0)
        throw value
            .location()
            .error(
                value.location().path() + " is a change for each second, but there is no period",
                "Give the length of a step, as in period: 100 ms");
    }
    for (RandomVariable variable : random) {
      String name = variable.axis.name();
      if (next.stream().noneMatch(value -> value.uses(name)))
        throw variable.location.error(
            "no equation in plant.next uses the random variable " + Names.quote(name),
            "Use it there, or remove it");
    }
  }

  /** The combinations of the random variables' values. With no such variable there is one. */
  ProductSpace outcomes() {
    return new ProductSpace(random.stream().map(variable -> variable.axis).toList());
  }

  /** What an equation may name: the {@link #slots}, with the random variables before t. */
  List<String> slotsWithRandom() {
    List<String> slots = slots();
    slots.addAll(slots.size() - 1, random.stream().map(variable -> variable.axis.name()).toList());
    return slots;
  }

  /**
   * The combinations of the named variables' points. The slots must begin with the state, the
   * action and the random variables.
   */
  Combinations combinations(List<String> slots, Set<String> named) {
    return new Combinations(slots, named)
        .over(states, 0)
        .over(actions, states.dimension())
        .over(outcomes(), states.dimension() + actions.dimension());
  }

  /**
   * The variables that must be integrated together to move these. They are those of them that have
   * rates, and every variable with a rate that those rates name, directly or through others.
   */
  int[] coupledRates(int... variables) {
    List<Integer> found = new ArrayList<>();
    for (int v : variables) {
      if (next.get(v).isRate()) found.add(v);
    }
    for (int k = 0; k < found.size(); k++) {
      for (int v = 0; v < next.size(); v++) {
        boolean named =
            next.get(v).isRate() && next.get(found.get(k)).meanUses(states.variables().get(v));
        if (named && !found.contains(v)) found.add(v);
      }
    }
    return found.stream().mapToInt(v -> v).sorted().toArray();
  }

  /** The slots and constants on which the mean and std of a variable's next value depend. */
  Set<String> namesUsedBy(int variable) {
    List<String> known = slotsWithRandom();
    known.addAll(constants().keySet());
    Set<String> names = new HashSet<>();
    known.stream().filter(next.get(variable)::uses).forEach(names::add);
    for (int v : coupledRates(variable)) {
      names.add(states.variables().get(v));
      known.stream().filter(next.get(v)::meanUses).forEach(names::add);
    }
    return names;
  }

  /** The names on which the weights of the random variables depend. */
  Set<String> namesUsedByWeights() {
    Set<String> names = new HashSet<>();
    for (RandomVariable variable : random) names.addAll(variable.names(scope));
    return names;
  }

  private Stream<RandomVariable> randomUsedBy(int variable) {
    return random.stream().filter(each -> namesUsedBy(variable).contains(each.axis.name()));
  }
}
