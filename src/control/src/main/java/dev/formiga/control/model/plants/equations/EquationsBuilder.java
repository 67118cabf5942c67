package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.expr.UnknownConstant;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Builds a plant whose equations are Java code. Such a plant is designed for, simulated and
 * filtered exactly as one that is written in expressions, except that its filter always uses
 * particles.
 *
 * <pre>{@code
 * Plant tank = EquationsPlant.builder()
 *     .action(Axis.range("inflow", 0, 1, 11))
 *     .state(Axis.range("level", 0, 10, 101), List.of("level", "inflow"), (in, count, mean, std) -> {
 *       for (int i = 0; i < count; i++) {
 *         mean[i] = 0.9 * in[0][i] + in[1][i];
 *         std[i] = 0.2;
 *       }
 *     })
 *     .build();
 * }</pre>
 */
public final class EquationsBuilder {
  private final Location location = Location.inCode("plant");
  private final List<Axis> states = new ArrayList<>();
  private final List<Axis> actions = new ArrayList<>();
  private final List<NextValue> next = new ArrayList<>();
  private final List<RandomVariable> random = new ArrayList<>();
  private Scope scope = Scope.EMPTY;
  private double period;

  EquationsBuilder() {}

  /**
   * Builds the equations of some variables within another of Formiga's plants. There may be none.
   *
   * @param outer the names that the other plant gives
   * @param inputs the variables of the other plant, which the equations take as their action
   */
  @SuppressWarnings("exports") // Only Formiga's own plants have a scope to give.
  public static EquationsPlant within(
      Scope outer, ProductSpace inputs, Consumer<EquationsBuilder> equations) {
    EquationsBuilder builder = new EquationsBuilder();
    builder.scope = outer;
    equations.accept(builder);
    if (!builder.actions.isEmpty())
      throw builder.location.error("this plant has its own actions", "Add no action variable");
    Limits.requirePlant(
        builder.location.place(), Limits.gridSize(builder.states), 1, "Use fewer points");
    return builder.assemble(inputs);
  }

  /**
   * Adds a state variable, with the function that gives its next value.
   *
   * @param inputs what the function reads: state, action and random variables, constants and "t".
   *     The design evaluates it once for each combination of them, so name only those that it needs
   */
  public EquationsBuilder state(Axis axis, List<String> inputs, NormalFunction function) {
    return state(axis, new FunctionValue(axis.name(), inputs, function, false));
  }

  /** Adds a state variable, with expressions for the mean and the std of its next value. */
  public EquationsBuilder state(Axis axis, String mean, String std) {
    NormalFormula given = NormalFormula.parse(mean, std, location.near("next").near(axis.name()));
    return state(
        axis,
        NextValue.of(new NormalFormula(given.mean().forValueOf(axis.name()), given.std()), scope));
  }

  /**
   * Adds a state variable, with a function that writes its change for each second in place of the
   * mean. All rates are integrated together over the {@link #period}. The std is that at the step's
   * start, and its noise is added once, at the end.
   */
  public EquationsBuilder rate(Axis axis, List<String> inputs, NormalFunction function) {
    return state(axis, new FunctionValue(axis.name(), inputs, function, true));
  }

  /** Adds a state variable, with expressions for its change for each second and for its std. */
  public EquationsBuilder rate(Axis axis, String rate, String std) {
    Location at = location.near("next").near(axis.name());
    NormalFormula given =
        new NormalFormula(Formula.parse(rate, at.near("rate")), Formula.parse(std, at.near("std")));
    return state(axis, NextValue.ofRate(given, scope));
  }

  /** Sets the seconds in a step, over which rates are integrated. */
  public EquationsBuilder period(double seconds) {
    period = Checks.positive(location.near("period"), seconds);
    return this;
  }

