package dev.formiga.control.fit;

import dev.formiga.control.step.SparseJacobian;

/**
 * Some functions of the state and the unknown constants, evaluated in {@linkplain Duals dual
 * numbers}. An instance serves one thread.
 */
final class StateFunction {
  /** Writes the functions' values at a point, and a row of derivatives for each. */
  interface Linearizer {
    void linearize(double[] point, double[] values, double[] jacobian);
  }

  private final Linearizer linearizer;
  private final double[] point;
  private final int width;
  private final double[] values;
  private final double[] jacobian;

  /**
   * Takes functions that read a point which the caller keeps up to date, except for its state.
   *
   * @param width the length of a row of derivatives, which starts with those by the state and ends
   *     with those by the unknown constants
   */
  StateFunction(Linearizer linearizer, int outputs, double[] point, int width) {
    this.linearizer = linearizer;
    this.point = point;
    this.width = width;
    values = new double[outputs];
    jacobian = new double[outputs * width];
  }

  /** The functions that compiled expressions give. It takes a copy of them. */
  static StateFunction of(SparseJacobian compiled, int outputs, double[] point, int width) {
    SparseJacobian own = compiled.copy();
    Linearizer linearizer =
        (at, values, jacobian) -> {
          System.arraycopy(at, 0, own.program().slots(), 0, at.length);
          own.program().evaluate();
          for (int i = 0; i < outputs; i++) {
            values[i] = own.program().result(i);
            own.writeRow(i, jacobian, i * width);
          }
        };
    return new StateFunction(linearizer, outputs, point, width);
  }

  /** Writes each function's value at a state, with its derivatives by the chain rule. */
  void evaluate(double[][] state, double[][] out) {
    for (int j = 0; j < state.length; j++) point[j] = state[j][0];
    linearizer.linearize(point, values, jacobian);
    for (int i = 0; i < values.length; i++) {
      double[] result = out[i];
      int unknowns = result.length - 1;
      System.arraycopy(jacobian, (i + 1) * width - unknowns, result, 1, unknowns);
      for (int j = 0; j < state.length; j++) {
        double slope = slope(i, j);
        if (slope != 0) Duals.add(slope, state[j], result);
      }
      result[0] = values[i];
    }
  }

  /** The derivative of a function by a state variable, at the last evaluation. */
  double slope(int output, int variable) {
    return jacobian[output * width + variable];
  }
}
