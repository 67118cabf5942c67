package dev.formiga.control.solve;

import dev.formiga.control.expr.Derivatives;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.control.step.SparseJacobian;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** A cost at a point, and its expansion to second order there. It serves one thread. */
public final class QuadraticCost {
  private final PointProgram value;

  /** The gradient's entries, whose own derivatives are the Hessian. */
  private final SparseJacobian gradient;

  private final @Nullable CodedCost coded;

  /** Expands an expression, plus any cost in Java, in the first {@code width} of the slots. */
  public QuadraticCost(Expression bound, @Nullable CodedCost coded, List<String> slots, int width) {
    this.coded = coded;
    Derivatives derivatives = new Derivatives();
    List<Expression> slopes = new ArrayList<>();
    for (int slot = 0; slot < width; slot++) slopes.add(derivatives.of(bound, slot));
    value = new PointProgram(List.of(bound), slots.size());
    gradient = new SparseJacobian(slopes, slots, width);
  }

  /** The same cost for another thread. */
  public QuadraticCost(QuadraticCost other) {
    coded = other.coded;
    value = other.value.copy();
    gradient = other.gradient.copy();
  }

  /** The cost at a point. */
  public double at(double[] point) {
    System.arraycopy(point, 0, value.slots(), 0, point.length);
    value.evaluate();
    return coded == null ? value.result(0) : value.result(0) + coded.at(point);
  }

  /** Writes the gradient and the Hessian at a point. */
  public void expand(double[] point, double[] slope, DMatrixRMaj curvature) {
    PointProgram program = gradient.program();
    System.arraycopy(point, 0, program.slots(), 0, point.length);
    program.evaluate();
    curvature.zero();
    for (int i = 0; i < slope.length; i++) {
      slope[i] = program.result(i);
      gradient.writeRow(i, curvature.data, i * slope.length);
    }
    if (coded != null) coded.addExpansion(point, slope, curvature);
  }
}
