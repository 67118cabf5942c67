package dev.formiga.control.internal.series;

/** How a series that is read by time gets the value of a step from its rows. */
public enum Between {
  /** The straight line between the rows on either side. */
  LINEAR,
  /** The last row at or before the step. */
  HOLD,
  /** The mean of the rows from this step up to the next, or the last row if there are none. */
  MEAN
}
