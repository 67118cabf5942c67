package dev.formiga.control.solve.affine;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.DensityCost;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepEquations;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a step of a plant with no grid is charged. A clamped action has no density, so the law is
 * charged the divergence of its draw before that is clamped. A state variable is charged only if
 * the ideal has a normal for it, and without the infinite constant if it has no noise. Its entropy
 * is that of its normal noise alone, as if the outcome of any random variables were known.
 */
public final class AffineStageCost implements DensityCost {
  private final GridlessIdeals ideals;
  private final GaussianLaw law;
  private final GaussianLaw.GaussianSampler sampler;
  private final Schedule schedule;

  /** The step of the run at which the law begins. */
  private final long firstStep;

  private final double effort;
  private final ColumnExpression halfSquares;
  private final int[] charged;

  /** The std of each variable's noise, or nothing if some std names a random variable. */
  private final List<Quantity> noises;

  /** The step that averages over the outcomes in that case. */
  private final @Nullable DifferentiableStep randomStep;

  private final double[] point;
  private final double[] mean;

  /** The step for which the next two fields hold. */
  private int preparedStep = -1;

  private final double[] idealStds;

  /** The part of the law's divergence that does not depend on the state. */
  private double costOfDraw;

  /**
   * Charges a controller's law on a scenario's plant.
   *
   * @param varied the constants whose values the points carry
   */
  public AffineStageCost(Scenario scenario, List<String> varied, Controller followed) {
    Plant plant = scenario.plant();
    ideals = GridlessIdeals.of(plant, scenario.ideals());
    law = (GaussianLaw) followed.law();
    firstStep = followed.schedule().first();
    sampler = law.sampler();
    schedule = scenario.schedule();
    effort = scenario.effort();
    int n = plant.states().dimension();
    halfSquares =
        new ColumnExpression(
            ideals.arrival().halfSquares(),
            ideals.move() == null ? n : n + plant.variables().size());
    charged = IntStream.range(0, n).filter(ideals.arrival()::concerns).toArray();
    StepEquations equations = plant.stepEquations().orElseThrow();
    boolean hasRandomStd =
        equations.next().stream()
            .flatMap(next -> next.std().names(plant.scope()).stream())
            .anyMatch(equations.randomNames()::contains);
    randomStep = hasRandomStd ? new DifferentiableStep(equations, varied, 0) : null;
    noises =
        equations.next().stream()
            .filter(next -> !hasRandomStd)
            .map(next -> Quantity.of(next.std(), plant).withVaried(varied))
            .toList();
    point = new double[plant.slots().size()];
    mean = new double[plant.actions().dimension()];
    idealStds = new double[mean.length];
  }

  /** The mean of ln(s/S) on arriving at a step, less the ideal's half squares. */
  static double widths(GridlessIdeals ideals, int t, StepNoise noise) {
    double sum = 0;
    for (int v = 0; v < noise.covariance().numRows; v++) {
      if (ideals.arrival().concerns(v))
        sum += ideals.arrival().logWidth(v, t) - (0.5 + noise.logStd(v));
    }
    return sum;
  }

  /** A normal's entropy, less ½ ln 2π. */
  private static double entropy(double std) {
    return 0.5 + (std > 0 ? Math.log(std) : 0);
  }

  /** The whole divergence of the law from the ideal, at the state that was seen. */
  @Override
  public double logProbability(int step, double[] seen, double[] shift, double[] action) {
    if (!sampler.mean(step, seen, mean)) return Double.POSITIVE_INFINITY;
    if (step != preparedStep) prepare(step);
    for (int v = 0; v < seen.length; v++) point[v] = law.states().wrap(v, seen[v]);
    double sum = costOfDraw;
    for (int i = 0; i < mean.length; i++) {
      double z =
          law.actions().difference(i, mean[i] + shift[i], ideals.action().mean(i, point))
              / idealStds[i];
      sum += z * z / 2;
    }
    return sum;
  }

  private void prepare(int step) {
    preparedStep = step;
    int t = schedule.move(firstStep + step);
    point[point.length - 1] = t;
    costOfDraw = 0;
    for (int i = 0; i < mean.length; i++) {
      idealStds[i] = ideals.action().std(i, t);
      costOfDraw +=
          law.covariance(step, i, i) / (2 * idealStds[i] * idealStds[i])
              + ideals.action().logWidth(i, t)
              - entropy(law.factor(step, i, i));
    }
  }

  @Override
  public double effort(int t, double[] action, double logProbability) {
    return effort * logProbability;
  }

  @Override
  public void addMoves(int t, double[][] states, double[][] actions, Points next, double[] costs) {
    if (charged.length == 0) return;
    int count = costs.length;
    double[] slots = new double[ideals.arrival().slots.size()];
    slots[slots.length - 1] = t + 1;
    double[][] read = ideals.move() == null ? next.state : joined(next.state, states, actions);
    Columns.affine(1, halfSquares.evaluate(read, slots, count), costs, costs, count);
    if (randomStep != null) {
      addWidths(randomStep, t, joined(states, actions, next.constants), costs);
      return;
    }
    for (int v : charged) {
      double logWidth = ideals.arrival().logWidth(v, t + 1);
      double[] stds = noises.get(v).evaluate(t, states, actions, next.constants, count);
      double term = 0;
      for (int i = 0; i < count; i++) {
        if (i == 0 || stds[i] != stds[i - 1]) term = logWidth - entropy(stds[i]);
        costs[i] += term;
      }
    }
  }

  private static double[][] joined(double[][]... parts) {
    return Arrays.stream(parts).flatMap(Arrays::stream).toArray(double[][]::new);
  }

  /** Adds the {@link #widths} at points whose entries are given as [variable][item]. */
  private void addWidths(DifferentiableStep step, int t, double[][] columns, double[] costs) {
    double[] at = new double[columns.length + 1];
    at[columns.length] = t;
    for (int i = 0; i < costs.length; i++) {
      for (int j = 0; j < columns.length; j++) at[j] = columns[j][i];
      // Only the stds are read, so the rates are integrated in no substeps.
      costs[i] += widths(ideals, t + 1, step.noise(at, 0));
    }
  }
}
