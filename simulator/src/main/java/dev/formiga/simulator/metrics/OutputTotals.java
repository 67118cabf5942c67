package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.simulator.context.Timeline;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** What the fleet's total of each output does over one run. */
final class OutputTotals {
  /** By condition on the totals: the first step at which it held, or −1. */
  final int[] firstSeen;

  private final FleetOutputs outputs;
  private final Channels channels;
  private final Timeline timeline;
  private final double[] sums;
  private final double[] peaks;

  /** The latest value of each total, then t. */
  private final double[] latest;

  OutputTotals(FleetOutputs outputs, Channels channels, Timeline timeline) {
    this.outputs = outputs;
    this.channels = channels;
    this.timeline = timeline;
    sums = new double[outputs.totals.size()];
    peaks = Vectors.filled(sums.length, Double.NEGATIVE_INFINITY);
    latest = new double[sums.length + 1];
    firstSeen = new int[outputs.conditions.size()];
    Arrays.fill(firstSeen, -1);
  }

  /** Takes in step t, whose statistics hold one value for each total that was measured. */
  void add(int t, StepStats stats) {
    boolean isLast = t == timeline.steps;
    for (int k = 0; k < sums.length; k++) {
      boolean ofActions = outputs.totals.get(k).ofActions();
      if (ofActions && isLast) continue;
      latest[k] = stats.mean(channels.firstTotal + k);
      int move = ofActions ? t : t - 1;
      if (move < timeline.firstCharged()) continue;
      sums[k] += latest[k];
      peaks[k] = Math.max(peaks[k], latest[k]);
    }
    for (int k = 0; k < firstSeen.length; k++) {
      FleetOutputs.Condition condition = outputs.conditions.get(k);
      boolean applies = t == 0 ? condition.atFirstStep() : !isLast || condition.atLastStep();
      if (!applies || firstSeen[k] >= 0) continue;
      latest[sums.length] =
          condition.atFirstStep() && !isLast ? timeline.tick(t) : timeline.arrivalTick(t);
      if (holdsOrIsUnknown(condition)) firstSeen[k] = t;
    }
  }

  /** Each total as a meter shows it before the agents act, by name. */
  Map<String, Double> measured(StepStats stats) {
    Map<String, Double> byName = new HashMap<>();
    for (int k = 0; k < sums.length; k++) {
      int channel = channels.firstTotal + k;
      FleetOutputs.Total total = outputs.totals.get(k);
      byName.put(
          total.name(),
          total.ofActions() ? latest[k] : stats.mean(channel) * stats.weight(channel));
    }
    return byName;
  }

  /** A total that is not a number has not been shown safe, so it counts as a failure. */
  private boolean holdsOrIsUnknown(FleetOutputs.Condition condition) {
    for (int k = 0; k < sums.length; k++) {
      if (Double.isNaN(latest[k])
          && condition.expression().names().contains(outputs.totals.get(k).name())) return true;
    }
    return condition.expression().evaluate(latest) != 0;
  }

  double mean(int total) {
    return sums[total] / (timeline.steps - timeline.firstCharged());
  }

  double peak(int total) {
    return peaks[total];
  }

  double last(int total) {
    return latest[total];
  }
}
