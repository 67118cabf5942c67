package dev.formiga.control.solve.finite;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.kernel.Kernel;
import java.util.Arrays;

/**
 * Solves the average-cost Bellman equation T V = V + g, for a design's last step, which repeats for
 * ever.
 *
 * <p>Half steps V ← V + r/2, with r = T V − V, follow the flow dV/dτ = r, along which r tends to
 * the rate g even on periodic chains. Where that is slow it takes V ← V + (εI + I − P)⁻¹ r, which
 * is an implicit step of length 1/ε along the same flow, and becomes policy iteration as ε shrinks.
 */
public final class RelativeValueIteration {
  private static final double TOLERANCE = 1e-11;
  private static final double MAX_RESIDUAL = 1e-4;
  private static final double FAR_FUTURE = 1e11;

  /** Earlier steps count a difference in the long run's cost as lasting for this many steps. */
  private static final double HELD_STEPS = 1e6;

  /** Rates that differ by no more than this many tolerances are the same. */
  private static final double SAME_RATE = 100;

  private static final int BATCH = 100;
  private static final int FIRST_BATCH = 10;

  /** Half steps go on alone while they promise to converge within this many more. */
  private static final int PROMISING = 300;

  private static final int MAX_SWEEPS = 200_000;

  /** A loop is sampled if the expectations of one state have at least this many terms. */
  private static final int MIN_TERMS_TO_SAMPLE = 100;

  private static final int MIN_STATES_TO_SAMPLE = 1000;
  private static final int FIRST_SAMPLED_STEPS = 8;
  private static final int MAX_SAMPLED_STEPS = 4096;
  private static final int MAX_STALLED_CORRECTIONS = 40;

  /** With a residual under this many times the effort, T is near enough to linear for mixing. */
  private static final double NEARLY_LINEAR = 3;

  private final Coupling coupling;
  private final int t;
  private final ImplicitSteps implicit;
  private final double[] value;
  private final double[] rate;
  private final double[][] law;
  private Regions regions;
  private boolean factorable = true;
  private boolean regionsFound;
  private int batch = FIRST_BATCH;
  private double residual = Double.POSITIVE_INFINITY;
  private double tolerance;
  private int sweeps;

  /** Starts from V = 0. */
  public RelativeValueIteration(Coupling coupling) {
    this.coupling = coupling;
    t = coupling.mdp().steps() - 1;
    implicit = new ImplicitSteps(coupling, t);
    int states = coupling.mdp().states();
    value = new double[states];
    rate = new double[states];
    law = new double[coupling.mdp().actions()][states];
    regions = Regions.whole(states);
  }

  /** Iterates until the equation holds. */
  public void converge(Progress progress) {
    if (suitsSampling() && convergesOnSampledLoop(progress)) return;
    double[] earlier = new double[rate.length];
    while (sweeps < MAX_SWEEPS && tolerance < MAX_RESIDUAL) {
      double halfway = residual;
      for (int i = 0; i < batch; i++) {
        if (i > 0) advance(rate, 0.5);
        if (sweep()) return;
        if (i == batch / 2) halfway = residual;
        progress.iterated(sweeps, residual, tolerance);
      }
      boolean steady = distance(rate, earlier) <= tolerance;
      if (steady && ratesAreFinal()) return;
      System.arraycopy(rate, 0, earlier, 0, rate.length);
      double promised = residual * Math.pow(residual / halfway, 2.0 * PROMISING / batch);
      implicitStep(steady, promised <= tolerance);
    }
    throw new NotConvergedException(
        coupling.mdp().scenario().location().near("horizon").place(),
        "the endless design has not converged after "
            + sweeps
            + " sweeps; its residual is "
            + Numbers.show(residual),
        "Use a long finite horizon, or a larger effort");
  }

  /**
   * Takes an implicit step if it will gain more than a batch of half steps, and otherwise a plain
   * one.
   */
  private void implicitStep(boolean steady, boolean promising) {
    double spread = regions.spread(value);
    double length = ImplicitSteps.shortLength(spread, residual);
    if (factorable && !promising && (implicit.areLong() || 2 * length > batch)) {
      factorable = implicit.prepare(law, spread, residual);
      if (factorable) {
        if (!regionsFound) regions = Regions.of(coupling.kernel(t), value);
        regionsFound = true;
        implicit.take(value, rate, regions, tolerance);
        regions.shiftToZero(value);
        batch = batchAfterImplicitStep();
        return;
      }
      batch = BATCH;
    }
    double[] step = rate.clone();
    regions.shiftToZero(step);
    advance(step, steady ? length : 0.5);
  }

  /**
   * The more a factorisation costs compared with a sweep, the more sweeps are taken between two.
   */
  private int batchAfterImplicitStep() {
    double sweep = (20 + coupling.kernel(t).workPerPair()) * law.length * rate.length;
    double sweepsPerFactorisation = implicit.operations() / sweep;
    return (int)
        Math.min(
            2000,
            implicit.areLong() ? 1 + sweepsPerFactorisation / 20 : BATCH + sweepsPerFactorisation);
  }

  /** A sampled loop pays where the exact one has long rows, and many of them. */
  private boolean suitsSampling() {
    Kernel kernel = coupling.kernel(t);
    double terms = kernel.actions() * kernel.rowSize();
    return terms >= MIN_TERMS_TO_SAMPLE
        && value.length >= MIN_STATES_TO_SAMPLE
        && Memory.fitsMore(
            SampledLoop.bytes(kernel) + AndersonMixing.BYTES_PER_STATE * value.length);
  }

