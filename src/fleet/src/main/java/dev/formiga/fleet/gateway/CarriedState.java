package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.numerics.Vectors;

/**
 * One device's state: its latest readings, and the variables that are carried from its actions. A
 * step begins with each decision of the law, and whenever the action in force changes. Otherwise
 * steps pass by the clock, so that a counter runs no faster than the model says while the fleet is
 * safe.
 */
final class CarriedState {
  /** The share of a period by which a step may seem short, since frames do not come exactly. */
  private static final double JITTER = 0.2;

  /** The most missed steps that are computed in one call. */
  private static final int MAX_STEPS = 10_000;

  /** The state as the step that is under way began. */
  private final double[] state;

  private long step;

  /** When the step under way began. That is in the future if the last step was ended early. */
  private long stepBegan;

  /** Whether the step under way counts however short it turns out. */
  private boolean decided;

  private boolean followsLaw;

  /** Starts from a state, which it keeps, in a step that began at a time in nanoseconds. */
  CarriedState(double[] state, long step, long stepBegan, boolean decided) {
    this.state = state;
    this.step = step;
    this.stepBegan = stepBegan;
    this.decided = decided;
  }

  /** Starts from a draw of the model's {@code initial}, or from nothing if none is carried. */
  static CarriedState initial(WiredController wired, long now) {
    double[] state = Vectors.unknown(wired.controller.states().dimension());
    if (wired.model != null && wired.carried.length > 0) state = wired.model.drawStart();
    return new CarriedState(state, 0, now, false);
  }

  /** The state itself, in which the caller puts the variables that are read. */
  double[] values() {
    return state;
  }

  long step() {
    return step;
  }

  /** The nanoseconds since the step that is under way began. */
  long age(long now) {
    return now - stepBegan;
  }

  boolean isDecided() {
    return decided;
  }

  /** Whether the step under way has only just begun. */
  boolean isYoung(long now, long period) {
    return decided && (double) age(now) < JITTER * (double) period;
  }

  /** Whether the law has begun a step at this very moment. */
  boolean hasJustBegun(long now) {
    return decided && stepBegan == now;
  }

  /** Begins a step for an action that came into force between the law's decisions. */
  void beginExtraStep(long now) {
    followsLaw = false;
    stepBegan = now;
    decided = true;
  }

  /**
   * Notes that the agent has decided on a step. A safe action may come at any moment, so it begins
   * none, and the law begins none until a step that it cut short has had its time.
   */
  void onDecision(long decidedStep, boolean safe, long now, long period) {
    step = decidedStep;
    followsLaw = !safe && (followsLaw || (double) age(now) >= -JITTER * (double) period);
    if (!followsLaw) return;
    stepBegan = now;
    decided = true;
  }

  /**
   * Ends the steps that have passed, and in any case one that counts however short it is.
   *
   * @param action the action in force. While any of it is unknown, the state stays as it is
   */
  void advance(WiredController wired, double[] action, long now, long period) {
    long passed = period == 0 ? 0 : (long) ((double) age(now) / (double) period + JITTER);
    long steps = Math.max(decided ? 1 : 0, passed);
    decided = false;
    stepBegan += steps * period;
    boolean known = true;
    for (double value : action) known &= !Double.isNaN(value);
    if (known && wired.model != null && wired.carried.length > 0) {
      for (long t = step; t < step + Math.min(steps, MAX_STEPS); t++)
        wired.model.move(t, state, action, wired.carried);
    }
    step += steps;
  }
}
