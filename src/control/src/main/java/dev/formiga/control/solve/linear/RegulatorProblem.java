package dev.formiga.control.solve.linear;

import dev.formiga.control.model.density.Semidefinite;
import org.ejml.simple.SimpleMatrix;

/** The plant x' = A x + B u, with the cost (xᵀQx + uᵀRu)/2 at every step. */
public record RegulatorProblem(SimpleMatrix a, SimpleMatrix b, SimpleMatrix q, SimpleMatrix r) {
  /**
   * The problem that has the same value as one whose cost also has the term uᵀSx. Its action is u +
   * R⁻¹S·x, which turns A into A − BR⁻¹S and Q into Q − SᵀR⁻¹S.
   *
   * @param curvature the cost's second derivatives by the state and then the action
   */
  public static RegulatorProblem of(SimpleMatrix a, SimpleMatrix b, SimpleMatrix curvature) {
    int n = a.getNumRows();
    int width = curvature.getNumRows();
    SimpleMatrix s = curvature.extractMatrix(n, width, 0, n);
    SimpleMatrix r = curvature.extractMatrix(n, width, n, width);
    SimpleMatrix shift = r.pseudoInverse().mult(s);
    SimpleMatrix q = curvature.extractMatrix(0, n, 0, n).minus(s.transpose().mult(shift));
    return new RegulatorProblem(a.minus(b.mult(shift)), b, q, r);
  }

  /** The modes of A that Q never sees. Q may be indefinite, and QᵀQ weighs the same directions. */
  public UnobservableModes unobservableModes() {
    return UnobservableModes.of(a, Semidefinite.of(q.transpose().mult(q)).factor());
  }
}
