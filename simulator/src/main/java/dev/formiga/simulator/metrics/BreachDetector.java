package dev.formiga.simulator.metrics;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.simulator.context.SimulatedPlant;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.Timeline;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.ForbiddenSet.Trigger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts a run's breaches of the scenario's forbidden sets. It holds scratch space, so each thread
 * needs its own. Columns are laid out as [variable][item], and an item stands for its weight in
 * plants or agents, or for one if there are no weights.
 */
public final class BreachDetector {
  private final SimulatedPlant plant;
  private final Timeline timeline;
  private final boolean shared;

  /** The first step, in the scenario's own time, at which the ideal state applies. */
  private final int firstTick;

  private final List<ForbiddenSet> sets;
  private final int dimension;

  /**
   * Each set's condition over columns, which quickly finds the few items that may be breaches. A
   * set that depends on a plant's own constants has none.
   */
  private final @Nullable ColumnExpression[] conditions;

  private final double[][] columns;
  private final double[] at;
  private final double[][] repeated;

  /** The varied constants of the plants that are being checked. */
  private double[][] constants = OutputMeter.NO_CONSTANTS;

  public BreachDetector(TrialContext context, Measurements measurements) {
    plant = context.plant;
    timeline = context.timeline;
    shared = context.size.shared;
    firstTick = context.scenario.objective().flatMap(Objective::firstTargetStep).orElse(1);
    sets = measurements.forbidden;
    dimension = plant.states.dimension();
    columns = new double[ForbiddenSet.slots(plant.scenario) - 1][0];
    at = new double[columns.length + 1 + plant.varied.size()];
    repeated = new double[dimension][0];
    conditions = new ColumnExpression[sets.size()];
    for (int k = 0; k < conditions.length; k++) {
      var condition = sets.get(k).condition;
      if (condition != null && Collections.disjoint(condition.names(), plant.varied))
        conditions[k] = new ColumnExpression(condition, columns.length);
    }
  }

  /** Whether any set is of this trigger. */
  public boolean checks(Trigger trigger) {
    for (int k = 0; k < sets.size(); k++) {
      if (sets.get(k).trigger == trigger) return true;
    }
    return false;
  }

  /** Checks the states at step t. */
  public void states(
      int t,
      double[][] states,
      double[][] varied,
      double @Nullable [] weights,
      int count,
      RunTotals totals) {
    constants = varied;
    System.arraycopy(states, 0, columns, 0, dimension);
    check(Trigger.STATE, t, weights, count, totals);
  }

  /** Checks the moves that arrived at step t. */
  public void moves(int t, double[][] before, double[][] actions, Points after, RunTotals totals) {
    constants = after.constants;
    System.arraycopy(after.state, 0, columns, 0, dimension);
    System.arraycopy(before, 0, columns, dimension, dimension);
    System.arraycopy(actions, 0, columns, 2 * dimension, actions.length);
    check(Trigger.MOVE, t, null, after.count(), totals);
  }

  /** Checks the actions at step t, each in the state of the agent's plant. */
  public void actions(
      int t,
      Points plants,
      double[][] actions,
      double @Nullable [] weights,
      int count,
      RunTotals totals) {
    if (!checks(Trigger.ACTION)) return;
    double[][] states = plants.state;
    constants = plants.constants;
    for (int v = 0; shared && v < dimension; v++) {
      if (repeated[v].length < count) repeated[v] = new double[count];
      Arrays.fill(repeated[v], states[v][0]);
    }
    System.arraycopy(shared ? repeated : states, 0, columns, 0, dimension);
    System.arraycopy(actions, 0, columns, 2 * dimension, actions.length);
    check(Trigger.ACTION, t, weights, count, totals);
  }

