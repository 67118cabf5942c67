package dev.formiga.control.solve.moments;

import dev.formiga.runtime.Schedule;

/**
 * The steps over which a fleet is planned. A run with no end is planned over a lead-in, one cycle,
 * and a tail as long as the lead-in. If those two are long enough, the cycle in the middle is the
 * best of the long run, and the law repeats it. A step that is held is a cycle of one step.
 *
 * @param leadIn the steps before the cycle, apart from a horizon that is held
 * @param freeSteps the first steps, at which limits and densities do not count. One law for all
 *     steps need not keep them on its way to the long run
 */
record Stretch(Schedule schedule, int leadIn, int freeSteps) {
  private static final int FEWEST_FREE_STEPS = 8;
  private static final int SHORTEST_LEAD_IN = 32;

  /** The stretch to try first. */
  static Stretch first(Schedule schedule) {
    int cycle = schedule.loopSteps();
    return new Stretch(
        schedule,
        cycle == 0 ? 0 : 2 * cycle * ((SHORTEST_LEAD_IN - 1) / (2 * cycle) + 1),
        schedule.isEndless() ? FEWEST_FREE_STEPS : 0);
  }

  Stretch doubled() {
    return new Stretch(schedule, 2 * leadIn, freeSteps);
  }

  /** A stretch that gives the fleet four times as long to come within its limits. */
  Stretch withMoreFreeSteps() {
    return new Stretch(schedule, Math.max(leadIn, 16 * freeSteps), 4 * freeSteps);
  }

  /** The number of steps that repeat, which is 0 if the run ends. */
  int cycle() {
    return schedule.loopSteps();
  }

  private int horizonBefore() {
    return schedule.repeats() ? 0 : schedule.horizon();
  }

  /** The first step of the cycle, or else the end of the run. */
  int cycleStart() {
    return horizonBefore() + leadIn;
  }

  /** The number of steps up to the end of the cycle. */
  int lawSteps() {
    return cycleStart() + cycle();
  }

  /** The first step that the controller stores. With an infinite horizon it has no lead-in. */
  int firstStoredStep() {
    return schedule.isEndless() ? cycleStart() : 0;
  }

  /** The number of steps that the controller stores. */
  int storedSteps() {
    return lawSteps() - firstStoredStep();
  }

  /** The number of steps that are planned. */
  int steps() {
    return lawSteps() + leadIn;
  }

  /** The planned step whose law applies at a step of a run. */
  int lawStep(int t) {
    return t < lawSteps() ? t : cycleStart() + (t - cycleStart()) % cycle();
  }

  /**
   * The planned step whose weights a law with features takes at a step. Weights that change at
   * every step may beat those of any cycle, so from the middle of the lead-in to the middle of the
   * tail all cycles share theirs.
   */
  int weightStep(int t) {
    boolean shares = t >= firstSharedBin() && t < lawSteps() + leadIn / 2;
    return shares ? cycleStart() + Math.floorMod(t - cycleStart(), cycle()) : t;
  }

  /** The scenario's t for the move from a step. */
  int move(int t) {
    return schedule.move(t);
  }

  /** Whether the move from a step ends a horizon. */
  boolean paysFinalCost(int t) {
    return schedule.repeats() ? move(t) == schedule.horizon() - 1 : t == schedule.horizon() - 1;
  }

  /** Whether limits and densities count at a step. */
  boolean hasLimits(int t) {
    return t >= freeSteps;
  }

  /**
   * The number of bins. Each step has a bin of its own for its margins and corrections, but from
   * the middle of the lead-in on all cycles share theirs, so that the plan can repeat.
   */
  int bins() {
    return firstSharedBin() + cycle();
  }

  int firstSharedBin() {
    return horizonBefore() + leadIn / 2;
  }

  int bin(int t) {
    return t < bins() ? t : firstSharedBin() + (t - firstSharedBin()) % cycle();
  }
}
