package dev.formiga.control.model.output;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Space;
import java.util.Optional;
import java.util.Set;

/** What one agent adds to the fleet's mean, such as its power: a number for each state. */
public final class StateOutput {
  private final double[] values;
  private final Optional<Formula> formula;

  private StateOutput(double[] values, Optional<Formula> formula) {
    this.values = values;
    this.formula = formula;
  }

  /** The output that has a number for each state, in order. */
  public static StateOutput of(double[] values, Plant plant, Location at) {
    Checks.count(at, values.length, plant.states().size());
    for (double value : values) Checks.finite(at, value);
    return new StateOutput(values.clone(), Optional.empty());
  }

  /** The output that an expression of the state's variables and the constants gives. */
  public static StateOutput of(Formula formula, Plant plant) {
    Location at = formula.location();
    Space states = plant.states();
    double[] values = new double[states.size()];
    Set<String> names = formula.names(plant.scope());
    if (names.contains("t") || plant.actions().variables().stream().anyMatch(names::contains)) {
      throw at.error(
          at.path() + " names t or the action",
          "Use only the state's variables and constants; a state variable can remember the action");
    }
    Expression expression = formula.bind(states.variables(), plant.scope());
    double[] point = new double[states.dimension()];
    for (int x = 0; x < values.length; x++) {
      states.point(x, point, 0);
      values[x] = expression.evaluate(point);
      if (!Double.isFinite(values[x])) {
        throw at.error(
            at.path() + " is " + Numbers.show(values[x]) + " at " + states.name(x),
            "Make it finite at every state");
      }
    }
    return new StateOutput(values, Optional.of(formula));
  }

  /** The output at each member of the states. The array is shared: do not change it. */
  public double[] values() {
    return values;
  }

  /** Its expression, over the state's variables and the constants, unless it is listed. */
  public Optional<Formula> formula() {
    return formula;
  }

  /** This output for a plant that differs in the values of its constants. */
  public StateOutput withConstantsOf(Plant plant) {
    return formula.map(given -> of(given, plant)).orElse(this);
  }
}
