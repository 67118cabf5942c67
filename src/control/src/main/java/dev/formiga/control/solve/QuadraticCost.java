package dev.formiga.control.solve;

import dev.formiga.control.expr.Derivatives;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.control.step.SparseJacobian;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.jspecify.annotations.Nullable;

/** A cost at a point, and its expansion to second order there. It serves one thread. */
public final class QuadraticCost {
  private final PointProgram value;

  /** The gradient's entries, whose own derivatives are the Hessian. */
  private final SparseJacobian gradient;

  private final List<AddedCost> added;

  /** A part of the cost that is no expression. */
  public interface AddedCost {
    /** Its value at a point. */
    double at(double[] point);

    /** Adds its gradient and its Hessian at a point. */
    void addExpansion(double[] point, double[] slope, DMatrixRMaj curvature);

    /** The same cost for another thread. */
    AddedCost copy();
  }

  /** Expands an expression, plus any other parts, in the first {@code width} of the slots. */
  public QuadraticCost(Expression bound, @Nullable AddedCost coded, List<String> slots, int width) {
    added = coded == null ? List.of() : List.of(coded);
    Derivatives derivatives = new Derivatives();
    List<Expression> slopes = new ArrayList<>();
    for (int slot = 0; slot < width; slot++) slopes.add(derivatives.of(bound, slot));
    value = new PointProgram(List.of(bound), slots.size());
    gradient = new SparseJacobian(slopes, slots, width);
  }

  /** The same cost for another thread. */
  public QuadraticCost(QuadraticCost other) {
    this(other, other.added.stream().map(AddedCost::copy).toList());
  }

  private QuadraticCost(QuadraticCost other, List<AddedCost> added) {
    this.added = added;
    value = other.value.copy();
    gradient = other.gradient.copy();
  }

  /** This cost with one more part, for another thread. */
  public QuadraticCost plus(AddedCost part) {
    return new QuadraticCost(
        this, Stream.concat(added.stream(), Stream.of(part)).map(AddedCost::copy).toList());
  }

  /** The cost at a point. */
  public double at(double[] point) {
    System.arraycopy(point, 0, value.slots(), 0, point.length);
    value.evaluate();
    double sum = value.result(0);
    for (int k = 0; k < added.size(); k++) sum += added.get(k).at(point);
    return sum;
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
    for (AddedCost part : added) part.addExpansion(point, slope, curvature);
  }
}
