package dev.formiga.control.model;

import dev.formiga.runtime.space.Axis;

/**
 * How far the design model of one range departs from its equation, where the plant is likely to be.
 *
 * @param axis the range
 * @param discrete whether the true plant also stays on the range's points
 * @param clamped the share of a step's probability that falls outside the range
 * @param step the RMS size of a step
 * @param noise the RMS of the equation's {@code std}
 */
public record GridError(Axis axis, boolean discrete, double clamped, double step, double noise) {
  /** A warning is due when a range cuts off more than this share of a step's probability. */
  private static final double MAX_CLAMPED = 0.1;

  /**
   * Splitting between points blurs by about 0.4 of a cell, which swamps a step this much smaller.
   */
  private static final double MIN_STEP_IN_CELLS = 0.25;

  /** Whether the range cuts off much of a step's probability. */
  public boolean clampsMuch() {
    return clamped > MAX_CLAMPED;
  }

  /** Whether splitting between points blurs the variable by more than a step moves it. */
  public boolean isTooCoarse() {
    return !discrete && step > 0 && step < MIN_STEP_IN_CELLS * axis.spacing();
  }

  /** The number of points that would be one step apart. */
  public double pointsNeeded() {
    return Math.ceil((axis.max() - axis.min()) / step) + 1;
  }
}
