package dev.formiga.control.model;

import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.Map;

/**
 * A factor of a distribution over actions that is listed for some states.
 *
 * @param logs for each listed state, the logarithm of each action's weight
 */
record StateWeights(Space states, Map<Integer, double[]> logs) {
  /** The log weight of an action, where the slots hold the state from a position on. */
  double logWeight(int action, double[] slots, int first) {
    double[] row =
        logs.get(states.nearest(Arrays.copyOfRange(slots, first, first + states.dimension())));
    return row == null ? 0 : row[action];
  }
}
