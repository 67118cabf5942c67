package dev.formiga.control.model;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.yaml.Node;
import dev.formiga.control.yaml.Weights;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Space;
import java.util.Optional;

/** What one agent adds to the fleet's mean, such as its power: a number for each state. */
public final class StateOutput {
  private final double[] values;
  private final Optional<Formula> formula;

  private StateOutput(double[] values, Optional<Formula> formula) {
    this.values = values;
    this.formula = formula;
  }

  /** Reads an expression, a list with a number for each state, or numbers by the states' names. */
  static StateOutput read(Node node, Plant plant) {
    Space states = plant.states();
    if (node.isList()) return new StateOutput(node.numbers(states.size()), Optional.empty());
    double[] values = new double[states.size()];
    if (node.isMap()) {
      node.entries()
          .forEach((name, value) -> values[Weights.member(states, name, value)] = value.number());
      return new StateOutput(values, Optional.empty());
    }
    Formula formula = Formula.read(node);
    if (formula.uses("t") || plant.actions().variables().stream().anyMatch(formula::uses)) {
      throw node.error(
          node.path() + " names t or the action",
          "Use only the state's variables and constants; a state variable can remember the action");
    }
    Expression expression = formula.bind(states.variables(), plant.constants());
    double[] point = new double[states.dimension()];
    for (int x = 0; x < values.length; x++) {
      states.point(x, point, 0);
      values[x] = expression.evaluate(point);
      if (!Double.isFinite(values[x])) {
        throw node.error(
            node.path() + " is " + Numbers.show(values[x]) + " at " + states.name(x),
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
}
