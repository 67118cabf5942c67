/**
 * Runs the closed loop and judges it. Start at {@link dev.formiga.simulator.Trial}, or at {@link
 * dev.formiga.simulator.Sweep} for a series of trials.
 *
 * <p>The packages below this one, lowest first, are {@code result}, {@code context}, {@code
 * metrics}, {@code report}, {@code log}, {@code run}, {@code fleet}, {@code engine} and {@code
 * live}. Each uses only those before it, and none uses this one.
 */
@NullMarked
package dev.formiga.simulator;

import org.jspecify.annotations.NullMarked;
