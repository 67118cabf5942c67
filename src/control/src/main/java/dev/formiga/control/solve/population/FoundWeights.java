package dev.formiga.control.solve.population;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a search has found over one span, for a fleet in which some classes have features.
 *
 * @param thetas each such class's weights, as [stage][weight]
 * @param responded the prices to which the other classes respond
 * @param aboveBound by how much the cost exceeds the bound
 * @param stiffness that with which the search ended
 * @param steps the steps that it took
 * @param isSettled whether it ended by itself, before its bound on those
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record FoundWeights(
    Map<ClassModel, double[][]> thetas,
    double[][][] responded,
    double aboveBound,
    double stiffness,
    int steps,
    boolean isSettled) {

  /** A guess for a lead-in of so many stages: this one, and then the cycle that it leads into. */
  FoundWeights continuedBy(FoundWeights cycle, int stages) {
    Map<ClassModel, double[][]> longer = new HashMap<>();
    thetas.forEach(
        (model, first) -> {
          double[][] then = cycle.thetas.getOrDefault(model, first);
          longer.put(
              model,
              IntStream.range(0, stages)
                  .mapToObj(
                      s -> s < first.length ? first[s] : then[(s - first.length) % then.length])
                  .toArray(double[][]::new));
        });
    // Other starts might lead towards another cycle, so a longer lead-in is not judged by its cost.
    boolean isLonger = thetas.values().stream().anyMatch(first -> first.length < stages);
    return new FoundWeights(
        longer,
        responded,
        isLonger ? Double.POSITIVE_INFINITY : aboveBound,
        stiffness,
        steps,
        isSettled);
  }
}
