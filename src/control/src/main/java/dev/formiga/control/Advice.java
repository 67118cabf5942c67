package dev.formiga.control;

import dev.formiga.control.io.Numbers;
import dev.formiga.control.plant.EquationsPlant;
import dev.formiga.control.plant.Normal;
import dev.formiga.control.scenario.Ideals;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.synthesis.Problem;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.numbers.gamma.Erfc;

/** What is legal in a scenario but will probably disappoint. */
public final class Advice {
  /** The share of a step's probability that a range may cut off before it is worth a word. */
  private static final double MUCH = 0.1;

  /**
   * Splitting between points blurs by about 0.4 of a cell, which swamps a step this much smaller.
   */
  private static final double SMALLEST_STEP_IN_CELLS = 0.25;

  private static final int MOST_PAIRS = 200_000;

  private Advice() {}

  /** One sentence for each doubt, with its place and its fix. */
  public static List<String> on(Scenario scenario) {
    List<String> advice = new ArrayList<>();
    if (scenario.plant() instanceof EquationsPlant plant && scenario.hasHorizon()) {
      Problem problem = new Problem(scenario);
      double[] weights = weights(problem);
      for (int d = 0; d < plant.next().size(); d++) {
        if (plant.states().axes().get(d).isRange()) judge(problem, plant, d, weights, advice);
      }
    }
    if (scenario.hasHorizon() && scenario.safeAction().orElse(null) instanceof SafeAction.Unset) {
      advice.add(
          scenario.root().file()
              + ": there is no safe_action, so the controller can be simulated but not run live.");
    }
    return advice;
  }

  /**
   * Where the plant is likely to be: half the start, half the ideal at its first and last steps.
   */
  private static double[] weights(Problem problem) {
    double[] weights = problem.initial().clone();
    Ideals.Finite ideals = problem.ideals();
    if (ideals.state() == null || ideals.conditional()) return weights;
    for (int t : new int[] {0, problem.scenario().schedule().steps() - 1}) {
      double[] cost = problem.stateCost(t);
      for (int x = 0; x < weights.length; x++) weights[x] += Math.exp(-cost[x]) / 2;
    }
    return weights;
  }

  private static void judge(
      Problem problem, EquationsPlant plant, int variable, double[] weights, List<String> advice) {
    Axis axis = plant.states().axes().get(variable);
    Normal law = plant.next().get(variable);
    Expression mean = law.mean().bind(plant.slots(), plant.constants());
    Expression std = law.std().bind(plant.slots(), plant.constants());
    double[][] logIdeal = problem.logIdealAction(0);
    double[] at = new double[plant.slots().size()];
    double total = 0;
    double clamped = 0;
    double squaredStep = 0;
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
    }
    String place = problem.scenario().root().get("plant").get("state").get(axis.name()).place();
    if (clamped > MUCH * total) {
      advice.add(
          String.format(
              Locale.ROOT,
              "%s: the range of %s clamps %.0f%% of the probability of a step. Widen it.",
              place,
              axis.name(),
              100 * clamped / total));
    }
    double step = Math.sqrt(squaredStep / total);
    if (step > 0 && step < SMALLEST_STEP_IN_CELLS * axis.spacing()) {
      advice.add(
          String.format(
              Locale.ROOT,
              "%s: the grid of %s is too coarse: its points are %s apart and a step moves it by about %.2g. Use %.0f points or more.",
              place,
              axis.name(),
              Numbers.show(axis.spacing()),
              step,
              Math.ceil((axis.max() - axis.min()) / step) + 1));
    }
  }

  /** The chance of lying outside an end that the mean exceeds by {@code excess}. */
  private static double beyond(double excess, double std) {
    return std > 0 ? Erfc.value(-excess / std / Math.sqrt(2)) / 2 : excess > 0 ? 1 : 0;
  }
}
