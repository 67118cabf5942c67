package dev.formiga.control.solve.linear;

import dev.formiga.control.internal.numerics.Lyapunov;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.Semidefinite;
import java.util.Comparator;
import java.util.Optional;
import org.ejml.data.Complex_F64;
import org.ejml.data.SingularMatrixException;
import org.ejml.simple.SimpleMatrix;

/**
 * The stabilising solution of X = AᵀXA − AᵀXB(R + BᵀXB)⁻¹BᵀXA + Q, for positive semidefinite Q and
 * R.
 *
 * @param x the solution
 * @param residual the norm of the equation's error over that of X
 * @param iterations the doublings that it took
 */
public record Dare(SimpleMatrix x, double residual, int iterations) {
  /** Each doubling covers twice the steps of the one before. */
  private static final int MAX_DOUBLINGS = 60;

  private static final int MAX_NEWTON_STEPS = 100;

  /**
   * Far from the solution, a Newton step may raise the residual. Below this, only rounding does.
   */
  private static final double NEAR = 1e-9;

  /** A greater residual than this is no solution. */
  private static final double MAX_RESIDUAL = 1e-6;

  /**
   * Solves by doubling, then refines by Newton's method. Doubling needs an R with an inverse, and a
   * Q that sees every mode which does not decay. Where it fails, it is given positive definite
   * weights: any stabilising gain leads Newton's method to the solution.
   *
   * @return empty if there is no stabilising solution
   */
  public static Optional<Dare> solve(
      SimpleMatrix a, SimpleMatrix b, SimpleMatrix q, SimpleMatrix r) {
    Optional<Dare> direct =
        Semidefinite.of(r).nullity() > 0 ? Optional.empty() : doubling(a, b, q, r);
    return direct
        .flatMap(rough -> rough.refine(a, b, q, r, r))
        .or(
            () ->
                doubling(a, b, definite(q), definite(r))
                    .flatMap(rough -> rough.refine(a, b, q, r, definite(r))));
  }

  /** Whether some gain K makes A + BK stable. */
  public static boolean isStabilisable(SimpleMatrix a, SimpleMatrix b) {
    return doubling(
            a, b, SimpleMatrix.identity(b.getNumRows()), SimpleMatrix.identity(b.getNumCols()))
        .isPresent();
  }

  private static SimpleMatrix definite(SimpleMatrix weight) {
    double size = weight.elementMaxAbs();
    return weight.plus(size > 0 ? size : 1, SimpleMatrix.identity(weight.getNumRows()));
  }

  private static Optional<Dare> doubling(
      SimpleMatrix a, SimpleMatrix b, SimpleMatrix q, SimpleMatrix r) {
    try {
      return doubling(a, b.mult(r.solve(b.transpose())), q);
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

  /**
   * Newton's step solves Δ = FᵀΔF + error. The iterate with the least error is kept.
   *
   * @param firstR the action's weight for which this solution's gain is known to stabilise
   */
  private Optional<Dare> refine(
      SimpleMatrix a, SimpleMatrix b, SimpleMatrix q, SimpleMatrix r, SimpleMatrix firstR) {
    Dare best = this;
    SimpleMatrix guess = x;
    for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
      SimpleMatrix weight = i == 0 ? firstR : r;
      Riccati riccati = new Riccati(q.getDDRM(), weight.getDDRM(), guess.getDDRM());
      if (!riccati.step(a.getDDRM(), b.getDDRM())) break;
      SimpleMatrix gain = SimpleMatrix.wrap(riccati.gain());
      SimpleMatrix error =
          SimpleMatrix.wrap(riccati.weight())
              .plus(gain.transpose().mult(r.minus(weight)).mult(gain))
              .minus(guess);
      Optional<SimpleMatrix> correction =
          Lyapunov.solve(SimpleMatrix.wrap(riccati.closedLoop()), error, MAX_DOUBLINGS);
      double relative = error.normF() / Math.max(guess.normF(), Double.MIN_NORMAL);
      if (correction.isEmpty() || (relative >= best.residual && best.residual < NEAR)) break;
      if (relative < best.residual && weight.isIdentical(r, 0))
        best = new Dare(guess, relative, iterations);
      guess = guess.plus(correction.get());
    }
    return Optional.of(best).filter(found -> found.residual <= MAX_RESIDUAL);
  }

  /**
   * Finds, among A's eigenvalues that do not decay, the one that B moves least. There, [A − λI, B]
   * loses rank.
   */
  static Optional<Complex_F64> uncontrollableMode(SimpleMatrix a, SimpleMatrix b) {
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
