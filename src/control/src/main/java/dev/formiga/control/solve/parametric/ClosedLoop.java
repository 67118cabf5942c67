package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.internal.numerics.Gmres;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.Resolvent;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The long run of the chain P that a fixed law makes. It starts again from ν with a tiny
 * probability ε at each step, which gives periodic chains and disconnected regions one answer. With
 * A = (1 + ε)I − P + 1νᵀ, the stationary distribution solves Aᵀμ = (1 + ε)ν and the relative values
 * A·V = r.
 *
 * <p>GMRES solves these quickly if the chain mixes well. If not, sparse factors take over.
 */
final class ClosedLoop {
  private static final double EPSILON = 1e-9;
  private static final double DISTRIBUTION_TOLERANCE = 1e-12;

  /** The values only give a step its direction, and the distribution then judges that step. */
  private static final double VALUES_TOLERANCE = 1e-7;

  private static final int FEW_RESTARTS = 2;
  private static final int MAX_RESTARTS = 50;

  private final FiniteMdp mdp;
  private final double[][] law;
  private @Nullable ClosedLoopMatrix matrix;
  private boolean slow;

  /** The last law's relative values, which are near those of the next. */
  private double[] lastValues;

  ClosedLoop(FiniteMdp mdp) {
    this.mdp = mdp;
    law = new double[mdp.actions()][];
    lastValues = new double[mdp.states()];
  }

  /** Sets the law, given as [u][x]. */
  void setLaw(double[][] newLaw) {
    Arrays.setAll(law, u -> newLaw[u].clone());
    matrix = null;
  }

  /** The share of time that the chain spends in each state, from a start ν. */
  double[] stationaryDistribution(double[] start) {
    UnaryOperator<double[]> system =
        mu -> {
          double[] out = matrix().forward(mu);
          double total = Arrays.stream(mu).sum();
          Arrays.setAll(out, x -> (1 + EPSILON) * mu[x] - out[x] + total * start[x]);
          return out;
        };
    // An earlier law's distribution is no guess: it would keep its shares of disconnected regions.
    double[] mu = solve(system, start, new double[start.length], true);
    Vectors.normalize(mu);
    return mu;
  }

  /** V, up to a constant, for the cost r of a step from each state. */
  double[] relativeValues(double[] cost) {
    double[] start = mdp.initial();
    UnaryOperator<double[]> system =
        value -> {
          double[] out = matrix().backward(value);
          double mean = Vectors.dot(start, value);
          Arrays.setAll(out, x -> (1 + EPSILON) * value[x] - out[x] + mean);
          return out;
        };
    lastValues = solve(system, cost, lastValues, false);
    return lastValues.clone();
  }

  private ClosedLoopMatrix matrix() {
    if (matrix == null) matrix = new ClosedLoopMatrix(mdp.kernel(0), law);
    return matrix;
  }

  private double[] solve(
      UnaryOperator<double[]> system, double[] given, double[] guess, boolean forward) {
    double tolerance = forward ? DISTRIBUTION_TOLERANCE : VALUES_TOLERANCE;
    return (slow
            ? Optional.<double[]>empty()
            : Gmres.solve(system, given, guess, tolerance, FEW_RESTARTS))
        .or(() -> byFactors(given, forward))
        .or(() -> Gmres.solve(system, given, guess, tolerance, MAX_RESTARTS))
        .orElseThrow(
            () ->
                new NotConvergedException(
                    mdp.scenario().location().near("horizon").place(),
                    "the closed loop mixes too slowly to find its long run",
                    "Use a long finite horizon, or fewer states"));
  }

  /** The factors leave out 1νᵀ, which only scales μ and shifts V. */
  private Optional<double[]> byFactors(double[] given, boolean forward) {
    slow = true;
    return Resolvent.of(mdp.kernel(0), law)
        .map(
            chain -> {
              double[] solved = given.clone();
              chain.factor(EPSILON, forward).solve(solved);
              return solved;
            });
  }
}
