package dev.formiga.control.yaml;

import dev.formiga.control.internal.series.HorizonSeries;
import dev.formiga.control.internal.series.StepSeries;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.Schedule;

/**
 * The part of a run that a scenario with {@code replan} is read for. Its steps count from 0, and
 * its t, lists and columns are the run's.
 *
 * @param first the step of the run that is its step 0
 * @param cycle the number of steps after which t and the series start again, or 0 if they never do.
 *     A column that is read by its dates goes on all the same
 */
record RunWindow(long first, int cycle) {
  /** The steps from the start of a run, read as they are written. */
  static final RunWindow START = new RunWindow(0, 0);

  /** The window of one plan. */
  static RunWindow ofPlan(long first, Schedule schedule) {
    return first == 0 || schedule.isEndless()
        ? START
        : new RunWindow(first, schedule.repeats() ? schedule.horizon() : 0);
  }

  /** A plant whose formulas have the run's t. */
  Plant apply(Plant plant) {
    return equals(START) ? plant : plant.withScope(plant.scope().startingAt(first, cycle));
  }

  /** A signal's series by the window's steps. */
  StepSeries ofSignal(StepSeries series) {
    boolean cycles = cycle > 0 && !series.followsClock();
    return apply(cycles ? HorizonSeries.of(series, new Schedule(cycle, true, 0)) : series, 0);
  }

  /** A series by the window's steps, given the step at which each of its cycles begins. */
  StepSeries apply(StepSeries series, int firstStep) {
    if (equals(START)) return series;
    if (cycle == 0 || series.followsClock()) return step -> series.at(step + first);
    return step -> series.at(firstStep + Math.floorMod(step - firstStep + first, cycle));
  }

  /** The first step at which a term counts, given the node that says so for the run. */
  int from(Node node) {
    int step = node.integer(0, Integer.MAX_VALUE);
    return (int) Math.max(0, step - first);
  }
}
