package dev.formiga.control.solve.population;

import java.util.ArrayList;
import java.util.List;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * A convex program in positive variables, solved in the primal by Newton's method on a logarithmic
 * barrier. It shares nothing with the solver of prices: no recursion, no dual and no kernel. Linear
 * forms are row vectors.
 */
final class FlowProgram {
  private static final Derivatives IGNORED = (form, slope, curvature) -> {};

  private final int size;
  private final List<SimpleMatrix> equalities = new ArrayList<>();
  private final List<Atom> costs = new ArrayList<>();
  private final List<Atom> barriers = new ArrayList<>();

  /** A convex function, which adds its weighted derivatives and returns its value. */
  private interface Atom {
    double add(SimpleMatrix m, double weight, Derivatives sum);
  }

  /** Takes the slope and the curvature of a function along one form. */
  private interface Derivatives {
    void add(SimpleMatrix form, double slope, double curvature);
  }

  FlowProgram(int size) {
    this.size = size;
    for (int i = 0; i < size; i++) atMost(variable(i).negative(), 0);
  }

  SimpleMatrix form() {
    return new SimpleMatrix(1, size);
  }

  SimpleMatrix variable(int index) {
    SimpleMatrix form = form();
    form.set(index, 1);
    return form;
  }

  /** Keeps a form at the value that it has at the start. */
  void keep(SimpleMatrix form) {
    equalities.add(form);
  }

  void atMost(SimpleMatrix form, double level) {
    barriers.add(
        (m, weight, sum) -> {
          double slack = level - form.dot(m);
          sum.add(form, weight / slack, weight / (slack * slack));
          return -Math.log(slack);
        });
  }

  void linear(SimpleMatrix form) {
    costs.add(
        (m, weight, sum) -> {
          sum.add(form, weight, 0);
          return form.dot(m);
        });
  }

  /** Adds factor/2 · (form − level)². */
  void square(double factor, SimpleMatrix form, double level) {
    costs.add(
        (m, weight, sum) -> {
          double error = form.dot(m) - level;
          sum.add(form, weight * factor * error, weight * factor);
          return factor / 2 * error * error;
        });
  }

  /** Adds factor · a · ln(a/b), for two forms. */
  void relativeEntropy(double factor, SimpleMatrix top, SimpleMatrix bottom) {
    costs.add(
        (m, weight, sum) -> {
          double a = top.dot(m);
          double b = bottom.dot(m);
          sum.add(top, weight * factor * Math.log(a / b), 0);
          sum.add(top.minus(bottom.scale(a / b)), weight * factor, weight * factor / a);
          return factor * a * Math.log(a / b);
        });
  }

  /** The least cost to about 10⁻⁶, from a start that is strictly within every inequality. */
  double minimum(SimpleMatrix start) {
    SimpleMatrix constraints = equalities.stream().reduce(SimpleMatrix::concatRows).orElseThrow();
    SimpleMatrix free = constraints.concatRows(new SimpleMatrix(size, size)).svd().nullSpace();
    SimpleMatrix m = start;
    for (double barrier = 0.01; barrier > 1e-8; barrier /= 10) {
      for (int step = 0; step < 100; step++) {
        SimpleMatrix gradient = form();
        SimpleMatrix hessian = new SimpleMatrix(size, size);
        double value =
            evaluate(
                m,
                barrier,
                (form, slope, curvature) -> {
                  CommonOps_DDRM.addEquals(gradient.getDDRM(), slope, form.getDDRM());
                  CommonOps_DDRM.multAddTransA(
                      curvature, form.getDDRM(), form.getDDRM(), hessian.getDDRM());
                });
        SimpleMatrix reduced = free.transpose().mult(hessian).mult(free);
        SimpleMatrix move = free.mult(reduced.solve(gradient.mult(free).transpose())).transpose();
        double promised = gradient.dot(move);
        if (promised < barrier / 10) break;
        double length = 1;
        while (!(evaluate(m.plus(-length, move), barrier, IGNORED)
            <= value - length * promised / 10)) length /= 2;
        m = m.plus(-length, move);
      }
    }
    return evaluate(m, 0, IGNORED);
  }

  private double evaluate(SimpleMatrix m, double barrier, Derivatives wanted) {
    double value = 0;
    for (Atom atom : costs) value += atom.add(m, 1, wanted);
    for (Atom atom : barriers) value += barrier * atom.add(m, barrier, wanted);
    return value;
  }
}
