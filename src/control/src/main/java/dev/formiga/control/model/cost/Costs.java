package dev.formiga.control.model.cost;

import dev.formiga.control.internal.input.Lists;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.output.Quantity;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a scenario charges beside the divergence. None of it is normalised, or scaled by the effort.
 *
 * @param running the cost of each state and action, at steps 0 to T − 1
 * @param terminal the cost of the state at step T
 * @param forbidden the conditions that must never hold, each of which is an infinite cost
 */
public record Costs(Optional<Cost> running, Optional<Quantity> terminal, List<Quantity> forbidden) {
  /** No cost at all. */
  public static final Costs NONE = new Costs(Optional.empty(), Optional.empty(), List.of());

  /** Whether nothing is charged or forbidden. */
  public boolean isEmpty() {
    return running.isEmpty() && terminal.isEmpty() && forbidden.isEmpty();
  }

  /** Whether both costs are expressions of at most second degree in a plant's variables. */
  public boolean areQuadratic(Plant plant) {
    Affine degree = new Affine(plant.variables().size());
    return Stream.<Cost>concat(running.stream(), terminal.stream())
        .allMatch(
            cost ->
                cost instanceof Quantity written
                    && degree.isQuadratic(written.formula().bind(plant.slots(), plant.scope())));
  }

  /** The conditions on the state alone, which apply at steps 1 to T. */
  public List<Quantity> forbiddenStates() {
    return forbidden.stream().filter(condition -> !condition.namesAction()).toList();
  }

  /** The conditions that name the action, which apply at steps 0 to T − 1. */
  public List<Quantity> forbiddenActions() {
    return forbidden.stream().filter(Quantity::namesAction).toList();
  }

  /** These costs with another running cost. */
  public Costs withRunning(Cost cost) {
    return new Costs(Optional.of(cost), terminal, forbidden);
  }

  /** These costs with another terminal cost, which must not name the action. */
  public Costs withTerminal(Quantity cost) {
    if (cost.namesAction()) {
      throw cost.location()
          .error(
              "final_cost names the action, and none is taken at the last step",
              "Use only the state; a state variable can remember the action");
    }
    return new Costs(running, Optional.of(cost), forbidden);
  }

  /** These costs with one more forbidden condition. */
  public Costs withForbidden(Quantity condition) {
    return new Costs(running, terminal, Lists.plus(forbidden, condition));
  }

  /** These costs for a plant that differs in the values of its constants. */
  public Costs withConstantsOf(Plant plant) {
    return map(quantity -> quantity.withConstantsOf(plant));
  }

  /** These costs for points that carry their own values of these constants, in this order. */
  public Costs withVaried(List<String> constants) {
    return map(quantity -> quantity.withVaried(constants));
  }

  /** Changes each expression. A cost that is written in Java names no constant, and is kept. */
  private Costs map(UnaryOperator<Quantity> change) {
    return new Costs(
        running.map(cost -> cost instanceof Quantity stated ? change.apply(stated) : cost),
        terminal.map(change),
        forbidden.stream().map(change).toList());
  }
}