  /**
   * Modified policy iteration, in which each law is evaluated on a {@link SampledLoop}. A plain
   * step follows each correction, and smooths away the noise of the draws. Corrections grow longer
   * while they lower the residual. Near the solution, {@link AndersonMixing} cancels their
   * overshoots. They need not converge, as where states have different rates, and V then goes back
   * to where the residual last halved.
   */
  private boolean convergesOnSampledLoop(Progress progress) {
    SampledLoop loop = new SampledLoop(coupling.kernel(t));
    AndersonMixing mixing = new AndersonMixing(value.length);
    double nearlyLinear = NEARLY_LINEAR * coupling.mdp().scenario().effort();
    double[] best = value.clone();
    double least = Double.POSITIVE_INFINITY;
    double before = Double.POSITIVE_INFINITY;
    int steps = FIRST_SAMPLED_STEPS;
    for (int stalled = 0; stalled < MAX_STALLED_CORRECTIONS; stalled++) {
      if (sweep() && tolerance < MAX_RESIDUAL) return true;
      if (residual < nearlyLinear) mixing.mix(value, rate);
      advance(rate, SampledLoop.STEP);
      if (sweep() && tolerance < MAX_RESIDUAL) return true;
      progress.iterated(sweeps, residual, tolerance);
      if (residual < least / 2) {
        least = residual;
        System.arraycopy(value, 0, best, 0, best.length);
        stalled = 0;
      }
      steps =
          residual < before
              ? Math.min(MAX_SAMPLED_STEPS, 2 * steps)
              : Math.max(FIRST_SAMPLED_STEPS, steps / 2);
      before = residual;
      loop.follow(coupling.meanActionDistribution(law));
      if (residual < nearlyLinear) mixing.mix(value, rate);
      advance(loop.accumulate(rate, steps), 1);
    }
    System.arraycopy(best, 0, value, 0, best.length);
    tolerance = 0;
    return false;
  }

  /**
   * Computes r and the law. Returns whether r is constant in each region, to within the tolerance.
   * The least and the greatest r are bounds on g.
   */
  private boolean sweep() {
    sweeps++;
    coupling.backup(t, value, rate, LawSink.into(law));
    boolean stable = true;
    double largest = 0;
    double scale = 1;
    for (int x = 0; x < rate.length; x++) {
      if (Double.isFinite(rate[x]) && Double.isFinite(value[x])) {
        largest = Math.max(largest, Math.abs(rate[x]));
        rate[x] -= value[x];
        scale = Math.max(scale, Math.min(1e3, Math.abs(rate[x])));
      } else {
        stable &= value[x] == Double.POSITIVE_INFINITY;
        value[x] = Double.POSITIVE_INFINITY;
        rate[x] = Double.POSITIVE_INFINITY;
      }
    }
    tolerance = TOLERANCE * scale + 32 * Math.ulp(largest);
    residual = regions.spread(rate);
    return stable && residual <= tolerance;
  }

  /**
   * States of one region may still have different rates, where some cannot reach the others. These
   * are final if no law can lead to lower ones: then T(V + τr) = V + τr + r however large τ is.
   */
  private boolean ratesAreFinal() {
    double[] ahead = rate.clone();
    regions.shiftToZero(ahead);
    Arrays.setAll(ahead, x -> value[x] + FAR_FUTURE * ahead[x]);
    double[] after = new double[ahead.length];
    coupling.backup(t, ahead, after, LawSink.NONE);
    double drift = distance(after, ahead) / FAR_FUTURE;
    double allowed =
        tolerance
            + 2
                * Arrays.stream(rate).filter(Double::isFinite).map(Math::abs).max().orElse(0)
                / FAR_FUTURE;
    if (drift > 10 * allowed) return false;
    residual = Math.max(drift, tolerance);
    return true;
  }

  private void advance(double[] step, double length) {
    for (int x = 0; x < value.length; x++) value[x] += length * step[x];
    regions.shiftToZero(value);
  }

  private static double distance(double[] a, double[] b) {
    double distance = 0;
    for (int x = 0; x < a.length; x++) {
      if (a[x] != b[x]) distance = Math.max(distance, Math.abs(a[x] - b[x]));
    }
    return distance;
  }

  /**
   * The cost that remains from each state, apart from a constant: the relative values V, plus a
   * large multiple of any excess of the state's g over the least. It is +∞ where the forbidden
   * states cannot be avoided.
   */
  public double[] costToGo() {
    double least = Arrays.stream(rate).min().orElseThrow();
    double[] remaining = value.clone();
    for (int x = 0; x < remaining.length; x++) {
      if (rate[x] - least > SAME_RATE * tolerance) remaining[x] += HELD_STEPS * (rate[x] - least);
    }
    return remaining;
  }

  /** The relative values V; +∞ where the forbidden states cannot be avoided. */
  public double[] values() {
    return value;
  }

  /** The cost g of a step, in the long run from each state. */
  public double[] rates() {
    return rate;
  }

  /** The stationary law, as [u][x]. */
  double[][] law() {
    return law;
  }

  /** How far T V − V is from a rate, at worst. */
  double residual() {
    return residual;
  }

  int sweeps() {
    return sweeps;
  }
}
