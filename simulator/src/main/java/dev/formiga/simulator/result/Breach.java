package dev.formiga.simulator.result;

/**
 * How often a trial did what one of the scenario's ideals forbids.
 *
 * @param name the key that forbids it, such as {@code ideal.state.forbid}
 * @param condition what is forbidden, as the user wrote it
 * @param count the breaches over all runs, with one for each plant or agent at each step
 * @param runs the runs that had any
 * @param step the earliest step at which any run had one
 * @param deepCount the breaches with no allowed grid point within a spacing in every variable. Any
 *     of these fails the trial
 */
public record Breach(
    String name, String condition, long count, int runs, int step, long deepCount) {}
