package dev.formiga.simulator.result;

/**
 * A number that sums up a trial.
 *
 * @param name its name in JSON and in {@code simulation.require}, such as {@code tracking_rms}
 * @param meaning a phrase for people, with its unit
 * @param value its mean over the runs; a cost is +∞ if a path did what the ideals forbid
 * @param stderr the value's standard error, or NaN if one run cannot give it
 * @param predicted what the design model predicts, or NaN
 * @param predictsInfiniteFleet whether the prediction is that of an infinite fleet. A finite one
 *     scatters about its plan, so its figure differs however many runs are made
 */
public record Figure(
    String name,
    String meaning,
    double value,
    double stderr,
    double predicted,
    boolean predictsInfiniteFleet) {}
