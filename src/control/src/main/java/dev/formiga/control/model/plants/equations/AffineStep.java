package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.model.LinearGaussianStep;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The step of equations whose means are affine in the state and whose stds do not depend on it. */
final class AffineStep implements LinearGaussianStep {
  private final Affine affine;
  private final List<Expression> means = new ArrayList<>();
  private final List<Expression> stds = new ArrayList<>();
  private final double[] slots;

  private AffineStep(EquationsPlant plant) {
    affine = new Affine(plant.states().dimension());
    slots = new double[plant.slots().size()];
  }

  /** The plant's step, if its equations have that form. No step around a circle has. */
  static Optional<LinearGaussianStep> of(EquationsPlant plant) {
    if (plant.states().axes().stream().anyMatch(Axis::isPeriodic)) return Optional.empty();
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
    for (int v = 0; v < n; v++) {
      Expression mean = means.get(v);
      double std = stds.get(v).evaluate(slots);
      out.mean().set(v, mean.evaluate(slots));
      affine.slopes(mean, slots, out.a().data, v * n);
      for (int w = 0; w < n; w++) out.q().set(v, w, v == w ? std * std : 0);
      for (int j = 0; j < actions; j++) {
        slots[n + j] = actionMean[j] + actionStd[j];
        out.actionEffect().set(v, j, mean.evaluate(slots) - out.mean().get(v));
        slots[n + j] = actionMean[j];
      }
    }
  }
}
