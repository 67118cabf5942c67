package dev.formiga.control.step;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The mean of a plant's next state, and its exact derivatives by the state, the action and some
 * constants. A <i>point</i> holds a value for each of {@link StepEquations#slots}. If each outcome
 * of the random variables has the chance p and leads to f, then
 *
 * <pre>
 * mean = Σ p·f;   ∇mean = Σ (p·∇f + f·∇p)
 * </pre>
 *
 * <p>Rates are integrated in equal substeps. The caller chooses their number, so that the result is
 * a smooth function of the point. An instance serves one thread and allocates nothing for a mean or
 * its derivatives.
 */
public final class DifferentiableStep {
  /** The most substeps that {@link #substeps} gives. */
  private static final int MAX_SUBSTEPS = 1024;

  /** The error within which a plant's rates are integrated. */
  public static final double ACCURACY = 1e-6;

  /**
   * Across a jump in a rate, the error falls only as fast as the substeps' length. So from this
   * many substeps on, an error of {@link #JUMP_ACCURACY} will do.
   */
  private static final int MANY_SUBSTEPS = 64;

  private static final double JUMP_ACCURACY = 1e-3;

  /** How far a nearby point is, as a share of each range. */
  private static final double NEARBY = 0.01;

  private final StepEquations equations;
  private final int n;
  private final int width;
  private final int[] rateVariables;

  /** How far a nearby point is in each state and action variable. */
  private final double[] nearbyOffsets;

  final OutcomeStep step;

  /** Its chances are those of the last point whose mean was taken. */
  final Outcomes outcomes;

  // The likeliest outcome's f, from which the others are measured, and one outcome's f, ∇f and ∇p.
  private final double[] likeliest;
  private final double[] outcomeNext;
  private final double[] outcomeJacobian;
  private final double[] chanceSlope;

  /** A step that is differentiated by the state and the action. */
  public DifferentiableStep(StepEquations equations) {
    this(equations, List.of(), 0);
  }

  /**
   * A step whose points also hold some constants or signals, in place of the scope's values. A
   * constant that is defined by one of them keeps the scope's value.
   *
   * @param differentiated how many of those inputs, from the first on, have derivatives too
   */
  public DifferentiableStep(StepEquations equations, List<String> inputs, int differentiated) {
    this(
        equations,
        equations.slots(inputs),
        equations.next().size() + equations.actions().dimension() + differentiated,
        null);
  }

  private DifferentiableStep(
      StepEquations equations, List<String> slots, int width, @Nullable DifferentiableStep other) {
    this.equations = equations;
    this.width = width;
    n = equations.next().size();
    rateVariables = IntStream.range(0, n).filter(equations.rates()::get).toArray();
    nearbyOffsets = other == null ? nearbyOffsets(equations) : other.nearbyOffsets;
    step = other == null ? new OutcomeStep(equations, slots, width) : other.step.copy();
    outcomes = other == null ? new Outcomes(equations, slots, width) : other.outcomes.copy();
    likeliest = new double[n];
    outcomeNext = new double[n];
    outcomeJacobian = new double[isRandom() ? n * width : 0];
    chanceSlope = new double[width];
  }

  private static double[] nearbyOffsets(StepEquations equations) {
    int n = equations.states().dimension();
    double[] offsets = new double[n + equations.actions().dimension()];
    for (int j = 0; j < offsets.length; j++) {
      Axis axis = j < n ? equations.states().axis(j) : equations.actions().axis(j - n);
      // The offsets differ, so that the point also changes for a plant that depends only on
      // differences.
      if (axis != null) offsets[j] = NEARBY * (axis.max() - axis.min()) * Math.cos(2.4 * j);
    }
    return offsets;
  }

  /** The same step for another thread. It shares the compiled code. */
  public DifferentiableStep copy() {
    return new DifferentiableStep(equations, List.of(), width, this);
  }

  /** The number of entries of a point, from the first on, by which the step is differentiated. */
  public int width() {
    return width;
  }

  /** Whether the plant has random variables. */
  public boolean isRandom() {
    return !equations.random().isEmpty();
  }

  /** Writes the mean of the next state, with each periodic variable within its range. */
  public void mean(double[] point, int substeps, double[] next) {
    if (!isRandom()) {
      step.mean(point, substeps, next);
      return;
    }
    int first = beginSum(point, substeps, next);
    for (int k = 0; k < outcomes.count; k++) {
      double chance = outcomes.select(k, step.drawn);
      if (chance == 0 || k == first) continue;
      step.mean(point, substeps, outcomeNext);
      for (int v = 0; v < n; v++) next[v] += chance * fromLikeliest(v);
    }
    endSum(next);
  }

  /**
   * Writes the mean of the next state, and its derivatives.
   *
   * @param jacobian receives a row of {@link #width} entries for each state variable
   */
  public void linearize(double[] point, int substeps, double[] next, double[] jacobian) {
    if (!isRandom()) {
      step.linearize(point, substeps, next, jacobian);
      return;
    }
    beginSum(point, substeps, next);
    Arrays.fill(jacobian, 0, n * width, 0);
    for (int k = 0; k < outcomes.count; k++) {
      double chance = outcomes.select(k, step.drawn);
      outcomes.slope(chanceSlope);
      if (chance == 0 && Vectors.norm(chanceSlope) == 0) continue;
      step.linearize(point, substeps, outcomeNext, outcomeJacobian);
      // A weight of 0 may be there to keep an outcome from where its equations are undefined.
      if (chance == 0 && !Vectors.isFinite(outcomeNext)) continue;
      for (int v = 0; v < n; v++) {
        double moved = fromLikeliest(v);
        next[v] += chance * moved;
        for (int j = 0, at = v * width; j < width; j++, at++)
          jacobian[at] += moved * chanceSlope[j] + (chance == 0 ? 0 : chance * outcomeJacobian[at]);
      }
    }
    endSum(next);
  }

  /**
   * Begins a sum over the outcomes, and returns the likeliest. The others are measured from where
   * that one leads, so that a periodic variable is averaged the short way round.
   */
  private int beginSum(double[] point, int substeps, double[] sum) {
    int first = outcomes.evaluate(point);
    double chance = outcomes.select(first, step.drawn);
    step.mean(point, substeps, likeliest);
    Arrays.fill(sum, 0, n, chance > 0 ? 0 : Double.NaN);
    return first;
  }

  private double fromLikeliest(int variable) {
    return equations.states().difference(variable, outcomeNext[variable], likeliest[variable]);
  }

  private void endSum(double[] sum) {
    for (int v = 0; v < n; v++) sum[v] = equations.states().wrap(v, likeliest[v] + sum[v]);
  }

  /** Whether every mean and rate is finite at a point, for every outcome that is possible there. */
  public boolean isDefined(double[] point) {
    outcomes.evaluate(point);
    for (int k = 0; k < outcomes.count; k++) {
      double chance = outcomes.select(k, step.drawn);
      if (chance != 0 && !(chance > 0 && step.isDefined(point))) return false;
    }
    return true;
  }

  /** Refuses wrong weights at a point's step, among those that name no state and no action. */
  public void requireFixedWeights(double[] point) {
    outcomes.requireFixedWeights(point);
  }

  /** How the next state scatters about its mean. */
  public StepNoise noise(double[] point, int substeps) {
    StepNoise noise = new StepNoise(equations);
    double[] mean = new double[n];
    double[] stds = new double[n];
    if (isRandom()) mean(point, substeps, mean);
    for (int k = 0; k < outcomes.count; k++) {
      double chance = outcomes.select(k, step.drawn);
      if (chance == 0) continue;
      step.stds(point, stds);
      noise.addNormal(chance, stds);
      if (!isRandom()) break;
      double[] deviation = new double[n];
      step.mean(point, substeps, deviation);
      Arrays.setAll(deviation, v -> equations.states().difference(v, deviation[v], mean[v]));
      noise.addDeviation(chance, deviation);
    }
    return noise;
  }

  /**
   * The fewest substeps, from a given number on, that integrate the rates at a point within an
   * error such as {@link #ACCURACY}. For a variable whose range is below 1, the error is a share of
   * that range.
   *
   * @return 0 if even 1,024 are too few, or if the rates are undefined
   */
  public int substeps(double[] point, int least, double error) {
    if (rateVariables.length == 0) return least;
    if (!isRandom()) return substepsOfOutcome(point, least, error);
    // The errors of different outcomes may cancel in the mean, so each is tried by itself.
    outcomes.evaluate(point);
    int count = least;
    for (int k = 0; k < outcomes.count && count > 0; k++) {
      double chance = outcomes.select(k, step.drawn);
      if (chance != 0) count = chance > 0 ? substepsOfOutcome(point, count, error) : 0;
    }
    return count;
  }

  private int substepsOfOutcome(double[] point, int least, double error) {
    double[] coarse = new double[n];
    double[] fine = new double[coarse.length];
    for (int count = least, fineCount = 0; count <= MAX_SUBSTEPS; count += Math.max(1, count / 2)) {
      if (count == fineCount) System.arraycopy(fine, 0, coarse, 0, fine.length);
      else step.mean(point, count, coarse);
      fineCount = 2 * count;
      step.mean(point, fineCount, fine);
      if (gap(coarse, fine) <= (count < MANY_SUBSTEPS ? error : Math.max(error, JUMP_ACCURACY)))
        return count;
    }
    return 0;
  }

  /**
   * Like {@link #substeps}, but enough for the derivatives too. A plant at rest is integrated
   * exactly in one substep, so a point nearby is also tried, if the step is defined there.
   */
  public int substepsAround(double[] point, int least, double error) {
    double[] nearby = point.clone();
    for (int j = 0; j < nearbyOffsets.length; j++) nearby[j] += nearbyOffsets[j];
    int there = isDefined(nearby) ? substeps(nearby, least, error) : least;
    return substeps(point, Math.max(least, there), error);
  }

  private double gap(double[] coarse, double[] fine) {
    Space states = equations.states();
    double most = 0;
    for (int v : rateVariables) {
      Axis axis = states.axis(v);
      double unit = axis == null || axis.size() == 1 ? 1 : Math.min(1, axis.max() - axis.min());
      double gap = Math.abs(states.difference(v, coarse[v], fine[v]));
      most = Math.max(most, gap / Math.max(unit, Math.abs(fine[v]) / 1000));
    }
    return most;
  }
}