  /**
   * Adds a variable that is drawn afresh at each step, once for all the equations that name it.
   *
   * @param weights an expression for each of the axis's values, or none for equal weights
   */
  public EquationsBuilder random(Axis axis, String... weights) {
    Location at = location.near("random").near(axis.name()).near("weights");
    List<Formula> formulas =
        IntStream.range(0, weights.length)
            .mapToObj(k -> Formula.parse(weights[k], at.item(k)))
            .toList();
    return random(
        weights.length == 0
            ? RandomVariable.uniform(axis, at)
            : RandomVariable.of(axis, formulas, at));
  }

  /**
   * Adds a random variable whose weights are computed by a function.
   *
   * @param inputs what the function reads: state variables, action variables, constants and "t"
   */
  public EquationsBuilder random(Axis axis, List<String> inputs, WeightFunction weights) {
    return random(RandomVariable.of(axis, inputs, weights));
  }

  private EquationsBuilder random(RandomVariable variable) {
    scope = scope.withVariable(variable.axis, location);
    random.add(variable);
    return this;
  }

  private EquationsBuilder state(Axis axis, NextValue value) {
    scope = scope.withVariable(axis, location);
    if (IntStream.range(1, axis.size()).anyMatch(i -> axis.value(i) <= axis.value(i - 1)))
      throw location.error(
          "the values of " + axis.name() + " are out of order", "List them from least to greatest");
    states.add(axis);
    next.add(value);
    return this;
  }

  /** Adds an action variable. */
  public EquationsBuilder action(Axis axis) {
    scope = scope.withVariable(axis, location);
    actions.add(axis);
    return this;
  }

  /** Adds a named number, which a simulation may vary or give another true value. */
  public EquationsBuilder constant(String name, double value) {
    scope = scope.withConstant(name, value, location);
    return this;
  }

  /** Adds a constant that a fit looks for between two limits. Everything else takes its guess. */
  public EquationsBuilder constant(String name, double guess, double min, double max) {
    Location at = location.near("constants").near(name);
    scope = scope.withConstant(new UnknownConstant(name, guess, min, max, at));
    return this;
  }

  /**
   * Adds a signal by its value at each step. The equations and the scenario's parts may name it.
   */
  public EquationsBuilder signal(String name, IntToDoubleFunction byStep) {
    Location at = Location.inCode("signals").near(name);
    scope = scope.withSignals(List.of(Signal.computed(name, at, byStep)));
    return this;
  }

  /** Names an expression, which the scenario's ideals, costs, sensors and outputs may use. */
  public EquationsBuilder let(String name, String expression) {
    scope = scope.withExpression(name, Formula.parse(expression, location.near("let").near(name)));
    return this;
  }

  /**
   * Makes the plant.
   *
   * @throws dev.formiga.control.io.InputException if it has no state or is too large, or if an
   *     input has an unknown name
   */
  public EquationsPlant build() {
    requireState();
    if (Limits.gridSize(states) * Limits.gridSize(actions) == 0)
      throw location.error(
          "a range of the plant has no points", "Give it some, or call buildWithoutGrid");
    Limits.requirePlant(
        location.place(),
        Limits.gridSize(states),
        Limits.gridSize(actions),
        "Use fewer points or fewer variables");
    return assemble(new ProductSpace(actions));
  }

  /**
   * Makes a plant for the affine family. Its ranges need no points, and any that they have are
   * dropped.
   */
  public Plant buildWithoutGrid() {
    requireState();
    states.replaceAll(GridlessPlant::withoutPoints);
    actions.replaceAll(GridlessPlant::withoutPoints);
    return assemble(new ProductSpace(actions)).withoutGrid(location);
  }

  private void requireState() {
    if (states.isEmpty()) throw location.error("the plant has no state variables", "Add one");
  }

  private EquationsPlant assemble(ProductSpace inputs) {
    // An expression may use names that were added after it.
    EquationsPlant plant =
        new EquationsPlant(
                new ProductSpace(states), inputs, scope, next, List.copyOf(random), period)
            .withScope(scope);
    scope.requireKnownNames();
    plant.requireComplete();
    return plant;
  }
}
