package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.numerics.Gmres;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The long run of the Markov chain P that a fixed law makes over a cycle of one or more steps.
 *
 * <p>A tiny share ε of agents start again from {@code initial} after each cycle. That gives the
 * equations one solution even if P is periodic or has several closed regions, and each region keeps
 * the share that {@code initial} gives it. They are solved by sparse factors or by GMRES.
 */
public final class ClosedLoop {
  /** The share ε of agents that start again after each cycle. */
  public static final double RESTART = 1e-9;

  private static final double TOLERANCE = 1e-9;
  private static final int GMRES_RESTARTS = 5;

  /** A chain for which GMRES needs more restarts than this is factored instead. */
  private static final int RESTARTS_BEFORE_FACTORING = 2;

  /** A kernel with rows this short is factored in less time than GMRES usually takes. */
  private static final double SHORT_ROW = 8;

  private static final double LIMIT_TOLERANCE = 1e-13;
  private static final int LIMIT_GMRES_RESTARTS = 100;
  private static final int LIMIT_ROUNDS = 8;

  private final List<Kernel> kernels;
  private final double[][][] law;
  private final double[] initial;

  /** The matrix of each step, once GMRES has needed it. */
  private final List<ClosedLoopMatrix> steps = new ArrayList<>();

  /** The order of states in which this loop, or else an earlier one, was factored. */
  private Resolvent.@Nullable Chain chain;

  private @Nullable Resolvent factors;
  private boolean triedFactoring;

  /**
   * Reads each step's law, given as [step][u][x], without copying it.
   *
   * @param earlier a loop on the same kernels under a similar law, which shows how to solve this
   */
  public ClosedLoop(
      List<Kernel> kernels, double[][][] law, double[] initial, @Nullable ClosedLoop earlier) {
    this.kernels = kernels;
    this.law = law;
    this.initial = initial;
    chain = earlier == null ? null : earlier.chain;
  }

  /** The loop of a law that has one step, given as [u][x]. */
  public ClosedLoop(Kernel kernel, double[][] law, double[] initial, @Nullable ClosedLoop earlier) {
    this(List.of(kernel), new double[][][] {law}, initial, earlier);
  }

  /**
   * Factors a cycle of one step without trying GMRES first, unless it is too large. That pays if
   * many systems are to be solved.
   */
  public ClosedLoop factored() {
    if (!triedFactoring && law.length == 1) {
      chain = Resolvent.of(kernels.get(0), law[0], chain).orElse(null);
      factors = chain == null ? null : chain.factor(RESTART / (1 - RESTART));
    }
    triedFactoring = true;
    return this;
  }

  /** The h, with a mean of 0 under {@code initial}, for which h − (1 − ε)·P·h − r is constant. */
  public double[] relativeValues(double[] r) {
    return relativeValues(r, new double[r.length], TOLERANCE);
  }

  /** The {@link #relativeValues(double[])} from a guess, to a residual that is relative to r. */
  public double[] relativeValues(double[] r, double[] guess, double tolerance) {
    double[] centred = r.clone();
    centre(centred);
    double[] h = guess.clone();
    solve(this::valueProduct, false, centred, h, tolerance, GMRES_RESTARTS);
    centre(h);
    return h;
  }

  /**
   * The distribution at the start of a cycle in the long run: μ = ε·initial + (1 − ε)·μP. It is
   * meant for the steps of a search, so where GMRES does not converge it is the best one found.
   */
  public double[] stationaryDistribution() {
    // No guess is used, because a guess would keep its own shares of the closed regions.
    double[] distribution = new double[initial.length];
    solve(distributionProduct(initial), true, initial, distribution, TOLERANCE, GMRES_RESTARTS);
    Vectors.normalize(distribution);
    return distribution;
  }

  /**
   * The stationary distribution with no restarts, μ = μP, or nothing if the chain mixes too slowly
   * to find it. Each round restarts from the last one's result, which leaves less of {@code
   * initial} in it.
   */
  public Optional<double[]> limitingDistribution() {
    double[] distribution = initial;
    for (int round = 0; round < LIMIT_ROUNDS; round++) {
      double[] next = round == 0 ? new double[initial.length] : distribution.clone();
      UnaryOperator<double[]> system = distributionProduct(distribution);
      if (!solve(system, true, distribution, next, LIMIT_TOLERANCE, LIMIT_GMRES_RESTARTS))
        return Optional.empty();
      Vectors.normalize(next);
      distribution = next;
    }
    return Optional.of(distribution);
  }

  /** The m for which m − (1 − ε)·m·P = b, where b sums to 0, given the stationary distribution. */
  public double[] distributionChange(double[] b, double[] stationary) {
    double[] m = new double[b.length];
    solve(distributionProduct(initial), true, b, m, TOLERANCE, GMRES_RESTARTS);
    Vectors.combine(m, -Arrays.stream(m).sum(), stationary, m);
    return m;
  }

  private void centre(double[] values) {
    double mean = Vectors.dot(initial, values);
    for (int x = 0; x < values.length; x++) values[x] -= mean;
  }

  /**
   * Replaces a guess z with the solution, and returns whether that is within the tolerance. The
   * factors leave out the term of rank one that GMRES needs, which only scales a distribution and
   * shifts values.
   */
  private boolean solve(
      UnaryOperator<double[]> system,
      boolean forward,
      double[] b,
      double[] z,
      double tolerance,
      int restarts) {
    boolean iteratesFirst =
        !triedFactoring && chain == null && law.length == 1 && kernels.get(0).rowSize() > SHORT_ROW;
    if (iteratesFirst && Gmres.improve(system, b, z, tolerance, RESTARTS_BEFORE_FACTORING))
      return true;
    Resolvent exact = factored().factors;
    if (exact == null) return Gmres.improve(system, b, z, tolerance, restarts);
    System.arraycopy(b, 0, z, 0, z.length);
    if (forward) exact.solveTransposed(z);
    else exact.solve(z);
    return true;
  }

  /** The term of rank one moves the eigenvalue ε of the constants to 1 + ε. */
  private double[] valueProduct(double[] h) {
    double[] out = h;
    for (int s = law.length - 1; s >= 0; s--) out = step(s).backward(out);
    double mean = Vectors.dot(initial, h);
    for (int x = 0; x < out.length; x++) out[x] = h[x] - (1 - RESTART) * out[x] + mean;
    return out;
  }

  /** The transpose of {@link #valueProduct}, for agents that restart from {@code start}. */
  private UnaryOperator<double[]> distributionProduct(double[] start) {
    return m -> {
      double[] out = m;
      for (int s = 0; s < law.length; s++) out = step(s).forward(out);
      double total = Arrays.stream(m).sum();
      for (int x = 0; x < out.length; x++)
        out[x] = m[x] - (1 - RESTART) * out[x] + total * start[x];
      return out;
    };
  }

  private ClosedLoopMatrix step(int s) {
    if (steps.isEmpty()) {
      double[][] scratch = new double[law[0].length][initial.length];
      for (int t = 0; t < law.length; t++)
        steps.add(new ClosedLoopMatrix(kernels.get(t), law[t], scratch, law.length == 1));
    }
    return steps.get(s);
  }
}
