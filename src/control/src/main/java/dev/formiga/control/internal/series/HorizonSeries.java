package dev.formiga.control.internal.series;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Schedule;
import java.util.Arrays;

/**
 * A series whose values over a horizon of T steps are computed once. Steps 1 to T−1 must be
 * covered. Only some expressions read step 0 or step T, so those are refused when they are read.
 */
public final class HorizonSeries implements StepSeries {
  private final StepSeries source;

  /** The values at steps 0 to T, with NaN for an end that is not covered. */
  private final double[] values;

  private HorizonSeries(StepSeries source, Schedule schedule) {
    this.source = source;
    int horizon = schedule.horizon();
    values = new double[horizon + 1];
    Arrays.setAll(values, step -> step % horizon == 0 ? ifCovered(step) : source.at(step));
    // The last step of a cycle is also the first of the next.
    if (schedule.repeats() && Double.isNaN(values[horizon])) values[horizon] = values[0];
    if (schedule.repeats() && Double.isNaN(values[0])) values[0] = values[horizon];
  }

  /**
   * Computes a series over a schedule's horizon, if it has one.
   *
   * @throws InputException if the series does not cover the horizon
   */
  public static StepSeries of(StepSeries source, Schedule schedule) {
    return schedule.isEndless() ? source : new HorizonSeries(source, schedule);
  }

  private double ifCovered(int step) {
    try {
      return source.at(step);
    } catch (InputException uncovered) {
      return Double.NaN;
    }
  }

  @Override
  public double at(long step) {
    boolean known = step >= 0 && step < values.length && !Double.isNaN(values[(int) step]);
    return known ? values[(int) step] : source.at(step);
  }

  @Override
  public StepSeries startingAt(double time) {
    StepSeries moved = source.startingAt(time);
    return moved.equals(source) ? this : moved;
  }
}
