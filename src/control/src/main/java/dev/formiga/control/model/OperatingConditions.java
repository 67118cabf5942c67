package dev.formiga.control.model;

import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.Axis;
import java.util.Map;
import java.util.function.Predicate;

/**
 * How a scenario runs its plant. A plant of equations needs this to tell which of its variables
 * stay on the points of their grid.
 *
 * @param actionStaysOnGrid whether an action variable only takes the values of its axis, which a
 *     swarm's mean and a Gaussian law do not
 * @param varied the constants that differ from plant to plant, in the order of {@link
 *     dev.formiga.control.dynamics.Points#constants}, each with how it differs
 * @param sharingAgents the number of agents whose mean action one plant feels
 */
public record OperatingConditions(
    Schedule schedule,
    Predicate<Axis> actionStaysOnGrid,
    Map<String, Variation> varied,
    long sharingAgents) {}
