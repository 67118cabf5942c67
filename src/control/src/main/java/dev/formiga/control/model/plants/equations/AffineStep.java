package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;

/**
 * The step of equations whose means and rates are affine in the state, and whose stds do not depend
 * on it.
 */
final class AffineStep implements LinearGaussianStep {
  private final Affine affine;

  /** Each variable's mean, or its rate. */
  private final List<Expression> means = new ArrayList<>();

  private final List<Expression> stds = new ArrayList<>();
  private final int[] rateVariables;
  private final @Nullable LinearRates rates;
  private final double[] slots;
  private final DMatrixRMaj shifted;

  private AffineStep(EquationsPlant plant) {
    int n = plant.states().dimension();
    affine = new Affine(n);
    slots = new double[plant.slots().size()];
    shifted = new DMatrixRMaj(n, 1);
    rateVariables = plant.coupledRates(IntStream.range(0, n).toArray());
    rates =
        rateVariables.length == 0
            ? null
            : LinearRates.of(plant, rateVariables, plant.slots(), n).orElse(null);
  }

  /**
   * The plant's step, if its equations have that form. No step around a circle has, and none that a
   * random variable enters.
   */
  static Optional<LinearGaussianStep> of(EquationsPlant plant) {
    if (plant.states().axes().stream().anyMatch(Axis::isPeriodic) || !plant.random().isEmpty())
      return Optional.empty();
    AffineStep step = new AffineStep(plant);
    for (NextValue value : plant.next()) {
      NormalFormula formula = value.formula().orElse(null);
      if (formula == null) return Optional.empty();
      Expression mean = formula.mean().bind(plant.slots(), plant.scope());
      Expression std = formula.std().bind(plant.slots(), plant.scope());
      if (!step.affine.isAffine(mean) || !step.affine.isFree(std)) return Optional.empty();
      step.means.add(mean);
      step.stds.add(std);
    }
    return Optional.of(step);
  }

  @Override
  public void linearize(
      int t, double[] estimate, double[] actionMean, double[] actionStd, Matrices out) {
    int n = means.size();
    int actions = out.actionEffect().numCols;
    System.arraycopy(estimate, 0, slots, 0, n);
    System.arraycopy(actionMean, 0, slots, n, actions);
    slots[slots.length - 1] = t;
    writeMean(out.mean());
    for (int v = 0; v < n; v++) {
      double std = stds.get(v).evaluate(slots);
      affine.slopes(means.get(v), slots, out.a().data, v * n);
      for (int w = 0; w < n; w++) out.q().set(v, w, v == w ? std * std : 0);
    }
    integrateRows(out.a());
    for (int v : rateVariables) out.a().add(v, v, 1);
    for (int j = 0; j < actions; j++) {
      slots[n + j] = actionMean[j] + actionStd[j];
      writeMean(shifted);
      for (int v = 0; v < n; v++) out.actionEffect().set(v, j, shifted.get(v) - out.mean().get(v));
      slots[n + j] = actionMean[j];
    }
  }

  private void writeMean(DMatrixRMaj mean) {
    for (int v = 0; v < means.size(); v++) mean.set(v, means.get(v).evaluate(slots));
    integrateRows(mean);
    for (int v : rateVariables) mean.add(v, 0, slots[v]);
  }

  /** Turns the rows that describe rates into changes over a period, by multiplying them by Φ. */
  private void integrateRows(DMatrixRMaj matrix) {
    if (rates == null) return;
    int[] all = IntStream.range(0, matrix.numCols).toArray();
    int count = rateVariables.length;
    DMatrixRMaj rows = CommonOps_DDRM.extract(matrix, rateVariables, count, all, all.length, null);
    DMatrixRMaj changes = CommonOps_DDRM.mult(rates.integral(slots), rows, null);
    CommonOps_DDRM.insert(changes, matrix, rateVariables, count, all, all.length);
  }
}
