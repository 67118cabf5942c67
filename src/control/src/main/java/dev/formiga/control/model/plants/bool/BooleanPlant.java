package dev.formiga.control.model.plants.bool;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.ProductSpace;
import java.util.List;
import java.util.Map;

/**
 * A Boolean network that updates all genes at once. Each gene picks one of its rules by their
 * probabilities, then flips by chance. Inputs are the actions, whether or not they have rules.
 *
 * @param choices the rules of each gene
 * @param flip the probability that a gene flips in a step
 */
public record BooleanPlant(
    ProductSpace states, ProductSpace actions, List<List<Choice>> choices, double flip, Scope scope)
    implements FinitePlant {
  /** One of the rules of a gene, with the probability that a step uses it. */
  public record Choice(BooleanRule.Bits rule, double probability) {}

  /** A network with no signals. */
  public BooleanPlant(
      ProductSpace states, ProductSpace actions, List<List<Choice>> choices, double flip) {
    this(states, actions, choices, flip, Scope.of(states, actions, Map.of()));
  }

  @Override
  public BooleanPlant withScope(Scope other) {
    return new BooleanPlant(states, actions, choices, flip, other);
  }

  @Override
  public Kernel kernel(int t) {
    return new BooleanKernel(choices, actions.dimension(), flip);
  }

  @Override
  public String type() {
    return "boolean";
  }
}
