package dev.formiga.control.scenario;

import java.time.OffsetDateTime;
import java.util.Optional;

/**
 * When the plans of a scenario with {@code replan} begin.
 *
 * @param every the steps from one plan to the next
 * @param period seconds a step, or 0 if the scenario does not say
 * @param start the time of step 0, if the scenario says
 */
public record ReplanTiming(int every, double period, Optional<OffsetDateTime> start) {}
