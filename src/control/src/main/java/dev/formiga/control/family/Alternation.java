package dev.formiga.control.family;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.io.Numbers;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.synthesis.Solution;
import dev.formiga.runtime.law.Law;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/**
 * Repeats a {@link Pass} until it gains nothing. Each pass starts a little further along the last
 * one's direction (Nesterov's momentum), and is thrown away if that ends at a higher cost.
 */
final class Alternation {
  static final int MOST_PASSES = 2000;

  /**
   * A plain pass that gains less than this share of the cost, or of the effort, ends the design.
   */
  private static final double TOLERANCE = 1e-7;

  private final Scenario scenario;
  private final Pass pass;
  private final IntToDoubleFunction lowest;
  private double[][] thetas;
  private double cost = Double.POSITIVE_INFINITY;
  private double gain = Double.POSITIVE_INFINITY;
  private int passes;

  Alternation(Scenario scenario, Pass pass, IntToDoubleFunction lowest) {
    this.scenario = scenario;
    this.pass = pass;
    this.lowest = lowest;
    thetas = pass.start();
  }

  /** Converges, and returns the solution with the law that {@code law} makes of the parameters. */
  Solution run(int mostPasses, Progress progress, Function<List<double[]>, Law> law) {
    double[][] before = thetas;
    for (int streak = 0; passes < mostPasses; progress.report(passes, 0)) {
      double momentum = Math.max(0, (streak - 1) / (streak + 2.0));
      double[][] trial = ahead(before, momentum);
      double reached = pass.improve(trial);
      passes++;
      gain = cost - reached;
      if (System.getProperty("trace") != null)
        System.err.println(passes + " " + streak + " " + reached + " " + gain);
      if (gain > 0) {
        before = thetas;
        thetas = trial;
        cost = reached;
      }
      boolean small = gain <= TOLERANCE * Math.max(Math.abs(cost), 0.01 * scenario.effort());
      if (small && momentum == 0) {
        return new Solution(law.apply(List.of(thetas)), pass.settle(thetas, cost))
            .with("residual", Math.abs(gain))
            .with("iterations", passes);
      }
      streak = small ? 0 : streak + 1;
    }
    throw new NotConvergedException(
        scenario.root().get("controller").place(),
        "the parameters have not converged after "
            + passes
            + " passes; the last changed the cost by "
            + Numbers.show(Math.abs(gain)),
        "Use fewer features, or a larger effort");
  }

  private double[][] ahead(double[][] before, double momentum) {
    double[][] ahead = new double[thetas.length][thetas[0].length];
    for (int t = 0; t < ahead.length; t++) {
      for (int k = 0; k < ahead[t].length; k++) {
        ahead[t][k] =
            Math.max(
                lowest.applyAsDouble(k), thetas[t][k] + momentum * (thetas[t][k] - before[t][k]));
      }
    }
    return ahead;
  }
}
