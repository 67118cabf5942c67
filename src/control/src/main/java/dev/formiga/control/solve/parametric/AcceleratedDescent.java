package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.scenario.Scenario;
import java.util.Comparator;

/**
 * Repeats a {@link Pass} until it gains nothing. Each pass starts a little further along the last
 * one's direction (Nesterov's momentum), and is thrown away if that ends at a higher cost. Every
 * first guess is improved roughly, and then the best is finished.
 */
final class AcceleratedDescent {
  static final int MAX_PASSES = 2000;

  /** Plain passes that gain less than this share of the cost end the design. */
  private static final double TOLERANCE = 1e-7;

  private static final double ROUGH_TOLERANCE = 1e-3;

  /** A cost nearer to 0 than this share of the effort counts as that much. */
  private static final double MIN_COST = 0.01;

  private final Scenario scenario;
  private final ParametricPolicy policy;

  private final int maxPasses;
  private final Progress progress;
  private int passes;

  /** Each step's parameters, their cost, and how much the latest pass changed it. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Candidate(double[][] thetas, double cost, double change) {}

  AcceleratedDescent(Scenario scenario, ParametricPolicy policy, int maxPasses, Progress progress) {
    this.scenario = scenario;
    this.policy = policy;

    this.maxPasses = maxPasses;
    this.progress = progress;
  }

  Candidate run(Pass pass) {
    Candidate rough =
        pass.starts().stream()
            .map(
                start ->
                    descend(
                        pass, new Candidate(start, Double.POSITIVE_INFINITY, 0), ROUGH_TOLERANCE))
            .min(Comparator.comparingDouble(Candidate::cost))
            .orElseThrow();
    return descend(pass, rough, TOLERANCE);
  }

  /** The number of passes in all runs so far. */
  int passes() {
    return passes;
  }

  /**
   * A small gain does not end the descent if gains are still growing, as they do while the damping
   * falls.
   */
  private Candidate descend(Pass pass, Candidate start, double tolerance) {
    Candidate here = new Candidate(start.thetas, start.cost, 0);
    double[][] before = here.thetas;
    for (int streak = 0; passes < maxPasses; ) {
      double momentum = Math.max(0, (streak - 1) / (streak + 2.0));
      double[][] trial = ahead(here.thetas, before, momentum);
      double cost = pass.improve(trial);
      double gain = here.cost - cost;
      progress.iterated(++passes, Math.abs(gain), TOLERANCE * scale(cost));
      boolean growing = gain > 1.5 * here.change;
      before = here.thetas;
      here =
          gain > 0
              ? new Candidate(trial, cost, gain)
              : new Candidate(before, here.cost, momentum > 0 ? 0 : Math.abs(gain));
      boolean small = gain <= tolerance * scale(here.cost);
      if (small && momentum == 0 && !growing) return here;
      streak = small ? 0 : streak + 1;
    }
    throw new NotConvergedException(
        scenario.location().near("controller").place(),
        "the parameters have not converged after "
            + passes
            + " passes; the last changed the cost by "
            + Numbers.show(here.change),
        "Use fewer features, or a larger effort");
  }

  /** The cost that a gain is compared with. */
  private double scale(double cost) {
    return Math.max(Math.abs(cost), MIN_COST * scenario.effort());
  }

  private double[][] ahead(double[][] thetas, double[][] before, double momentum) {
    double[][] ahead = new double[thetas.length][thetas[0].length];
    for (int t = 0; t < ahead.length; t++) {
      for (int k = 0; k < ahead[t].length; k++) {
        ahead[t][k] =
            Math.max(policy.lowerBound(k), thetas[t][k] + momentum * (thetas[t][k] - before[t][k]));
      }
    }
    return ahead;
  }
}
