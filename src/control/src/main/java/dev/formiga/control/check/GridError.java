package dev.formiga.control.check;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.plants.equations.DiscreteVariables;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.model.plants.equations.NormalFormula;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.numbers.gamma.Erfc;

/**
 * How far the design model of one range departs from its equation, where the plant is likely to be.
 *
 * @param axis the range
 * @param discrete whether the true plant also stays on the range's points
 * @param clamped the share of a step's probability that falls outside the range
 * @param step the RMS size of a step
 * @param noise the RMS of the equation's {@code std}
 */
public record GridError(Axis axis, boolean discrete, double clamped, double step, double noise) {
  /** The share of a step's probability that a range may cut off before it is worth a word. */
  private static final double MUCH = 0.1;

  /**
   * Splitting between points blurs by about 0.4 of a cell, which swamps a step this much smaller.
   */
  private static final double SMALLEST_STEP_IN_CELLS = 0.25;

  private static final int MOST_PAIRS = 200_000;

  /** Measures each range of a plant of equations. Other plants have none. */
  public static List<GridError> of(FiniteMdp problem) {
    if (!(problem.plant() instanceof EquationsPlant plant)) return List.of();
    List<GridError> errors = new ArrayList<>();
    double[] weights = weights(problem);
    boolean[] discrete = DiscreteVariables.of(problem.scenario(), List.of());
    for (int v = 0; v < discrete.length; v++) {
      if (plant.states().axes().get(v).isRange())
        errors.add(measure(problem, plant, v, discrete[v], weights));
    }
    return errors;
  }

  /** Whether the range cuts off much of a step's probability. */
  public boolean clampsMuch() {
    return clamped > MUCH;
  }

  /** Whether splitting between points blurs the variable by more than a step moves it. */
  public boolean isTooCoarse() {
    return !discrete && step > 0 && step < SMALLEST_STEP_IN_CELLS * axis.spacing();
  }

  /** The number of points that would be one step apart. */
  public double pointsNeeded() {
    return Math.ceil((axis.max() - axis.min()) / step) + 1;
  }

  /**
   * Where the plant is likely to be: half the start, half the ideal at its first and last steps.
   */
  private static double[] weights(FiniteMdp problem) {
    double[] weights = problem.initial().clone();
    Ideals.Finite ideals = problem.ideals();
    if (ideals.state() == null || ideals.conditional()) return weights;
    for (int t : new int[] {0, problem.scenario().schedule().steps() - 1}) {
      double[] cost = problem.stateCost(t);
      for (int x = 0; x < weights.length; x++) weights[x] += Math.exp(-cost[x]) / 2;
    }
    return weights;
  }

  private static GridError measure(
      FiniteMdp problem, EquationsPlant plant, int variable, boolean discrete, double[] weights) {
    Axis axis = plant.states().axes().get(variable);
    NormalFormula law = plant.next().get(variable);
    Expression mean = law.mean().bind(plant.slots(), plant.constants());
    Expression std = law.std().bind(plant.slots(), plant.constants());
    double[][] logIdeal = problem.logIdealAction(0);
    double[] at = new double[plant.slots().size()];
    double total = 0;
    double clamped = 0;
    double squaredStep = 0;
    double variance = 0;
    long pairs = (long) problem.states() * problem.actions();
    for (long i = 0; i < Math.min(pairs, MOST_PAIRS); i++) {
      long pair =
          pairs <= MOST_PAIRS ? i : i * 2_654_435_761L % pairs; // a prime stride samples evenly
      int x = (int) (pair / problem.actions());
      int u = (int) (pair % problem.actions());
      plant.states().point(x, at, 0);
      plant.actions().point(u, at, plant.states().dimension());
      double weight = weights[x] * Math.exp(logIdeal[u][x]);
      double next = mean.evaluate(at);
      double spread = std.evaluate(at);
      double half = axis.spacing() / 2;
      total += weight;
      clamped +=
          weight
              * (beyond(axis.min() - half - next, spread)
                  + beyond(next - axis.max() - half, spread));
      squaredStep += weight * (Math.pow(next - at[variable], 2) + spread * spread);
      variance += weight * spread * spread;
    }
    return new GridError(
        axis,
        discrete,
        clamped / total,
        Math.sqrt(squaredStep / total),
        Math.sqrt(variance / total));
  }

  /** The chance of lying outside an end that the mean exceeds by {@code excess}. */
  private static double beyond(double excess, double std) {
    return std > 0 ? Erfc.value(-excess / std / Math.sqrt(2)) / 2 : excess > 0 ? 1 : 0;
  }
}
