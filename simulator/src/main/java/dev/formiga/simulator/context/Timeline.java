package dev.formiga.simulator.context;

import dev.formiga.runtime.Schedule;

/** The steps of a run, and which of them count toward its cost. */
public final class Timeline {
  /** The number of moves in a run, whose states are numbered from 0 to this. */
  public final int steps;

  /** Whether the trial reports a cost at all. */
  public final boolean hasCost;

  private final Schedule schedule;

  Timeline(Schedule schedule, int steps, boolean hasCost) {
    this.schedule = schedule;
    this.steps = steps;
    this.hasCost = hasCost;
  }

  /** Whether the move from step t adds to the cost. */
  public boolean countsTowardCost(int t) {
    return hasCost && t >= firstCharged() && t < endCharged();
  }

  /** Whether the move from step t is charged, and ends at the horizon. */
  public boolean paysFinalCost(int t) {
    return countsTowardCost(t) && !schedule.isEndless() && t + 1 == schedule.horizon();
  }

  /** The first step that is charged. With no horizon, the fleet has half of the run to settle. */
  public int firstCharged() {
    return schedule.isEndless() ? steps / 2 : 0;
  }

  /** The step after the last that is charged. If a schedule repeats, only its first cycle is. */
  public int endCharged() {
    return schedule.isEndless() ? steps : Math.min(steps, schedule.horizon());
  }

  /** What the summed cost is divided by, so that with no horizon it is a cost per step. */
  public int costDivisor() {
    return schedule.isEndless() ? endCharged() - firstCharged() : 1;
  }

  /** The scenario's own t for the state at step t of a run, which is T at the end of each cycle. */
  public int arrivalTick(int t) {
    return t == 0 ? 0 : tick(t - 1) + 1;
  }

  /** The scenario's own t at step t of a run. It starts again with each cycle. */
  public int tick(int t) {
    return schedule.isEndless() ? t : schedule.move(t);
  }

  /** The objective's number for the move from step t of a run. With no horizon it is always 0. */
  public int move(int t) {
    return schedule.move(t);
  }
}
