package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** One step's cost as a function of its parameters: L(θ) = Σ_x μ(x)·w·D(c_θ(·|x) ‖ c̃(·|x)). */
final class StepLoss {
  /** The most pieces of a sum. They depend on the sizes alone, so any number of threads agree. */
  private static final int MAX_PIECES = 64;

  private static final int FIRST_STEPS = 50;
  private static final double FIRST_TOLERANCE = 1e-4;

  /** The share of a first fit's weight that goes to all states alike. */
  private static final double UNIFORM_SHARE = 0.1;

  /** After L is computed, c_θ as [u][x]; zeros at a state with no safe action. */
  final double[][] law;

  /** After L is computed, w·D(c_θ ‖ c̃) at each state; +∞ at one with no safe action. */
  final double[] value;

  private final ParametricPolicy policy;
  private final BaseMeasure base;
  private final double effort;
  private final int blockSize;
  private final int piece;

  /** Each thread keeps its scratch space, which then stays in that core's cache. */
  private final Map<Thread, Scratch> scratches = new ConcurrentHashMap<>();

  private record Scratch(LawBlock block, ParametricPolicy.Evaluator evaluator) {}

  StepLoss(FiniteMdp mdp, ParametricPolicy policy, BaseMeasure base) {
    this.policy = policy;
    this.base = base;
    effort = mdp.scenario().effort();
    law = new double[mdp.actions()][mdp.states()];
    value = new double[mdp.states()];
    blockSize = LawBlock.size(mdp.states(), mdp.actions());
    piece = blockSize * (1 + mdp.states() / blockSize / MAX_PIECES);
  }

  /** L(θ). */
  double cost(int t, double[] theta, double[] weights, TiltedIdeal tilted) {
    return compute(t, x -> base.row(t, x), theta, weights, tilted, false).value;
  }

  /**
   * L(θ), its gradient, and w times the Fisher metric, which is its Hessian where the fit is exact.
   */
  CostGradient derivatives(int t, double[] theta, double[] weights, TiltedIdeal tilted) {
    return compute(t, x -> base.row(t, x), theta, weights, tilted, true);
  }

  /**
   * A rough first fit, mostly where the marginal lies. It starts from the guess, unless the
   * spread-out first law costs less.
   */
  double[] fit(int t, double[] guess, double[] marginal, TiltedIdeal tilted, NaturalStep step) {
    double[] weights =
        Arrays.stream(marginal)
            .map(
                share -> (1 - UNIFORM_SHARE) * Math.max(0, share) + UNIFORM_SHARE / marginal.length)
            .toArray();
    double[] spreadOut = policy.start(theta -> cost(t, theta, weights, tilted));
    double[] latest = {cost(t, spreadOut, weights, tilted)};
    ToDoubleFunction<double[]> cost =
        theta -> {
          latest[0] = cost(t, theta, weights, tilted);
          return latest[0];
        };
    double[] theta = guess;
    CostGradient derivatives = derivatives(t, theta, weights, tilted);
    if (!(derivatives.value <= latest[0])) {
      theta = spreadOut;
      derivatives = derivatives(t, theta, weights, tilted);
    }
    for (int i = 0; i < FIRST_STEPS; i++) {
      latest[0] = derivatives.value;
      theta = step.from(theta, derivatives, cost);
      if (derivatives.value - latest[0] <= FIRST_TOLERANCE * effort) break;
      derivatives = derivatives(t, theta, weights, tilted);
    }
    return theta;
  }

  /** The metric of a law that is spread over all states and actions, so it never degenerates. */
  double[][] dampingMetric(int t) {
    double[] flat = new double[law.length];
    double[] weights = new double[value.length];
    Arrays.fill(weights, 1.0 / weights.length);
    double[][] zeros = new double[law.length][blockSize];
    TiltedIdeal untilted = (block, withDerivatives) -> block.compareWith(zeros, 0);
    return compute(t, x -> flat, policy.start(), weights, untilted, true).metric;
  }

  /** Sets {@link #law} to μ(x)·c_θ(u|x), leaving out what is below {@code least}. */
  double[][] flow(int t, double[] theta, double[] marginal, double least) {
    policy.table().select(t);
    Parallel.ranges(
        value.length,
        blockSize,
        (from, to) -> {
          if (Arrays.stream(marginal, from, to).allMatch(share -> share <= least)) {
            for (double[] column : law) Arrays.fill(column, from, to, 0);
            return;
          }
          LawBlock block = evaluate(x -> base.row(t, x), theta, from, to, false).block;
          for (int u = 0; u < law.length; u++)
            writeFlow(marginal, block.states.law[u], least, from, to, law[u]);
        });
    return law;
  }

  private static void writeFlow(
      double[] marginal, double[] probabilities, double least, int from, int to, double[] out) {
    for (int x = from; x < to; x++) {
      double flow = marginal[x] * probabilities[x - from];
      out[x] = flow > least ? flow : 0;
    }
  }

  private CostGradient compute(
      int t,
      IntFunction<double[]> logBase,
      double[] theta,
      double[] weights,
      TiltedIdeal tilted,
      boolean withDerivatives) {
    policy.table().select(t);
    CostGradient[] parts = new CostGradient[(value.length + piece - 1) / piece];
    Parallel.ranges(
        value.length,
        piece,
        (from, to) -> {
          CostGradient part = new CostGradient(withDerivatives ? theta.length : 0);
          for (int first = from; first < to; first += blockSize) {
            Scratch scratch =
                evaluate(logBase, theta, first, Math.min(to, first + blockSize), true);
            tilted.compare(scratch.block, withDerivatives);
            part.value += record(scratch.block, weights);
            if (!withDerivatives) continue;
            scratch.evaluator.add(scratch.block, part);
            tilted.addCurvature(scratch.block, scratch.evaluator, part);
          }
          parts[from / piece] = part;
        });
    for (int i = 1; i < parts.length; i++) parts[0].add(parts[i]);
    return parts[0];
  }

  /** Puts c_θ on some states into this thread's scratch space. */
  private Scratch evaluate(
      IntFunction<double[]> logBase, double[] theta, int from, int to, boolean withLogs) {
    Scratch scratch =
        scratches.computeIfAbsent(
            Thread.currentThread(),
            thread ->
                new Scratch(new LawBlock(law.length, blockSize), policy.evaluator(blockSize)));
    scratch.block.cover(from, to, logBase);
    scratch.evaluator.law(theta, scratch.block, withLogs);
    scratch.block.clearInfeasible();
    return scratch;
  }

  /** Records a block's law and values, gives it its weights, and returns its part of L. */
  private double record(LawBlock block, double[] weights) {
    int first = block.states.first();
    int n = block.states.count();
    for (int u = 0; u < law.length; u++) System.arraycopy(block.states.law[u], 0, law[u], first, n);
    for (int i = 0; i < n; i++) {
      value[first + i] =
          block.feasible[i] ? effort * block.divergence[i] : Double.POSITIVE_INFINITY;
      block.weights[i] = effort * weights[first + i];
    }
    return Vectors.dot(block.weights, block.divergence, n);
  }
}
