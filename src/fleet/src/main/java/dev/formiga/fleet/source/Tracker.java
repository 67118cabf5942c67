package dev.formiga.fleet.source;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.Input;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps a filter in step with a run, through missing readings and skipped steps, and decides
 * whether its belief is fit to act on.
 */
final class Tracker {
  /** After more skipped steps than this, nobody knows what the agents did. */
  static final int MAX_SKIPPED_STEPS = 3;

  /** While a sensor is silent, each std may grow to this many times what it was. */
  private static final double WIDENING = 3;

  /**
   * How far past its range, as a share of it, a disturbance's estimate counts as the range's end.
   */
  private static final double DISTURBANCE_MARGIN = 0.25;

  private final Space states;
  private final boolean discrete;
  private final Supplier<Filter> filters;
  private final Schedule schedule;
  private final boolean raw;
  private LatestReadings latest;
  private final double[] nothing;
  private final double[] maxStd;

  /** For each state variable, the sensor that reads it directly, or −1. */
  private final int[] readBy;

  /** For each state variable, whether no sensor reads it directly, and nothing else moves it. */
  private final boolean[] disturbance;

  private @Nullable Filter filter;

  /** The belief about the next step that the run's last controller left, until it is taken up. */
  private @Nullable Filter inherited;

  private long step;
  private long oldestReading;

  Tracker(Scenario scenario, Supplier<Filter> filters, Schedule schedule, boolean raw) {
    Sensors sensors = Filters.sensors(scenario);
    this.states = scenario.plant().states();
    // On a map, the mean of several cells may be a wall, and the mean of two headings a third.
    this.discrete = scenario.plant().hasExactKernel() || scenario.plant().mapMoves().isPresent();
    this.filters = filters;
    this.schedule = schedule;
    this.raw = raw;
    latest = new LatestReadings(sensors);
    nothing = new double[latest.size()];
    maxStd = new double[states.dimension()];
    readBy = new int[maxStd.length];
    Arrays.fill(nothing, Double.NaN);
    Arrays.fill(readBy, -1);
    for (int i = latest.size() - 1; i >= 0; i--) {
      if (sensors.measured(i) >= 0) readBy[sensors.measured(i)] = i;
    }
    disturbance = new boolean[readBy.length];
    for (int v = 0; v < readBy.length; v++)
      disturbance[v] = readBy[v] < 0 && movesByItself(scenario, v);
    if (raw && Arrays.stream(readBy).allMatch(sensor -> sensor < 0)) {
      throw scenario.unsupported(
          "sensor",
          "trusting raw readings where no sensor reads a variable directly",
          "Filter them");
    }
  }

  private static boolean movesByItself(Scenario scenario, int variable) {
    Plant plant = scenario.plant();
    if (plant.discretization().isEmpty()) return false;
    List<String> others = plant.variables();
    others.remove(variable);
    return others.stream().noneMatch(name -> plant.dependsOn(variable, name));
  }

  boolean read(Reading reading) {
    return latest.put(reading);
  }

  /** Takes over another's belief, and moves it by the action of its last step. */
  void continueFrom(Tracker previous, Input action) {
    Filter belief = previous.filter;
    if (belief == null || !previous.states.variables().equals(states.variables())) return;
    try {
      belief.next(belief.step(), action, previous.nothing);
    } catch (InputException undefined) {
      warnOfRestart(undefined);
      return;
    }
    inherited = belief;
    if (!latest.readsLike(previous.latest)) return;
    latest = previous.latest;
    oldestReading = previous.oldestReading;
    System.arraycopy(previous.maxStd, 0, maxStd, 0, maxStd.length);
  }

  /** Drops the belief, since the plant has moved for an unknown time. */
  void interrupt() {
    filter = null;
  }

  private static void warnOfRestart(InputException cause) {
    LoggerFactory.getLogger(Tracker.class).warn("The filter starts again. {}", cause.getMessage());
  }

  /**
   * Moves the belief to a step, by what the agents did since the last, and returns it if it is fit
   * to act on.
   */
  @Nullable Filter advance(long to, Input action, long staleBefore) {
    if (to <= step || to - step > MAX_SKIPPED_STEPS + 1) filter = null;
    if (inherited != null) {
      filter = filters.get();
      filter.startFrom(inherited);
      inherited = null;
      step = to - 1;
    }
    boolean first = filter == null;
    if (first && !latest.hasNewValue(staleBefore)) return null;
    Filter current = filter != null ? filter : filters.get();
    if (first && to > 0) current.startAnywhere();
    try {
      while (!first && ++step < to) current.next(timeAt(step), action, nothing);
      step = to;
      double[] reading = latest.take(staleBefore);
      Filter.ReadingOutcome outcome = current.next(timeAt(to), action, raw ? nothing : reading);
      if (!outcome.isRejection()) latest.accept();
      filter =
          outcome != Filter.ReadingOutcome.LOST && latest.isAnyFresh(staleBefore) ? current : null;
    } catch (InputException undefined) {
      warnOfRestart(undefined);
      filter = null;
    }
    return filter != null && isPreciseEnough(current, first, staleBefore) ? current : null;
  }

  /**
   * The model's t at a step of the run. A law that holds may have steps beyond the model's last.
   */
  private int timeAt(long runStep) {
    return schedule.move(Math.max(0, runStep - schedule.first()));
  }

  /** A silent sensor does no harm while the belief is about as narrow as at its last reading. */
  private boolean isPreciseEnough(Filter belief, boolean first, long staleBefore) {
    if (first || latest.oldest() != oldestReading) {
      oldestReading = latest.oldest();
      Arrays.setAll(maxStd, v -> WIDENING * belief.std(v));
    }
    return oldestReading >= staleBefore
        || IntStream.range(0, maxStd.length).allMatch(v -> belief.std(v) <= maxStd[v]);
  }

  /** Writes the point estimate of the state. */
  void estimate(Filter belief, double[] state) {
    if (discrete) states.point(new GridBelief(belief, states).likeliest(), state, 0);
    for (int v = 0; v < state.length; v++) {
      if (!discrete) state[v] = belief.mean(v);
      if (raw && readBy[v] >= 0) state[v] = states.wrap(v, latest.newest(readBy[v]));
      if (disturbance[v]) state[v] = withinRange(v, state[v]);
    }
  }

  /**
   * The safe action cannot bring a disturbance back into its range, so a little way outside, the
   * law at the range's end goes on regulating the other variables.
   */
  private double withinRange(int variable, double estimate) {
    Axis axis = states.axis(variable);
    if (axis == null || axis.isPeriodic()) return estimate;
    double end = Math.max(axis.min(), Math.min(axis.max(), estimate));
    return Math.abs(estimate - end) <= DISTURBANCE_MARGIN * (axis.max() - axis.min())
        ? end
        : estimate;
  }

  /**
   * The belief for display, in which the states of a finite plant are as {@link #estimate} gave
   * them.
   */
  @Nullable Belief display(double[] state) {
    if (filter == null) return null;
    List<Belief.VariableEstimate> estimates = new ArrayList<>();
    for (int v = 0; v < readBy.length; v++) {
      estimates.add(
          new Belief.VariableEstimate(
              states.variables().get(v),
              discrete || raw ? state[v] : filter.mean(v),
              filter.std(v),
              Double.NaN));
    }
    return new Belief(estimates);
  }
}
