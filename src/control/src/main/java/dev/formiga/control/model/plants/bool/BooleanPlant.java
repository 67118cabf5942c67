package dev.formiga.control.model.plants.bool;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.runtime.space.ProductSpace;
import java.util.List;
import java.util.Map;

/**
 * A Boolean network that updates all genes at once. Each gene picks one of its rules by their
 * probabilities, then flips by chance. Inputs are the actions, whether or not they have rules.
 */
public final class BooleanPlant implements FinitePlant {
  private final ProductSpace states;
  private final ProductSpace actions;
  private final List<List<BooleanKernel.Choice>> choices;
  private final double flip;
  private final Scope scope;

  public BooleanPlant(
      ProductSpace states,
      ProductSpace actions,
      List<List<BooleanKernel.Choice>> choices,
      double flip) {
    this(states, actions, choices, flip, Scope.of(states, actions, Map.of()));
  }

  private BooleanPlant(
      ProductSpace states,
      ProductSpace actions,
      List<List<BooleanKernel.Choice>> choices,
      double flip,
      Scope scope) {
    this.scope = scope;
    this.states = states;
    this.actions = actions;
    this.choices = choices;
    this.flip = flip;
  }

  @Override
  public ProductSpace states() {
    return states;
  }

  @Override
  public ProductSpace actions() {
    return actions;
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public BooleanPlant withScope(Scope other) {
    return new BooleanPlant(states, actions, choices, flip, other);
  }

  @Override
  public BooleanKernel kernel(int t) {
    return new BooleanKernel(choices, actions.dimension(), flip);
  }

  @Override
  public String type() {
    return "boolean";
  }
}
