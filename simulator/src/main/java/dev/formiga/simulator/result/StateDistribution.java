package dev.formiga.simulator.result;

import dev.formiga.runtime.space.Space;
import org.jspecify.annotations.Nullable;

/**
 * Distributions of the state at a few steps, each as [snapshot][state]. One that is null is
 * unknown.
 *
 * @param space a map's cells, or at most 33 names, or a product with one axis of at most 128 points
 * @param steps each snapshot's step, rising to the last; at most 25, and fewer on a large map
 * @param observed over all plants of all runs
 * @param predicted by the design model, with no faults
 * @param target the ideal
 */
@SuppressWarnings("ArrayRecordComponent")
public record StateDistribution(
    Space space,
    int[] steps,
    double[][] observed,
    double @Nullable [][] predicted,
    double @Nullable [][] target) {}
