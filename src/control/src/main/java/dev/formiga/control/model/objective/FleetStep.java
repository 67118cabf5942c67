package dev.formiga.control.model.objective;

/**
 * A simulated fleet at one step, as an objective measures it. The arrays are shared: do not change
 * or keep them.
 *
 * @param meanOutput the mean of {@link Objective#output}, or NaN if there is none
 * @param reference the mean output that is wanted, which may have arrived live, or NaN
 * @param target the probability of each state under {@code ideal.state}, or empty
 * @param occupied how many entries of {@code states} and {@code counts} are in use
 * @param states the indices of the states that hold plants
 * @param counts the number of plants in each of those states
 * @param plants the number of plants in the fleet
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record FleetStep(
    int t,
    double meanOutput,
    double reference,
    double[] target,
    int occupied,
    int[] states,
    double[] counts,
    int plants) {}
