package dev.formiga.control.family;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.plant.Kernel;
import dev.formiga.control.synthesis.Problem;
import dev.formiga.control.synthesis.Resolvent;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.ejml.data.DMatrixSparseCSC;
import org.ejml.sparse.csc.mult.MatrixVectorMult_DSCC;

/**
 * The long run of the chain P that a fixed law makes. It starts again from ν with a tiny chance ε
 * at each step, which gives periodic chains and disconnected regions one answer. With A = (1 + ε)I
 * − P + 1νᵀ, the stationary distribution solves Aᵀμ = (1 + ε)ν and the relative values A·V = r.
 *
 * <p>GMRES solves these quickly if the chain mixes well. If not, sparse factors take over.
 */
final class ClosedLoop {
  private static final double EPSILON = 1e-9;

  private final Problem problem;
  private final Kernel kernel;
  private final double[][] law;
  private Optional<Resolvent.Chain> chain = Optional.empty();
  private boolean slow;

  ClosedLoop(Problem problem) {
    this.problem = problem;
    kernel = problem.kernel(0);
    law = new double[problem.actions()][problem.states()];
  }

  /** Sets the law, given as [u][x]. */
  void close(double[][] newLaw) {
    Arrays.setAll(law, u -> newLaw[u].clone());
    chain = Resolvent.of(kernel, law);
  }

  /** Where the chain spends its time, from a start ν. */
  double[] longRun(double[] start) {
    UnaryOperator<double[]> system =
        mu -> {
          double[] out = move(mu, true);
          double total = Arrays.stream(mu).sum();
          Arrays.setAll(out, x -> (1 + EPSILON) * mu[x] - out[x] + total * start[x]);
          return out;
        };
    double[] mu = solve(system, start, true);
    Arrays.setAll(mu, x -> Math.max(0, mu[x]));
    double total = Arrays.stream(mu).sum();
    return Arrays.stream(mu).map(weight -> weight / total).toArray();
  }

  /** V, up to a constant, for the cost r of a step from each state. */
  double[] relativeValues(double[] cost) {
    double[] start = problem.initial();
    UnaryOperator<double[]> system =
        value -> {
          double[] out = move(value, false);
          double mean = Gmres.dot(start, value);
          Arrays.setAll(out, x -> (1 + EPSILON) * value[x] - out[x] + mean);
          return out;
        };
    return solve(system, cost, false);
  }

  /** The factors leave out 1νᵀ, which only scales μ and shifts V. */
  private double[] solve(UnaryOperator<double[]> system, double[] given, boolean forward) {
    if (!slow || chain.isEmpty()) {
      Optional<double[]> solved = Gmres.solve(system, given, chain.isPresent() ? 2 : 50);
      if (solved.isPresent()) return solved.get();
      slow = true;
    }
    double[] solved = given.clone();
    chain
        .orElseThrow(
            () ->
                new NotConvergedException(
                    problem.scenario().root().get("horizon").place(),
                    "the closed loop mixes too slowly to find its long run",
                    "Use a long finite horizon, or fewer states"))
        .factor(EPSILON, forward)
        .solve(solved);
    return solved;
  }

  /** Pᵀv if forward, and P·v if not. */
  private double[] move(double[] v, boolean forward) {
    return chain.map(stored -> byMatrix(stored, v, forward)).orElseGet(() -> byKernel(v, forward));
  }

  private static double[] byMatrix(Resolvent.Chain chain, double[] v, boolean forward) {
    int[] order = chain.order();
    DMatrixSparseCSC transposed = chain.transposed();
    double[] given = Arrays.stream(order).mapToDouble(x -> v[x]).toArray();
    double[] moved = new double[v.length];
    if (forward) MatrixVectorMult_DSCC.mult(transposed, given, 0, moved, 0);
    else MatrixVectorMult_DSCC.mult(given, 0, transposed, moved, 0);
    for (int i = 0; i < order.length; i++) given[order[i]] = moved[i];
    return given;
  }

  private double[] byKernel(double[] v, boolean forward) {
    double[] moved = new double[v.length];
    double[][] table = forward ? new double[law.length][v.length] : kernel.expect(v);
    for (int u = 0; u < law.length; u++) {
      for (int x = 0; x < v.length; x++) {
        if (forward) table[u][x] = law[u][x] * v[x];
        else moved[x] += law[u][x] * table[u][x];
      }
    }
    if (forward) kernel.push(table, moved);
    return moved;
  }
}
