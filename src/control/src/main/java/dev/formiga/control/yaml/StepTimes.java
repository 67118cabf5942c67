package dev.formiga.control.yaml;

import dev.formiga.runtime.Schedule;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * When a scenario's steps happen.
 *
 * @param start the time of step 0, in the zone that is the default for the stamps in its tables
 * @param replans whether t runs on beyond the horizon, so that a list may be longer
 */
record StepTimes(
    Schedule schedule, @Nullable ZonedDateTime start, RunWindow window, boolean replans) {
  /** The window through which to read a node's series. A stored model has them by its own steps. */
  RunWindow windowOf(Node series) {
    return series.isStored() ? RunWindow.START : window;
  }
}
