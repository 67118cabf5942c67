package dev.formiga.control.solve.finite;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.model.kernel.Kernel;
import java.util.Arrays;
import java.util.Optional;

/** {@code initial: nominal}: where a uniform start ends up when every step follows C. */
final class StationaryDistribution {
  private static final double TOLERANCE = 1e-13;
  private static final int QUICK_STEPS = 200;
  private static final int MOST_STEPS = 1_000_000;

  /** The mean number of steps that one leap takes. */
  private static final double LEAP = 1e10;

  private StationaryDistribution() {}

  static double[] underIdeal(FiniteMdp problem) {
    if (problem.scenario().isAveraged()) {
      throw problem
          .scenario()
          .unsupported(
              "initial",
              "initial: nominal on a shared plant",
              "Give the first state's distribution");
    }
    double[][] law =
        Arrays.stream(problem.logIdealAction(0))
            .map(logs -> Arrays.stream(logs).map(Math::exp).toArray())
            .toArray(double[][]::new);
    Kernel kernel = problem.kernel(0);
    double[] share = new double[problem.states()];
    Arrays.fill(share, 1.0 / share.length);
    double[][] mass = new double[problem.actions()][share.length];
    double[] next = new double[share.length];
    for (int step = 0; step < MOST_STEPS; step++) {
      if (step == QUICK_STEPS) leap(kernel, law, share);
      kernel.advance(law, share, mass, next);
      if (!(normalize(next) > 1 - 1e-9)) {
        throw problem
            .ideals()
            .action()
            .node()
            .error(
                "ideal.action allows no action in some state, so it has no long run",
                "Forbid less, or give initial");
      }
      double change = 0;
      for (int x = 0; x < share.length; x++) {
        change += Math.abs(next[x] - share[x]);
        share[x] = (share[x] + next[x]) / 2; // half steps settle on periodic chains too
      }
      if (change < TOLERANCE) return share;
    }
    throw new NotConvergedException(
        problem.scenario().location().near("initial").place(),
        "the long run under ideal.action has not settled after " + MOST_STEPS + " steps",
        "Give the first state's distribution");
  }

  /** Moves far ahead at once, if the chain is sparse or small enough to factor. */
  private static void leap(Kernel kernel, double[][] law, double[] share) {
    Optional<Resolvent> resolvent =
        Resolvent.of(kernel, law).map(chain -> chain.factor(1 / LEAP, true));
    for (int i = 0; resolvent.isPresent() && i < 8; i++) {
      resolvent.get().solve(share);
      normalize(share);
    }
  }

  private static double normalize(double[] weights) {
    Arrays.setAll(weights, i -> Math.max(0, weights[i]));
    double sum = Arrays.stream(weights).sum();
    Arrays.setAll(weights, i -> weights[i] / sum);
    return sum;
  }
}
