package dev.formiga.simulator.result;

import dev.formiga.runtime.space.Space;

/**
 * Every step of some agents of one class, in the first run. The agents of a shared plant all have
 * that plant's state.
 *
 * @param agentClass the class's name, which is empty unless the fleet is mixed
 * @param agents each followed agent's number within its class
 * @param steps by step: the state's variables and then the action's, for one agent after another.
 *     The last step has no action, so those entries are NaN
 */
@SuppressWarnings("ArrayRecordComponent")
public record AgentPaths(
    String agentClass, Space states, Space actions, int[] agents, double[][] steps) {}
