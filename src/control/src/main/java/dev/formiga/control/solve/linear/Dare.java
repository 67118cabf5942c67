package dev.formiga.control.solve.linear;

import dev.formiga.control.model.density.MultivariateNormal;
import java.util.Comparator;
import java.util.Optional;
import org.ejml.data.Complex_F64;
import org.ejml.data.SingularMatrixException;
import org.ejml.simple.SimpleMatrix;

/**
 * The stabilising solution of X = AᵀXA − AᵀXB(R + BᵀXB)⁻¹BᵀXA + Q, for positive definite Q and R.
 *
 * @param x the solution
 * @param residual the norm of the equation's error over that of X
 * @param iterations the doublings that it took
 */
record Dare(SimpleMatrix x, double residual, int iterations) {
  /** Each doubling covers twice the steps of the one before. */
  private static final int MAX_DOUBLINGS = 60;

  private static final int MAX_REFINEMENTS = 8;

  /** Solves by doubling, then refines by Newton's method. Empty if no gain stabilises (A, B). */
  static Optional<Dare> solve(SimpleMatrix a, SimpleMatrix b, SimpleMatrix q, SimpleMatrix r) {
    try {
      return doubling(a, b.mult(r.solve(b.transpose())), q)
          .flatMap(rough -> rough.refine(a, b, q, r));
    } catch (SingularMatrixException overflowed) {
      return Optional.empty();
    }
  }

  /** With W = I + GH: A ← AW⁻¹A, G ← G + AW⁻¹GAᵀ, H ← H + AᵀHW⁻¹A. Then A → 0 and H → X. */
  private static Optional<Dare> doubling(SimpleMatrix a0, SimpleMatrix g0, SimpleMatrix h0) {
    SimpleMatrix a = a0;
    SimpleMatrix g = g0;
    SimpleMatrix h = h0;
    for (int i = 1; i <= MAX_DOUBLINGS && !h.hasUncountable(); i++) {
      SimpleMatrix w = SimpleMatrix.identity(a.getNumRows()).plus(g.mult(h));
      SimpleMatrix wa = w.solve(a);
      SimpleMatrix growth = a.transpose().mult(h).mult(wa);
      g = MultivariateNormal.symmetric(g.plus(a.mult(w.solve(g)).mult(a.transpose())));
      h = MultivariateNormal.symmetric(h.plus(growth));
      a = a.mult(wa);
      if (a.elementMaxAbs() < 1e-9 && growth.normF() <= 1e-15 * h.normF())
        return Optional.of(new Dare(h, Double.POSITIVE_INFINITY, i));
    }
    return Optional.empty();
  }

  /** Newton's step solves Δ = FᵀΔF + error. The iterate with the least error is kept. */
  private Optional<Dare> refine(SimpleMatrix a, SimpleMatrix b, SimpleMatrix q, SimpleMatrix r) {
    Optional<Dare> best = Optional.empty();
    SimpleMatrix guess = x;
    for (int i = 0; i < MAX_REFINEMENTS; i++) {
      Riccati riccati = new Riccati(q.getDDRM(), r.getDDRM(), guess.getDDRM());
      if (!riccati.step(a.getDDRM(), b.getDDRM())) break;
      SimpleMatrix error = SimpleMatrix.wrap(riccati.weight()).minus(guess);
      Optional<SimpleMatrix> correction = lyapunov(SimpleMatrix.wrap(riccati.closedLoop()), error);
      double relative = error.normF() / guess.normF();
      if (correction.isEmpty()
          || relative >= best.map(Dare::residual).orElse(Double.POSITIVE_INFINITY)) break;
      best = Optional.of(new Dare(guess, relative, iterations));
      guess = guess.plus(correction.get());
    }
    return best;
  }

  /** Σ (Fᵀ)ᵏ E Fᵏ by doubling. Empty unless Fᵏ → 0, which proves the closed loop stable. */
  private static Optional<SimpleMatrix> lyapunov(SimpleMatrix f, SimpleMatrix e) {
    SimpleMatrix power = f;
    SimpleMatrix sum = e;
    for (int i = 0; i < MAX_DOUBLINGS && !power.hasUncountable(); i++) {
      if (power.elementMaxAbs() < 1e-10) return Optional.of(MultivariateNormal.symmetric(sum));
      sum = sum.plus(power.transpose().mult(sum).mult(power));
      power = power.mult(power);
    }
    return Optional.empty();
  }

  /**
   * Finds, among A's eigenvalues that do not decay, the one that B moves least. There, [A − λI, B]
   * loses rank.
   */
  static Optional<Complex_F64> stuckMode(SimpleMatrix a, SimpleMatrix b) {
    SimpleMatrix identity = SimpleMatrix.identity(a.getNumRows());
    return a.eig().getEigenvalues().stream()
        .filter(mode -> mode.getMagnitude() > 1 - 1e-6)
        .min(
            Comparator.comparingDouble(
                mode -> {
                  SimpleMatrix real = a.minus(identity.scale(mode.real)).concatColumns(b);
                  SimpleMatrix imaginary = identity.scale(mode.imaginary).concatColumns(b.scale(0));
                  double[] singular =
                      real.concatColumns(imaginary)
                          .concatRows(imaginary.negative().concatColumns(real))
                          .svd(true)
                          .getSingularValues();
                  return singular[2 * a.getNumRows() - 1];
                }));
  }
}
