package dev.formiga.control.model.plants.bool;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.runtime.space.ProductSpace;
import java.util.List;

/**
 * A Boolean network that updates all genes at once. Each gene picks one of its rules by their
 * probabilities, then flips by chance. Inputs are the actions, whether or not they have rules.
 */
public final class BooleanPlant implements FinitePlant {
  private final ProductSpace states;
  private final ProductSpace actions;
  private final List<List<BooleanKernel.Choice>> choices;
  private final double flip;

  public BooleanPlant(
      ProductSpace states,
      ProductSpace actions,
      List<List<BooleanKernel.Choice>> choices,
      double flip) {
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
  public BooleanKernel kernel(int t) {
    return new BooleanKernel(choices, actions.dimension(), flip);
  }

  @Override
  public String type() {
    return "boolean";
  }
}
