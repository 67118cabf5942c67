package dev.formiga.control.solve.finite;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import java.util.Arrays;
import java.util.Optional;

/** {@code initial: nominal}: where a uniform start ends up when every step follows C. */
final class StationaryDistribution {
  private static final double TOLERANCE = 1e-13;
  private static final int QUICK_STEPS = 200;
  private static final int MAX_STEPS = 1_000_000;

  /** The mean number of steps that one implicit step stands for. */
  private static final double IMPLICIT_STEP = 1e10;

  private StationaryDistribution() {}

  static double[] underIdeal(FiniteMdp mdp) {
    if (mdp.scenario().isAveraged()) {
      throw mdp.scenario()
          .unsupported(
              "initial",
              "initial: nominal on a shared plant",
              "Give the first state's distribution");
    }
    double[][] law =
        Arrays.stream(mdp.logIdealAction(0))
            .map(logs -> Arrays.stream(logs).map(Math::exp).toArray())
            .toArray(double[][]::new);
    Kernel kernel = mdp.kernel(0);
    double[] distribution = new double[mdp.states()];
    Arrays.fill(distribution, 1.0 / distribution.length);
    double[][] mass = new double[mdp.actions()][distribution.length];
    double[] next = new double[distribution.length];
    for (int step = 0; step < MAX_STEPS; step++) {
      if (step == QUICK_STEPS) implicitSteps(kernel, law, distribution);
      kernel.advance(law, distribution, mass, next);
      if (!(Vectors.normalize(next) > 1 - 1e-9)) {
        throw mdp.ideals()
            .action()
            .location()
            .error(
                "ideal.action allows no action in some state, so it has no long run",
                "Forbid less, or give initial");
      }
      double change = 0;
      for (int x = 0; x < distribution.length; x++) {
        change += Math.abs(next[x] - distribution[x]);
        distribution[x] =
            (distribution[x] + next[x]) / 2; // half steps converge on periodic chains too
      }
      if (change < TOLERANCE) return distribution;
    }
    throw new NotConvergedException(
        mdp.scenario().location().near("initial").place(),
        "the long run under ideal.action has not settled after " + MAX_STEPS + " steps",
        "Give the first state's distribution");
  }

  /** Moves far ahead at once, if the chain is sparse or small enough to factor. */
  private static void implicitSteps(Kernel kernel, double[][] law, double[] distribution) {
    Optional<Resolvent> resolvent =
        Resolvent.of(kernel, law).map(chain -> chain.factor(1 / IMPLICIT_STEP, true));
    for (int i = 0; resolvent.isPresent() && i < 8; i++) {
      resolvent.get().solve(distribution);
      Vectors.normalize(distribution);
    }
  }
}
