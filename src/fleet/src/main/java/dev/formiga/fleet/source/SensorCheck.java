package dev.formiga.fleet.source;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.filter.Input;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;

/**
 * Tests one stretch of repeated readings against the model. It keeps two forecasts: one under the
 * actions that the frames asked for, and one as if every agent had taken its safe action.
 */
final class SensorCheck {
  /** A forecast has moved when it is this many standard deviations past the sensor's resolution. */
  private static final double DEVIATIONS = 4;

  /** The share of the actions' effect that a plant at rest may lack, as when its dose is weak. */
  private static final double MODEL_ERROR = 1.0 / 3;

  /** The share of the scale that a sensor's step is taken to be, until its readings show it. */
  private static final double ASSUMED_RESOLUTION = 1.0 / 8;

  /** A movement below this share of the scale is too small to judge by. */
  private static final double MIN_MOVEMENT = 0.005;

  /** A reading that ends in changes below this share of the scale has converged to its value. */
  private static final double ROUNDING = 1e-9;

  /** Below this probability, it is ruled out that every agent drew the safe action all along. */
  private static final double RULED_OUT = 1e-6;

  private final RepeatedReading reading;
  private final Measurement measurement;
  private final ReadingForecast commanded;
  private final ReadingForecast idle;
  private final double resolution;
  private final double modelError;
  private final boolean converged;
  private final boolean noisy;
  private double idleProbability = 1;
  private boolean mayRest;
  private double shiftWhenFrozen;
  private boolean returned;

  SensorCheck(
      Space states, Measurement measurement, RepeatedReading reading, Belief belief, int t) {
    this.reading = reading;
    this.measurement = measurement;
    commanded = new ReadingForecast(states, measurement, belief, t);
    idle = new ReadingForecast(states, measurement, belief, t);
    Axis axis = measurement.variable() < 0 ? null : states.axis(measurement.variable());
    double size = Math.abs(reading.value());
    double scale = axis != null ? axis.max() - axis.min() : 2 * size;
    boolean mayBeRounded = axis == null && size == Math.rint(size);
    double step = reading.resolution(Math.max(ASSUMED_RESOLUTION * scale, mayBeRounded ? 1 : 0));
    resolution = step + MIN_MOVEMENT * scale;
    modelError = reading.arrivedBy(1, 1.5 * step) ? MODEL_ERROR : 0;
    converged = reading.arrivedBy(3, ROUNDING * scale);
    noisy = reading.isNoisy(step);
  }

  /** Takes a variable from the belief, because another sensor is following it. */
  void correct(int variable, Belief belief) {
    if (!reading.isFrozen()) commanded.draw(variable, belief);
  }

  /**
   * Moves the forecasts on from the model's step t.
   *
   * @param safeProbability the probability that every agent drew the safe action anyway
   */
  void move(Dynamics dynamics, int t, Input action, Input safe, double safeProbability) {
    if (converged) return;
    commanded.move(dynamics, t, action);
    idle.move(dynamics, t, safe);
    idleProbability *= safeProbability;
    if (reading.isFrozen())
      returned |= !hasMoved(commanded, 0) || commanded.shift() * shiftWhenFrozen < 0;
  }

  /** Compares the forecasts with a step at which the reading repeated. */
  void onRepeat() {
    if (reading.isFrozen()) return;
    boolean idleMoved = hasMoved(idle, 0);
    double margin = modelError * Math.abs(commanded.shift() - idle.shift());
    boolean drifted = hasMoved(commanded, margin) && (idleMoved || idleProbability < RULED_OUT);
    boolean jitters = noisy && (measurement.hasError() || commanded.std() > resolution);
    reading.onRepeat(drifted || (jitters && reading.restsUnusually()));
    mayRest = !reading.hasMoved() || !(idleMoved || noisy);
    shiftWhenFrozen = commanded.shift();
  }

  /**
   * Whether to try a frozen sensor again. The plant may be at rest because no agent was listening,
   * and if it is not, the model says that the effect of the last try has passed.
   */
  boolean allowsAnotherTry() {
    return mayRest && returned;
  }

  private boolean hasMoved(ReadingForecast forecast, double margin) {
    return Math.abs(forecast.shift()) > resolution + DEVIATIONS * forecast.std() + margin;
  }
}
