package dev.formiga.control.solve.linear;

import dev.formiga.control.model.LinearStep;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.density.Semidefinite;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * One move of a linear plant with its ideals, in the symbols of {@link LinearSolver}.
 *
 * @param state the ideal for the state that the move leads to, or null if there is none
 * @param wx that ideal's weight
 * @param weightedStateMean Wx x̄
 * @param weightedActionMean Wu ū
 * @param stateWidths the mean of ln(s/S) for the move, less the ideal state's half squares
 * @param fixedCost twice the part of the move's cost that no choice changes
 */
public record LinearStage(
    LinearStep plant,
    @Nullable NormalIdeal state,
    NormalIdeal action,
    SimpleMatrix wx,
    SimpleMatrix wu,
    SimpleMatrix weightedStateMean,
    SimpleMatrix weightedActionMean,
    double stateWidths,
    double fixedCost) {
  static LinearStage of(
      LinearStep plant, @Nullable NormalIdeal state, NormalIdeal action, double effort) {
    int n = plant.a().getNumRows();
    SimpleMatrix wu = action.precision().scale(effort);
    SimpleMatrix weightedActionMean = wu.mult(action.mean());
    double constant =
        action.mean().dot(weightedActionMean) + effort * (action.logDet() - wu.getNumRows());
    SimpleMatrix wx = state == null ? new SimpleMatrix(n, n) : state.precision();
    SimpleMatrix weightedStateMean = state == null ? new SimpleMatrix(n, 1) : wx.mult(state.mean());
    double widths = 0;
    if (state != null) {
      widths = (state.logDet() - Semidefinite.of(plant.noise()).logPseudoDeterminant() - n) / 2;
      constant += state.mean().dot(weightedStateMean) + 2 * widths;
    }
    return new LinearStage(
        plant, state, action, wx, wu, weightedStateMean, weightedActionMean, widths, constant);
  }

  /**
   * The change in an action for which its ideal charges half a nat, or 1 if it leaves that free.
   */
  public double usualSize(int action) {
    double weight = wu.get(action, action);
    return weight > 0 ? 1 / Math.sqrt(weight) : 1;
  }

  /** The matrix A. */
  public SimpleMatrix a() {
    return plant.a();
  }

  /** The matrix B. */
  public SimpleMatrix b() {
    return plant.b();
  }
}
