/** Runs the closed loop and judges it. Start at {@link dev.formiga.simulator.Trial}. */
@NullMarked
package dev.formiga.simulator;

import org.jspecify.annotations.NullMarked;
