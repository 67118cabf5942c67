package dev.formiga.control.solve.affine;

import static dev.formiga.runtime.expr.Operator.MULTIPLY;
import static dev.formiga.runtime.expr.Operator.SUBTRACT;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Expression.Binary;
import dev.formiga.runtime.expr.Expression.Constant;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** An ideal of a linear plant, which has a full precision over some of the plant's slots. */
record LinearPathIdeal(List<Expression> variables, StepTable means, StepTable precisions)
    implements PathIdeal {
  @Override
  public double mean(int variable, double[] point) {
    return means.at(timeOf(point)).get(variable);
  }

  @Override
  public double std(int variable, double[] point) {
    return 1 / Math.sqrt(Math.abs(precisions.at(timeOf(point)).get(variable, variable)));
  }

  @Override
  public void addPrecision(double[] point, double multiple, DMatrixRMaj sum) {
    CommonOps_DDRM.addEquals(sum, multiple, precisions.at(timeOf(point)).getDDRM());
  }

  private int timeOf(double[] point) {
    return (int) point[means.slots().indexOf("t")];
  }

  @Override
  public Expression halfSquares() {
    List<Expression> gaps =
        IntStream.range(0, variables.size())
            .<Expression>mapToObj(v -> new Binary(SUBTRACT, variables.get(v), means.entry(v, 0)))
            .toList();
    List<Expression> weighted =
        IntStream.range(0, gaps.size()).mapToObj(v -> precisions.rowTimes(v, gaps)).toList();
    return new Binary(MULTIPLY, new Constant(0.5), StepTable.dot(weighted, gaps));
  }

  @Override
  public Expression halfSquaresAt(int t) {
    return new LinearPathIdeal(variables, means.fixedAt(t), precisions.fixedAt(t)).halfSquares();
  }
}
