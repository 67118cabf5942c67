package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Gmres;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.solve.finite.Resolvent;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The linear equations that close a cycle under one law, whose closed loop over the whole cycle is
 * P. A tiny share ε of agents start again from {@code initial} after each cycle. That gives the
 * equations one solution even if P has several closed regions, and each region keeps the share that
 * {@code initial} gives it.
 */
public final class CycleEquations {
  /** The share ε of agents that start again after each cycle. */
  static final double RESTART = 1e-9;

  private static final double TOLERANCE = 1e-9;
  private static final int GMRES_RESTARTS = 5;

  private final List<Kernel> kernels;
  private final double[][][] law;
  private final double[][] scratch;
  private final double[] initial;
  private final Optional<Resolvent.Chain> chain;
  private @Nullable Resolvent factors;

  /** A cycle of one step is factored if it can be, and any other is solved by GMRES. */
  public CycleEquations(List<Kernel> kernels, double[][][] law, double[] initial) {
    this(kernels, law, initial, null);
  }

  /** Like the other constructor, in the order of states that an earlier law's equations found. */
  CycleEquations(
      List<Kernel> kernels, double[][][] law, double[] initial, @Nullable CycleEquations earlier) {
    this.kernels = kernels;
    this.law = law;
    this.initial = initial;
    scratch = new double[law[0].length][initial.length];
    Resolvent.Chain ordered = earlier == null ? null : earlier.chain.orElse(null);
    chain = law.length == 1 ? Resolvent.of(kernels.get(0), law[0], ordered) : Optional.empty();
  }

  private Resolvent factors() {
    if (factors == null) factors = chain.orElseThrow().factor(RESTART / (1 - RESTART), false);
    return factors;
  }

  /** The h, with a mean of 0 under {@code initial}, for which h − (1 − ε)·P·h − r is constant. */
  double[] values(double[] r) {
    double[] h = r.clone();
    centre(h);
    if (chain.isPresent()) {
      factors().solve(h);
    } else {
      h = iterate(this::valueProduct, h);
    }
    centre(h);
    return h;
  }

  /** An inexact solution only slows the Newton steps that use it, so the best so far will do. */
  private static double[] iterate(UnaryOperator<double[]> system, double[] b) {
    double[] z = new double[b.length];
    Gmres.improve(system, b, z, TOLERANCE, GMRES_RESTARTS);
    return z;
  }

  private void centre(double[] values) {
    double mean = Vectors.dot(initial, values);
    for (int x = 0; x < values.length; x++) values[x] -= mean;
  }

  /** The term of rank one moves the eigenvalue ε of the constants to 1 + ε. */
  private double[] valueProduct(double[] h) {
    double[] out = h.clone();
    for (int s = law.length - 1; s >= 0; s--) {
      kernels.get(s).expectFinite(out).into(0, out.length, scratch);
      Arrays.fill(out, 0);
      for (int u = 0; u < scratch.length; u++) Vectors.addProduct(law[s][u], scratch[u], out);
    }
    double mean = Vectors.dot(initial, h);
    Arrays.setAll(out, x -> h[x] - (1 - RESTART) * out[x] + mean);
    return out;
  }

  /** The spread at the start of a cycle in the long run: μ = ε·initial + (1 − ε)·μP. */
  public double[] spread() {
    double[] spread = solveForward(initial);
    Vectors.normalize(spread);
    return spread;
  }

  /** The m for which m − (1 − ε)·m·P = b, where b sums to 0, given the {@link #spread}. */
  double[] spreadChange(double[] b, double[] spread) {
    double[] m = solveForward(b);
    Vectors.combine(m, -Arrays.stream(m).sum(), spread, m);
    return m;
  }

  private double[] solveForward(double[] b) {
    if (chain.isEmpty()) return iterate(this::spreadProduct, b);
    double[] m = b.clone();
    factors().transposed().solve(m);
    return m;
  }

  private double[] spreadProduct(double[] m) {
    double[] out = m.clone();
    for (int s = 0; s < law.length; s++) kernels.get(s).advance(law[s], out, scratch, out);
    double total = Arrays.stream(m).sum();
    Arrays.setAll(out, x -> m[x] - (1 - RESTART) * out[x] + total * initial[x]);
    return out;
  }
}
