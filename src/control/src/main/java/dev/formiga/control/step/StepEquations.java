package dev.formiga.control.step;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;

/**
 * The expressions of a plant whose step is a function of the state, the action and any random
 * variables, plus normal noise.
 *
 * @param next each state variable's std, and its mean or else its rate
 * @param rates for each state variable, whether its first expression is a change for each second
 * @param period the seconds over which the rates are integrated
 * @param random the variables that are drawn afresh at each step
 */
public record StepEquations(
    Space states,
    Space actions,
    Scope scope,
    List<NormalFormula> next,
    List<Boolean> rates,
    double period,
    List<WeightedValues> random) {
  /**
   * A random variable.
   *
   * @param weights an expression for each of the axis's values
   * @param location where the weights are stated
   */
  public record WeightedValues(Axis axis, List<Formula> weights, Location location) {
    /** Whether a weight depends on a name. */
    public boolean uses(String name, Scope scope) {
      return weights.stream().anyMatch(weight -> weight.uses(name, scope));
    }
  }

  /** Equations whose only chance is independent normal noise. */
  public StepEquations(
      Space states,
      Space actions,
      Scope scope,
      List<NormalFormula> next,
      List<Boolean> rates,
      double period) {
    this(states, actions, scope, next, rates, period, List.of());
  }

  /** The same equations over the same variables, with other axes. */
  public StepEquations over(Space other) {
    return new StepEquations(other, actions, scope, next, rates, period, random);
  }

  /** The same equations with other meanings for their names. */
  public StepEquations withScope(Scope other) {
    return new StepEquations(states, actions, other, next, rates, period, random);
  }

  /** The names of a point's entries: the state, the action, the given names, and then t. */
  public List<String> slots(List<String> inputs) {
    List<String> slots = new ArrayList<>(states.variables());
    slots.addAll(actions.variables());
    slots.addAll(inputs);
    slots.add("t");
    return slots;
  }

  /** The names of the random variables. */
  public List<String> randomNames() {
    return random.stream().map(variable -> variable.axis.name()).toList();
  }

  /** Whether the weights of some random variable depend on a name. */
  public boolean weightsUse(String name) {
    return random.stream().anyMatch(variable -> variable.uses(name, scope));
  }
}
