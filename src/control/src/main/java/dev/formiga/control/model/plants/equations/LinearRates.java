package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.internal.ode.LinearFlow;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** Rates that are affine, and so have a {@link LinearFlow}. An instance serves one thread. */
final class LinearRates {
  private final Affine affine;
  private final List<Expression> rates;
  private final double period;

  /** The slot of each rate's variable. */
  private final int[] ownSlots;

  private final DMatrixRMaj slopes;
  private final DMatrixRMaj jacobian;
  private @Nullable DMatrixRMaj integral;

  private LinearRates(List<Expression> rates, int[] ownSlots, int affineSlots, double period) {
    this.rates = rates;
    this.ownSlots = ownSlots;
    this.period = period;
    affine = new Affine(affineSlots);
    slopes = new DMatrixRMaj(rates.size(), affineSlots);
    jacobian = new DMatrixRMaj(rates.size(), rates.size());
  }

  /** The rates of some variables, if they are affine in the first {@code affineSlots} slots. */
  static Optional<LinearRates> of(
      EquationsPlant plant, int[] variables, List<String> slots, int affineSlots) {
    List<Expression> rates = new ArrayList<>();
    int[] ownSlots = new int[variables.length];
    for (int v : variables) {
      Axis axis = plant.states().axes().get(v);
      Expression rate =
          plant.next().get(v).formula().map(f -> f.mean().bind(slots, plant.scope())).orElse(null);
      // The value of a periodic variable jumps at the end of its range.
      boolean jumps =
          axis.isPeriodic()
              && Arrays.stream(variables).anyMatch(w -> plant.next().get(w).meanUses(axis.name()));
      if (rate == null || jumps || !new Affine(affineSlots).isAffine(rate)) return Optional.empty();
      ownSlots[rates.size()] = slots.indexOf(axis.name());
      rates.add(rate);
    }
    return Optional.of(new LinearRates(rates, ownSlots, affineSlots, plant.period()));
  }

  /** Φ when the slots after the affine ones have the given values. Do not change it. */
  DMatrixRMaj integral(double[] slots) {
    for (int k = 0; k < rates.size(); k++) {
      affine.slopes(rates.get(k), slots, slopes.data, k * slopes.numCols);
      for (int j = 0; j < ownSlots.length; j++) {
        if (slopes.get(k, ownSlots[j]) != jacobian.get(k, j)) integral = null;
        jacobian.set(k, j, slopes.get(k, ownSlots[j]));
      }
    }
    if (integral == null) integral = LinearFlow.integral(jacobian, period);
    return integral;
  }
}
