package dev.formiga.control.step;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;

/**
 * The expressions of a plant whose step is a function of the state and the action, plus normal
 * noise.
 *
 * @param next each state variable's std, and its mean or else its rate
 * @param rates for each state variable, whether its first expression is a change for each second
 * @param period the seconds over which the rates are integrated
 */
public record StepEquations(
    Space states,
    Space actions,
    Scope scope,
    List<NormalFormula> next,
    List<Boolean> rates,
    double period) {
  /** The same equations over the same variables, with other axes. */
  public StepEquations over(Space other) {
    return new StepEquations(other, actions, scope, next, rates, period);
  }

  /** The same equations with other meanings for their names. */
  public StepEquations withScope(Scope other) {
    return new StepEquations(states, actions, other, next, rates, period);
  }

  /** The names of a point's entries: the state, the action, the given names, and then t. */
  public List<String> slots(List<String> inputs) {
    List<String> slots = new ArrayList<>(states.variables());
    slots.addAll(actions.variables());
    slots.addAll(inputs);
    slots.add("t");
    return slots;
  }
}
