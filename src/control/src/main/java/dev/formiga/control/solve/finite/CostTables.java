package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.cost.Costs;
import dev.formiga.control.model.output.PairTables;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import java.util.List;
import java.util.Optional;

/**
 * A scenario's {@link Costs} on a finite plant, as arrays that hold +∞ at what is forbidden. A cost
 * need not be defined there. The arrays are shared: do not change them.
 */
public final class CostTables {
  private static final double FORBIDDEN = Double.POSITIVE_INFINITY;

  private final Scenario scenario;
  private final Plant plant;
  private final Costs costs;
  private final PerStep<double[][]> pairs;
  private final PerStep<double[]> forbiddenStates;
  private final PerStep<double[]> lastArrival;

  CostTables(Scenario scenario) {
    this.scenario = scenario;
    plant = scenario.plant();
    costs = scenario.costs();
    pairs =
        new PerStep<>(
            costs.running().map(Cost::changesWithTime).orElse(false)
                || anyChanges(costs.forbiddenActions()),
            t -> pairs(t, PairTables.actionsOf(plant)));
    forbiddenStates =
        new PerStep<>(
            anyChanges(costs.forbiddenStates()),
            t ->
                table(Optional.empty(), "forbid", costs.forbiddenStates(), t, PairTables.NO_ACTION)[
                    0]);
    lastArrival =
        new PerStep<>(
            false,
            t ->
                table(
                    costs.terminal(),
                    "final_cost",
                    costs.forbiddenStates(),
                    t,
                    PairTables.NO_ACTION)[0]);
  }

  private static boolean anyChanges(List<Quantity> conditions) {
    return conditions.stream().anyMatch(Quantity::changesWithTime);
  }

  /** Whether {@link #pairs} can be other than 0. */
  public boolean chargesPairs() {
    return costs.running().isPresent() || !costs.forbiddenActions().isEmpty();
  }

  /** Whether {@link #arrival} can be other than 0. */
  boolean chargesArrivals() {
    return costs.terminal().isPresent() || !costs.forbiddenStates().isEmpty();
  }

  /** Whether {@link #pairs} depends on the step. */
  public boolean pairsChangeWithTime() {
    return pairs.varies();
  }

  /** Whether {@link #arrival} depends on the step. */
  public boolean arrivalsChangeWithTime() {
    return forbiddenStates.varies() || costs.terminal().isPresent();
  }

  /** The cost of each action and state at step t, as [u][x]. */
  public double[][] pairs(int t) {
    return pairs.at(t);
  }

  /** A new table like {@link #pairs(int)}, for the actions at the given points. */
  double[][] pairs(int t, List<double[]> actions) {
    return table(costs.running(), "cost", costs.forbiddenActions(), t, actions);
  }

  /**
   * The cost of arriving at each state on the move from step t. It is +∞ at a forbidden state, and
   * elsewhere the final cost after the last move, or 0 after any other.
   */
  public double[] arrival(int t) {
    Schedule schedule = scenario.schedule();
    if (costs.terminal().isPresent() && t + 1 == schedule.horizon()) return lastArrival.at(t + 1);
    return forbiddenStates.at((schedule.holds() ? schedule.move(t) : t) + 1);
  }

  private double[][] table(
      Optional<? extends Cost> cost,
      String key,
      List<Quantity> conditions,
      int t,
      List<double[]> actions) {
    double[][] table =
        cost.map(given -> PairTables.of(given, t, plant.states(), actions))
            .orElseGet(() -> new double[actions.size()][plant.states().size()]);
    List<double[][]> holds =
        conditions.stream()
            .map(condition -> PairTables.of(condition, t, plant.states(), actions))
            .toList();
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < table[u].length; x++) {
        Location undefined = Double.isFinite(table[u][x]) ? null : scenario.location().near(key);
        double shown = table[u][x];
        boolean forbidden = false;
        for (int k = 0; k < holds.size(); k++) {
          double value = holds.get(k)[u][x];
          if (Double.isNaN(value)) {
            undefined = conditions.get(k).location();
            shown = value;
          } else {
            forbidden |= value != 0;
          }
        }
        if (forbidden || (undefined != null && isNeverOccupied(t, x, actions))) {
          table[u][x] = FORBIDDEN;
        } else if (undefined != null) {
          throw PairTables.refusal(
              undefined,
              shown,
              t,
              plant,
              x,
              actions.get(u),
              "Make it finite, or rule that out with forbid");
        }
      }
    }
    return table;
  }

  /** Whether a table of pairs may leave out a state, because the state itself is forbidden. */
  private boolean isNeverOccupied(int t, int state, List<double[]> actions) {
    return actions.get(0).length > 0 && forbiddenStates.at(t)[state] == FORBIDDEN;
  }
}
