package dev.formiga.control.solve.affine;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.expr.NormalFormula;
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
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a step of a plant with no grid is charged. A clamped action has no density, so the law is
 * charged the divergence of its draw before that is clamped. A state variable is charged only if
 * the ideal has a normal for it, and without the infinite constant if it has no noise. Its entropy
 * is that of its normal noise alone, as if the outcome of any random variables were known.
 */
public final class AffineStageCost implements DensityCost {
  private static final String REACHED = "which a simulated run reached";

  private final GridlessIdeals ideals;
  private final GaussianLaw law;
  private final GaussianLaw.GaussianSampler sampler;
  private final Schedule schedule;

  /** The step of the run at which the law begins. */
  private final long firstStep;

  private final double effort;
  private final ColumnExpression halfSquares;
  private final int[] charged;

  /** The ideal state's std of each variable for which it varies, and otherwise null. */
  private final @Nullable ColumnExpression[] varyingStds;

  /** Whether some std of the ideal action varies. */
  private final boolean actionStdVaries;

  /** The std of each variable's noise, or nothing if some std names a random variable. */
  private final List<Quantity> noises;

  /** The step that averages over the outcomes in that case. */
  private final @Nullable DifferentiableStep randomStep;

  private final double[] point;
  private final double[] mean;

  /** The step for which the next two fields hold. If a std varies, they hold only at the point. */
  private int preparedStep = -1;

  private final double[] idealStds;

  /** The part of the law's divergence that does not depend on the means. */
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
    IdealNormals arrival = ideals.arrival();
    int columns = ideals.move() == null ? n : n + plant.variables().size();
    halfSquares = new ColumnExpression(arrival.halfSquares(), columns);
    varyingStds = new ColumnExpression[n];
    for (int v = 0; v < n; v++) {
      if (arrival.varies(v)) varyingStds[v] = new ColumnExpression(arrival.boundStd(v), columns);
    }
    actionStdVaries =
        IntStream.range(0, law.actions().dimension()).anyMatch(ideals.action()::varies);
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

  /** The mean of ln(s/S) less an ideal state's half squares, given each variable's log width. */
  static double widths(IdealNormals ideal, IntToDoubleFunction logWidth, StepNoise noise) {
    double sum = 0;
    for (int v = 0; v < noise.covariance().numRows; v++) {
      if (ideal.concerns(v)) sum += logWidth.applyAsDouble(v) - (0.5 + noise.logStd(v));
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
    for (int v = 0; v < seen.length; v++) point[v] = law.states().wrap(v, seen[v]);
    if (step != preparedStep || actionStdVaries) prepare(step);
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
      idealStds[i] = ideals.action().std(i, point);
      if (Double.isNaN(idealStds[i])) ideals.action().requireStd(i, point, REACHED);
      costOfDraw +=
          law.covariance(step, i, i) / (2 * idealStds[i] * idealStds[i])
              + ideals.action().logWidth(i, point)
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
    double[] slots = ideals.arrival().slotsAt(t + 1);
    double[][] read = ideals.move() == null ? next.state : joined(next.state, states, actions);
    Columns.affine(1, halfSquares.evaluate(read, slots, count), costs, costs, count);
    double[] logWidths = new double[varyingStds.length];
    for (int v : charged) {
      ColumnExpression varying = varyingStds[v];
      if (varying == null) logWidths[v] = ideals.arrival().logWidth(v, slots);
      else addLogStds(v, varying.evaluate(read, slots, count), read, slots, costs);
    }
    if (randomStep != null) {
      addWidths(randomStep, t, joined(states, actions, next.constants), logWidths, costs);
      return;
    }
    for (int v : charged) {
      double[] stds = noises.get(v).evaluate(t, states, actions, next.constants, count);
      double term = 0;
      for (int i = 0; i < count; i++) {
        if (i == 0 || stds[i] != stds[i - 1]) term = logWidths[v] - entropy(stds[i]);
        costs[i] += term;
      }
    }
  }

  /** Adds the logarithms of a variable's ideal stds, which were computed from columns and slots. */
  private void addLogStds(int v, double[] stds, double[][] read, double[] slots, double[] costs) {
    for (int i = 0; i < costs.length; i++) {
      costs[i] += Math.log(stds[i]);
      if (NormalFormula.isIdealStd(stds[i])) continue;
      double[] at = slots.clone();
      for (int j = 0; j < read.length; j++) at[j] = read[j][i];
      ideals.arrival().requireStd(v, at, REACHED);
    }
  }

  private static double[][] joined(double[][]... parts) {
    return Arrays.stream(parts).flatMap(Arrays::stream).toArray(double[][]::new);
  }

  /** Adds the given widths less the noise's entropy, at points laid out as [variable][item]. */
  private void addWidths(
      DifferentiableStep step, int t, double[][] columns, double[] logWidths, double[] costs) {
    double[] at = new double[columns.length + 1];
    at[columns.length] = t;
    for (int i = 0; i < costs.length; i++) {
      for (int j = 0; j < columns.length; j++) at[j] = columns[j][i];
      // Only the stds are read, so the rates are integrated in no substeps.
      costs[i] += widths(ideals.arrival(), v -> logWidths[v], step.noise(at, 0));
    }
  }
}
