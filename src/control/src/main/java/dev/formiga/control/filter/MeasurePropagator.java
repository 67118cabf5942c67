package dev.formiga.control.filter;

import dev.formiga.control.model.Discretization;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries a measure over a finite or gridded plant's states through one step: μ' = μ Q. */
final class MeasurePropagator {
  private final FinitePlant plant;
  private final double[] none;
  private @Nullable Kernel kernel;
  private double[] builtFor = {};
  private int builtAt;

  MeasurePropagator(FinitePlant plant) {
    this.plant = plant;
    this.none = new double[plant.states().size()];
  }

  /**
   * Pushes a measure through the step from t. A discretized plant moves under the action's mean.
   */
  void push(int t, Input action, double[] measure, double[] next) {
    Discretization grid = plant.discretization().orElse(null);
    if (kernel == null
        || (builtAt != t && plant.changesWithTime())
        || (grid != null && !Arrays.equals(builtFor, action.mean))) {
      kernel = grid == null ? plant.kernel(t) : grid.kernel(t, List.of(action.mean));
      builtFor = action.mean;
      builtAt = t;
    }
    if (grid != null) {
      kernel.pushForward(new double[][] {measure}, next);
      return;
    }
    double[][] mass = new double[kernel.actions()][];
    Arrays.fill(mass, none);
    if (action.probabilities == null) mass[indexOf(action)] = measure;
    for (int u = 0; action.probabilities != null && u < mass.length; u++) {
      double probability = action.probabilities[u];
      if (probability > 0) mass[u] = Arrays.stream(measure).map(p -> p * probability).toArray();
    }
    kernel.pushForward(mass, next);
  }

  private int indexOf(Input action) {
    int u = action.isKnown() ? plant.actions().locate(action.mean) : -1;
    if (u < 0)
      throw new IllegalArgumentException("this plant takes one of its own actions, not a mean");
    return u;
  }
}
