/**
 * Runs the closed loop and judges it. Start at {@link dev.formiga.simulator.Trial}. The parts share
 * one package so that none of them need be public.
 *
 * <ul>
 *   <li>What runs share: {@code World}, and for one step {@code Stage} and {@code Tariff}.
 *   <li>A {@code Run}, which {@code Engine} picks: {@code PointRun} moves each plant, with a {@code
 *       Crowd} as its fleet; {@code CountRun} and {@code AliasRun} move flows between states.
 *   <li>What is kept: {@code Tally} by step, {@code Score} by run, {@code Album} for pictures.
 *   <li>What is concluded: {@code Recording} joins {@code Figures}, {@code Judge}, {@code
 *       Forecast}, {@code Charts}, {@code Pictures} and {@code Remarks}.
 * </ul>
 */
@NullMarked
package dev.formiga.simulator;

import org.jspecify.annotations.NullMarked;
