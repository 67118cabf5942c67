/** The ways to advance a run: agent by agent, or as counts of the agents in each state. */
@NullMarked
package dev.formiga.simulator.engine;

import org.jspecify.annotations.NullMarked;
