package dev.formiga.control.model.output;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.model.Plant;
import java.util.HashSet;
import java.util.List;

/**
 * What one agent contributes to a total of the fleet, such as its power. It knows one plant only:
 * totals are summed by name, over all the plants of a fleet.
 */
public record NamedOutput(String name, Quantity quantity) {
  /** Binds a named expression in the state, the action and t to a plant. */
  public static NamedOutput of(String name, Formula formula, Plant plant) {
    Checks.newName(formula.location(), name, new HashSet<>());
    return new NamedOutput(name, Quantity.of(formula, plant));
  }

  /** Whether it exists at steps 0 to T − 1. Any other output exists at steps 1 to T. */
  public boolean namesAction() {
    return quantity.namesAction();
  }

  /** Whether it depends on t. */
  public boolean changesWithTime() {
    return quantity.changesWithTime();
  }

  /** This output for a plant that differs in the values of its constants. */
  public NamedOutput withConstantsOf(Plant plant) {
    return new NamedOutput(name, quantity.withConstantsOf(plant));
  }

  /** Its value at step t in each state of its finite plant. It must not name the action. */
  public double[] overStates(int t, Plant plant) {
    if (namesAction()) throw new IllegalStateException(name + " names the action");
    return table(t, plant, PairTables.NO_ACTION)[0];
  }

  /** Its value at step t for each action and state of its finite plant, as [u][x]. */
  public double[][] overPairs(int t, Plant plant) {
    return table(t, plant, PairTables.actionsOf(plant));
  }

  private double[][] table(int t, Plant plant, List<double[]> actions) {
    double[][] table = PairTables.of(quantity, t, plant.states(), actions);
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < table[u].length; x++) {
        if (Double.isFinite(table[u][x])) continue;
        throw PairTables.refusal(
            quantity.location(), table[u][x], t, plant, x, actions.get(u), "Make it finite");
      }
    }
    return table;
  }
}