  /** Checks the mean action that a shared plant feels at step t. */
  public void meanAction(int t, Points point, double[][] action, RunTotals totals) {
    if (!checks(Trigger.MEAN_ACTION)) return;
    constants = point.constants;
    System.arraycopy(point.state, 0, columns, 0, dimension);
    System.arraycopy(action, 0, columns, 2 * dimension, action.length);
    check(Trigger.MEAN_ACTION, t, null, 1, totals);
  }

  /**
   * Whether action u may be forbidden in state x. The design model's table says so at once, since a
   * forbidden action has an infinite cost.
   */
  public boolean suspects(StepContext step, int x, int u) {
    return checks(Trigger.ACTION) && Double.isInfinite(step.model().actionCost(x, u, 1));
  }

  /** Checks action u, which some agents took in state x. */
  public void action(StepContext step, int x, int u, int agents, RunTotals totals) {
    if (agents == 0 || !suspects(step, x, u)) return;
    plant.states.point(x, at, 0);
    plant.actions.point(u, at, 2 * dimension);
    checkPoint(Trigger.ACTION, step.t, agents, totals);
  }

  /** Checks a move between two states on the grid, by which some agents arrived at step t. */
  public void move(int t, int x, int u, int next, int agents, RunTotals totals) {
    if (!checks(Trigger.MOVE)) return;
    plant.states.point(next, at, 0);
    plant.states.point(x, at, dimension);
    plant.actions.point(u, at, 2 * dimension);
    checkPoint(Trigger.MOVE, t, agents, totals);
  }

  private void checkPoint(Trigger trigger, int t, int agents, RunTotals totals) {
    setStep(trigger, t);
    for (int k = 0; k < sets.size(); k++) {
      ForbiddenSet set = sets.get(k);
      if (applies(set, trigger) && set.contains(at))
        totals.breaches[k].add(t, agents, set.isDeep(at) ? agents : 0);
    }
  }

  private void check(
      Trigger trigger, int t, double @Nullable [] weights, int count, RunTotals totals) {
    setStep(trigger, t);
    for (int k = 0; k < sets.size(); k++) {
      ForbiddenSet set = sets.get(k);
      if (!applies(set, trigger)) continue;
      ColumnExpression condition = conditions[k];
      double[] values = condition == null ? null : condition.evaluate(columns, at, count);
      long all = 0;
      long deep = 0;
      for (int i = nextSuspect(values, 0, count);
          i < count;
          i = nextSuspect(values, i + 1, count)) {
        load(trigger, i);
        if (!set.contains(at)) continue;
        long weight = weights == null ? 1 : (long) weights[i];
        all += weight;
        if (set.isDeep(at)) deep += weight;
      }
      if (all > 0) totals.breaches[k].add(t, all, deep);
    }
  }

  /**
   * The first item from some on whose condition is not 0. With no condition, any may be a breach.
   */
  private static int nextSuspect(double @Nullable [] values, int from, int count) {
    if (values == null) return from;
    for (int i = from; i < count; i++) {
      if (values[i] != 0) return i;
    }
    return count;
  }

  /** Copies an item into the slots that a set of this trigger reads. */
  private void load(Trigger trigger, int item) {
    int end = trigger == Trigger.STATE ? dimension : columns.length;
    for (int slot = 0; slot < end; slot++) {
      boolean stepBefore = slot >= dimension && slot < 2 * dimension;
      if (trigger == Trigger.MOVE || !stepBefore) at[slot] = columns[slot][item];
    }
    for (int k = 0; k < constants.length; k++)
      at[columns.length + 1 + k] = constants[k][shared ? 0 : item];
  }

  /** Sets the scenario's own t for step t of a run. */
  private void setStep(Trigger trigger, int t) {
    at[columns.length] = trigger.isOnActions() ? timeline.tick(t) : timeline.arrivalTick(t);
  }

  /** Whether a set is of this trigger, and is in force at the step that has been set. */
  private boolean applies(ForbiddenSet set, Trigger trigger) {
    return set.trigger == trigger
        && (trigger.isOnActions() || at[columns.length] >= (set.isCost() ? 1 : firstTick));
  }
}
