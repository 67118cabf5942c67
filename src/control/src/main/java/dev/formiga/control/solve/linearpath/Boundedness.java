package dev.formiga.control.solve.linearpath;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.linear.LinearStage;
import dev.formiga.control.solve.linear.LinearStages;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a cost that falls without bound. Nothing limits a linear plant's actions, so a local
 * minimum of such a cost is no answer. A <i>ray</i> is a sequence of actions that is tried at ever
 * larger sizes, with no noise.
 */
final class Boundedness {
  /** The sizes are 0, and then 1, 10, 100 and so on times the usual size of an action. */
  private static final int SIZES = 14;

  private static final int RANDOM_RAYS = 8;

  /** The steps that stand for an infinite horizon. */
  private static final int ENDLESS_STEPS = 32;

  /** A fall is unbounded if it is over so many efforts, and still grows nearly as the size does. */
  private static final double LARGE_FALL = 1e6;

  private static final double GROWTH = 5;

  private final Scenario scenario;
  private final LinearStages stages;
  private final StatedCost running;
  private final StatedCost last;
  private final int steps;

  /** Gives the sign and the relative size of an action at a step. */
  private interface Ray {
    double at(int t, int action);
  }

  private Boundedness(Scenario scenario, LinearStages stages) {
    this.scenario = scenario;
    this.stages = stages;
    running = StatedCost.running(scenario);
    last = StatedCost.last(scenario);
    steps = scenario.schedule().isEndless() ? ENDLESS_STEPS : scenario.schedule().horizon();
  }

  /** Tries each action held throughout and at the last steps alone, and then random sequences. */
  static void require(Scenario scenario, LinearStages stages) {
    Boundedness rays = new Boundedness(scenario, stages);
    for (int i = 0; i < scenario.plant().actions().dimension(); i++) {
      int chosen = i;
      for (int from : new int[] {0, rays.steps - 2, rays.steps - 1})
        rays.requireAlong((t, action) -> action == chosen && t >= from ? 1 : 0);
    }
    Noise random = new Noise(0, 0);
    for (int k = 0; k < RANDOM_RAYS; k++) rays.requireAlong((t, action) -> random.nextGaussian());
  }

  /** The first half of the items follows the ray, and the second half its opposite. */
  private void requireAlong(Ray ray) {
    int count = 2 * SIZES;
    double[] sizes = new double[count];
    Arrays.setAll(
        sizes, k -> k % SIZES == 0 ? 0 : (k < SIZES ? 0.1 : -0.1) * Math.pow(10, k % SIZES));
    double[] start = ((Ideals.Normal) scenario.ideals()).initial().mean().getDDRM().data;
    double[][] states = new double[start.length][count];
    for (int v = 0; v < start.length; v++) Arrays.fill(states[v], start[v]);
    double[][] actions = new double[scenario.plant().actions().dimension()][count];
    double[] totals = new double[count];
    for (int t = 0; t < steps; t++) {
      LinearStage stage = stages.at(t);
      for (int i = 0; i < actions.length; i++) {
        double size = ray.at(t, i) * stage.usualSize(i);
        Columns.affine(size, sizes, stage.action().mean().get(i), actions[i], count);
      }
      double[][] pairs =
          Stream.concat(Arrays.stream(states), Arrays.stream(actions)).toArray(double[][]::new);
      Columns.affine(1, running.at(t, pairs), totals, totals, count);
      states = new double[start.length][count];
      Columns.addProduct(stage.a().concatColumns(stage.b()).getDDRM(), pairs, states, count);
      addIdeal(stage.action(), scenario.effort(), actions, totals);
      addIdeal(stage.state(), 1, states, totals);
    }
    boolean blamesRunning = fallsWithoutBound(totals);
    Columns.affine(1, last.at(steps, states), totals, totals, count);
    if (!fallsWithoutBound(totals)) return;
    StatedCost blamed = blamesRunning ? running : last;
    throw blamed
        .location()
        .error(
            blamed.location().path()
                + " has no minimum: it falls without bound as the actions grow",
            "Bound its reward, as in tanh(x) for x, or add a cost that outgrows it");
  }

  private static void addIdeal(
      @Nullable NormalIdeal ideal, double weight, double[][] columns, double[] totals) {
    double[] point = new double[columns.length];
    for (int k = 0; ideal != null && k < totals.length; k++) {
      for (int v = 0; v < point.length; v++) point[v] = columns[v][k];
      totals[k] -= weight * ideal.logUpToConstant(point);
    }
  }

  /** Judges each direction at its largest size whose cost has not overflowed downwards. */
  private boolean fallsWithoutBound(double[] totals) {
    for (int zero = 0; zero < totals.length; zero += SIZES) {
      int k = zero + SIZES - 1;
      while (k > zero + 1 && totals[k] == Double.NEGATIVE_INFINITY) k--;
      double fall = totals[zero] - totals[k];
      if (fall > LARGE_FALL * scenario.effort() && fall > GROWTH * (totals[zero] - totals[k - 1]))
        return true;
    }
    return false;
  }
}
