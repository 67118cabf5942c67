package dev.formiga.control.filter;

import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.linear.LinearPlant;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * One step of a plant that is linear in its state: x' = mean + A (x − x̂) + e, with e ~ Normal(0,
 * Q).
 */
final class LinearStep {
  final DMatrixRMaj a;
  final DMatrixRMaj q;
  final DMatrixRMaj mean;

  private final Plant plant;
  private final Affine affine;
  private final List<Expression> means;
  private final List<Expression> stds;
  private final double[] slots;

  /** What one std of each action variable does to the next state. */
  private final DMatrixRMaj push;

  LinearStep(Plant plant) {
    int n = plant.states().dimension();
    this.plant = plant;
    affine = new Affine(n);
    a = new DMatrixRMaj(n, n);
    q = new DMatrixRMaj(n, n);
    mean = new DMatrixRMaj(n, 1);
    push = new DMatrixRMaj(n, plant.actions().dimension());
    slots = new double[n + push.numCols + 1];
    if (plant instanceof EquationsPlant p) {
      means = p.next().stream().map(law -> law.mean().bind(p.slots(), p.constants())).toList();
      stds = p.next().stream().map(law -> law.std().bind(p.slots(), p.constants())).toList();
    } else {
      means = List.of();
      stds = List.of();
    }
  }

  /** Whether the plant is of this kind. */
  boolean holds() {
    return plant instanceof LinearPlant
        || (plant instanceof EquationsPlant
            && means.stream().allMatch(affine::isAffine)
            && stds.stream().allMatch(affine::isFree));
  }

  /** Sets A, Q and the mean for the step from t at x̂. An uncertain action adds to Q. */
  void at(int t, DMatrixRMaj x, Input action) {
    if (plant instanceof LinearPlant linear) matrices(linear, x, action);
    else equations(t, x, action);
    if (!action.isKnown()) CommonOps_DDRM.multAddTransB(push, push, q);
  }

  private void matrices(LinearPlant linear, DMatrixRMaj x, Input action) {
    a.setTo(linear.a().getDDRM());
    q.setTo(linear.noise().getDDRM());
    CommonOps_DDRM.mult(a, x, mean);
    for (int v = 0; v < push.numRows; v++) {
      for (int j = 0; j < push.numCols; j++) {
        mean.data[v] += linear.b().get(v, j) * action.mean[j];
        push.set(v, j, linear.b().get(v, j) * action.std[j]);
      }
    }
  }

  private void equations(int t, DMatrixRMaj x, Input action) {
    int n = a.numRows;
    System.arraycopy(x.data, 0, slots, 0, n);
    System.arraycopy(action.mean, 0, slots, n, push.numCols);
    slots[slots.length - 1] = t;
    for (int v = 0; v < n; v++) {
      Expression law = means.get(v);
      double std = stds.get(v).evaluate(slots);
      mean.data[v] = law.evaluate(slots);
      affine.slopes(law, slots, a.data, v * n);
      for (int w = 0; w < n; w++) q.set(v, w, v == w ? std * std : 0);
      for (int j = 0; j < push.numCols; j++) {
        slots[n + j] = action.mean[j] + action.std[j];
        push.set(v, j, law.evaluate(slots) - mean.data[v]);
        slots[n + j] = action.mean[j];
      }
    }
  }
}
