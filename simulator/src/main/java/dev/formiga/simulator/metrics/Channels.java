package dev.formiga.simulator.metrics;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the quantities that are recorded at each step: first the state's, then the action's, then
 * the fleet's. A space has one channel for each variable or, if it is a short list of names, for
 * each name. The cosine and the sine of each periodic variable come last.
 */
public final class Channels {
  private static final int MAX_NAMES = 12;

  public final int states;
  final int actions;

  /** The channel of the objective's first term. The others follow it, and each holds a sum. */
  public final int firstTerm;

  public final int feedback;

  /** The channel of the first named output. The others follow it, and each holds a sum. */
  final int firstTotal;

  /** The channel of this class's own part of the first named output, in a mixed fleet. */
  private final int firstPart;

  public final int idle;
  private final List<String> totals;
  private final boolean namedStates;
  private final boolean namedActions;

  /** By channel of the state or the action: how it is recorded if it is periodic, or null. */
  private final @Nullable CircleChannel[] circles;

  private final int count;

  Channels(Space stateSpace, Space actionSpace, int terms, List<String> totals, boolean isMixed) {
    this.totals = totals;
    namedStates = stateSpace instanceof NamedSpace;
    namedActions = actionSpace instanceof NamedSpace;
    states = count(stateSpace);
    actions = count(actionSpace);
    firstTerm = states + actions;
    feedback = firstTerm + terms;
    firstTotal = feedback + 1;
    firstPart = isMixed ? firstTotal + totals.size() : firstTotal;
    idle = firstPart + totals.size();
    circles = new CircleChannel[firstTerm];
    int next = idle + 1;
    for (int channel = 0; channel < firstTerm; channel++) {
      Axis circle =
          channel < states ? stateSpace.circle(channel) : actionSpace.circle(channel - states);
      if (circle == null) continue;
      circles[channel] = new CircleChannel(circle, channel, next);
      next += 2;
    }
    count = next;
  }

  /** The names of the outputs, in the order of their channels. */
  List<String> totals() {
    return totals;
  }

  /** The channel of the fleet's total of a named output. */
  int ofTotal(String name) {
    return firstTotal + totals.indexOf(name);
  }

  /**
   * The channel of this class's part of that total. It is the same one unless the fleet is mixed.
   */
  int ofPart(String name) {
    return firstPart + totals.indexOf(name);
  }

  /**
   * Moves what another class has measured of the terms and the totals into the fleet's statistics.
   */
  void gather(StepStats fleet, Channels others, StepStats other) {
    for (int channel = firstTerm; channel < firstPart; channel++) {
      if (channel != feedback)
        fleet.takeFrom(channel, other, channel - firstTerm + others.firstTerm);
    }
  }

  /** The channel of a term: its output in its own units, or else the value of its first figure. */
  int ofTerm(int term) {
    return firstTerm + term;
  }

  private static int count(Space space) {
    if (!(space instanceof NamedSpace)) return space.dimension();
    return space.size() <= MAX_NAMES ? space.size() : 0;
  }

  public StepStats newStats() {
    return new StepStats(count);
  }

  /** Adds plants' states, each variable measured from its {@code centre}. */
  public void addStates(
      StepStats stats,
      double[][] columns,
      double @Nullable [] weights,
      int count,
      double[] centre) {
    if (namedStates) {
      addShares(stats, 0, states, columns[0], weights, count);
    } else {
      for (int v = 0; v < states; v++) add(stats, v, columns[v], weights, count, centre[v]);
    }
  }

  /** Adds agents' actions. */
  public void addActions(
      StepStats stats, double[][] columns, double @Nullable [] weights, int count) {
    if (namedActions) {
      addShares(stats, states, actions, columns[0], weights, count);
    } else {
      for (int v = 0; v < actions; v++) add(stats, states + v, columns[v], weights, count, 0);
    }
  }

  private void add(
      StepStats stats,
      int channel,
      double[] values,
      double @Nullable [] weights,
      int count,
      double centre) {
    CircleChannel circle = circles[channel];
    if (circle == null) stats.addAll(channel, values, weights, count, centre);
    else circle.add(stats, values, weights, count, centre);
  }

  /** How a channel of the state or the action is recorded if it is periodic, or null. */
  @Nullable CircleChannel circle(int channel) {
    return circles[channel];
  }

  /** The mean of a channel of the state or the action, which was measured from a centre. */
  public double mean(StepStats stats, int channel, double centre) {
    CircleChannel circle = circles[channel];
    return circle == null ? stats.mean(channel) + centre : circle.mean(stats);
  }

  private static void addShares(
      StepStats stats,
      int first,
      int names,
      double[] indices,
      double @Nullable [] weights,
      int count) {
    if (names == 0) return;
    double[] named = new double[names];
    double total = 0;
    for (int i = 0; i < count; i++) {
      double weight = weights == null ? 1 : weights[i];
      named[(int) indices[i]] += weight;
      total += weight;
    }
    for (int name = 0; name < names; name++) stats.add(first + name, named[name] / total, total);
  }

  /**
   * Replaces a run's values in each channel by their mean, or by their sum in a total's, so that
   * merged statistics show the spread between runs. The state's variables keep the spread between
   * plants.
   */
  void collapse(StepStats stats) {
    for (int channel = namedStates ? 0 : states; channel <= idle; channel++) {
      if (channel >= firstTerm && channel < idle && channel != feedback)
        stats.collapseToSum(channel);
      else stats.collapse(channel);
    }
  }
}
