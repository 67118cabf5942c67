package dev.formiga.simulator.metrics;

import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.context.Timeline;
import dev.formiga.simulator.context.TrialContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the named outputs of one kind of plant, and adds them to a step's statistics under
 * their names. Columns are laid out as [variable][item], and an item stands for its weight in
 * agents, or for one if there are no weights. Threads may share it.
 */
public final class OutputMeter {
  /** The columns to pass for items that carry no constants of their own. */
  public static final double[][] NO_CONSTANTS = new double[0][];

  private final List<Metered> ofStates = new ArrayList<>();
  private final List<Metered> ofActions = new ArrayList<>();
  private final Timeline timeline;

  /** The number of agents on each plant. */
  private final int agentsPerPlant;

  /** Gives the output of each of some items, as {@link Quantity#evaluate} does. */
  private interface Values {
    double[] evaluate(
        int t, double[][] states, double[][] actions, double[][] constants, int count);
  }

  /**
   * An output whose sum over agents, times a factor, goes into the fleet's channel and the class's.
   */
  private record Metered(int channel, int part, Values quantity, double factor) {
    void add(StepStats stats, double sum, double weight) {
      stats.add(channel, factor * sum, weight);
      if (part != channel) stats.add(part, factor * sum, weight);
    }
  }

  /** The meter for items that carry their own values of the {@code varied} constants. */
  OutputMeter(TrialContext context, Channels channels, List<String> varied) {
    timeline = context.timeline;
    agentsPerPlant = context.size.shared ? context.size.agents : 1;
    for (NamedOutput output : context.scenario.outputs()) {
      List<Metered> kind =
          context.fleet.output(output.name()).orElseThrow().namesAction() ? ofActions : ofStates;
      kind.add(
          new Metered(
              channels.ofTotal(output.name()),
              channels.ofPart(output.name()),
              output.quantity().withVaried(varied)::evaluate,
              1));
    }
    for (int k = 0; k < context.objective.terms.size(); k++) {
      BoundTerm term = context.objective.terms.get(k);
      if (term.output().isEmpty()) continue;
      TermOutput stated = term.term().output().orElseThrow();
      Values values =
          stated
              .quantity(context.scenario.plant(), context.scenario.outputs())
              .<Values>map(quantity -> quantity.withVaried(varied)::evaluate)
              .orElseGet(() -> listed(stated.listed(), context.plant.states));
      BoundOutput output = term.output().get();
      (output.namesAction() ? ofActions : ofStates)
          .add(
              new Metered(
                  channels.ofTerm(k),
                  channels.ofTerm(k),
                  values,
                  output.scale() / context.size.fleetPlants));
    }
  }

  /** The output that has a number for each member of a space. A point takes its nearest one's. */
  private static Values listed(double[] numbers, Space space) {
    return (t, states, actions, constants, count) -> {
      double[] values = new double[count];
      double[] point = new double[states.length];
      for (int i = 0; i < count; i++) {
        for (int v = 0; v < point.length; v++) point[v] = states[v][i];
        int index = space.nearest(point);
        values[i] = index < 0 ? Double.NaN : numbers[index];
      }
      return values;
    };
  }

  /** Whether some output depends on the action that an agent takes. */
  public boolean readsActions() {
    return !ofActions.isEmpty();
  }

  /** Adds the outputs that name no action, for plants at step t of a run. */
  public void addStates(
      StepStats stats,
      int t,
      double[][] states,
      double[][] constants,
      double @Nullable [] weights,
      int count) {
    for (Metered output : ofStates) {
      double[] values =
          output.quantity.evaluate(timeline.arrivalTick(t), states, states, constants, count);
      output.add(stats, sum(values, weights, count), agentsPerPlant);
    }
  }

  /** Adds the outputs that name the action, for agents at step t of a run. */
  public void addActions(
      StepStats stats,
      int t,
      double[][] states,
      double[][] constants,
      double[][] actions,
      double @Nullable [] weights,
      int count) {
    if (ofActions.isEmpty()) return;
    double[][] ownStates = agentsPerPlant > 1 ? repeatFirst(states, count) : states;
    double[][] ownConstants = agentsPerPlant > 1 ? repeatFirst(constants, count) : constants;
    for (Metered output : ofActions) {
      double[] values =
          output.quantity.evaluate(timeline.tick(t), ownStates, actions, ownConstants, count);
      output.add(stats, sum(values, weights, count), 1);
    }
  }

  /**
   * Adds the outputs that name the action, for agents that all took one action.
   *
   * @param weights how many took it in each of the states
   */
  void addAction(
      StepStats stats, int t, double[][] states, double[] action, double[] weights, int count) {
    double[][] actions = new double[action.length][count];
    for (int v = 0; v < action.length; v++) Arrays.fill(actions[v], action[v]);
    for (Metered output : ofActions) {
      double[] values =
          output.quantity.evaluate(timeline.tick(t), states, actions, NO_CONSTANTS, count);
      output.add(stats, sum(values, weights, count), 1);
    }
  }

  /** Gives each of so many agents the values of the one plant that they share. */
  private static double[][] repeatFirst(double[][] columns, int count) {
    double[][] repeated = new double[columns.length][count];
    for (int v = 0; v < columns.length; v++) Arrays.fill(repeated[v], columns[v][0]);
    return repeated;
  }

  /** An item with no weight is left out, so its value need not be defined. */
  private static double sum(double[] values, double @Nullable [] weights, int count) {
    double sum = 0;
    if (weights == null) {
      for (int i = 0; i < count; i++) sum += values[i];
    } else {
      for (int i = 0; i < count; i++) sum += weights[i] > 0 ? weights[i] * values[i] : 0;
    }
    return sum;
  }
}
