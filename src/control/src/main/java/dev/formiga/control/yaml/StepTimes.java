package dev.formiga.control.yaml;

import dev.formiga.runtime.Schedule;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * When a scenario's steps happen.
 *
 * @param start the time of step 0, in the zone that is the default for the stamps in its tables
 */
record StepTimes(Schedule schedule, @Nullable ZonedDateTime start) {}
