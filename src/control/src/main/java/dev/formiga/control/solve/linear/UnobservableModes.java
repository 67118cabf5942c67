package dev.formiga.control.solve.linear;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.ejml.data.Complex_F64;
import org.ejml.simple.SimpleMatrix;

/**
 * The modes of A that never reach a direction which the state's ideal weighs. If one of them does
 * not decay, the problem is not detectable.
 *
 * @param observed the orthogonal projection that removes those modes
 * @param eigenvalues their eigenvalues, among some zeros
 */
public record UnobservableModes(SimpleMatrix observed, List<Complex_F64> eigenvalues) {
  /** A part of a vector this small, beside A's entries, is only rounding. */
  private static final double ROUNDING = 1e-12;

  /** A repeated eigenvalue on the unit circle is computed only to about this accuracy. */
  private static final double ON_CIRCLE = 1e-5;

  /** Finds what lies outside the span of F, AᵀF, (Aᵀ)²F and so on, for the weight F Fᵀ. */
  static UnobservableModes of(SimpleMatrix a, SimpleMatrix factor) {
    int n = a.getNumRows();
    SimpleMatrix identity = SimpleMatrix.identity(n);
    if (factor.getNumCols() == n) return new UnobservableModes(identity, List.of());
    SimpleMatrix step = a.transpose().divide(Math.max(Double.MIN_NORMAL, a.elementMaxAbs()));
    Deque<SimpleMatrix> waiting = new ArrayDeque<>();
    for (int k = 0; k < factor.getNumCols(); k++)
      waiting.add(factor.getColumn(k).divide(factor.getColumn(k).normF()));
    List<SimpleMatrix> basis = new ArrayList<>();
    while (!waiting.isEmpty() && basis.size() < n) {
      // The second pass removes what rounding left of the first.
      SimpleMatrix rest = outside(basis, outside(basis, waiting.remove()));
      if (rest.normF() <= ROUNDING) continue;
      SimpleMatrix unit = rest.divide(rest.normF());
      basis.add(unit);
      waiting.add(step.mult(unit));
    }
    if (basis.size() == n) return new UnobservableModes(identity, List.of());
    SimpleMatrix observed = new SimpleMatrix(n, n);
    for (SimpleMatrix unit : basis) observed = observed.plus(unit.mult(unit.transpose()));
    SimpleMatrix hidden = identity.minus(observed);
    return new UnobservableModes(observed, hidden.mult(a).mult(hidden).eig().getEigenvalues());
  }

  private static SimpleMatrix outside(List<SimpleMatrix> basis, SimpleMatrix vector) {
    SimpleMatrix rest = vector;
    for (SimpleMatrix unit : basis) rest = rest.plus(-unit.dot(rest), unit);
    return rest;
  }

  /** The mode that grows fastest, if one grows. */
  Optional<Complex_F64> growing() {
    return eigenvalues.stream()
        .filter(mode -> mode.getMagnitude() > 1 + ON_CIRCLE)
        .max(Comparator.comparingDouble(Complex_F64::getMagnitude));
  }

  /** A mode that neither grows nor decays, such as a position of which only the speed matters. */
  public Optional<Complex_F64> drifting() {
    return eigenvalues.stream()
        .filter(mode -> Math.abs(mode.getMagnitude() - 1) <= ON_CIRCLE)
        .findFirst();
  }

  /** Tells the user what an endless law does with the modes that do not decay. */
  List<String> notes() {
    return Stream.concat(
            growing()
                .map(
                    mode ->
                        note(
                            mode,
                            "It grows, so the law spends the least effort that makes it decay"))
                .stream(),
            drifting()
                .map(mode -> note(mode, "The law leaves it alone, so it may drift without bound"))
                .stream())
        .toList();
  }

  private static String note(Complex_F64 mode, String outcome) {
    return "ideal.state never sees A's mode with eigenvalue "
        + LinearRefusals.show(mode)
        + ". "
        + outcome
        + ".";
  }
}
