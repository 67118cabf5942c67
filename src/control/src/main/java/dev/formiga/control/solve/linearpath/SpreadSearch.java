package dev.formiga.control.solve.linearpath;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.solve.linear.Coefficients;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Improves a law for a cost whose curvature changes within the spread of the runs. A law that knows
 * only the curvature on its path has no feedback against x⁴ at x = 0, or against a wall that the
 * path does not touch.
 *
 * <p>Among linear laws, the expected cost is stationary where the law is the best one for the
 * cost's slope and curvature <i>averaged over that law's own runs</i>. So each pass moves a
 * quadratic model of the cost towards those averages, as far as lowers the expected cost.
 */
final class SpreadSearch {
  private static final int MAX_PASSES = 300;

  /** The search ends once a pass gains less than this share of what the noise costs. */
  private static final double TOLERANCE = 1e-5;

  /** It also ends once so small a share of a change does not lower the cost. */
  private static final double LEAST_SHARE = 1e-3;

  /** The step of a difference, as a share of a variable's std. */
  private static final double STEP = 0.05;

  /** It is at least this share of the std a little later, or with no std of the value itself. */
  private static final double LEAST_STEP = 1e-3;

  /** Runs that diverge still have a spread of a useful size after so many steps. */
  private static final int EARLY_STEPS = 32;

  private final Phase phase;
  private final double effort;
  private Runs runs;
  private List<Coefficients> models;

  private SpreadSearch(Phase phase, Runs first, double effort) {
    this.phase = phase;
    this.effort = effort;
    runs = new Runs(first.law(), first.spreads(), Double.NaN);
    models = List.of();
  }

  /**
   * The best runs that it finds, which are never dearer than the first.
   *
   * @param notes gains a sentence if the search has run out of passes
   */
  static Runs improve(
      Phase phase, Runs first, double effort, Progress progress, List<String> notes) {
    SpreadSearch search = new SpreadSearch(phase, first, effort);
    List<MultivariateNormal> spreads = first.spreads();
    // The model on the path gives about the first law again, and the other one suits a divergence.
    search.tryModels(search.modelsOver(early(spreads, 0), early(spreads, 1)));
    search.tryModels(search.modelsOver(early(spreads, 1), early(spreads, 1)));
    if (search.models.isEmpty()) return first;
    if (!search.descend(progress))
      notes.add(
          "The cost was still falling after "
              + MAX_PASSES
              + " passes over the spread of the runs, so a better law exists.");
    return search.runs.isCheaperThan(first) ? search.runs : first;
  }

  /** The spreads with their covariances scaled, and with no growth after the early steps. */
  private static List<MultivariateNormal> early(List<MultivariateNormal> spreads, double scale) {
    return IntStream.range(0, spreads.size())
        .mapToObj(
            t -> {
              int size = spreads.get(t).mean().getNumRows();
              MultivariateNormal early = spreads.get(Math.min(t, EARLY_STEPS));
              return new MultivariateNormal(
                  spreads.get(t).mean(),
                  early.covariance().extractMatrix(0, size, 0, size).scale(scale));
            })
        .toList();
  }

  /** Returns whether the cost has stopped falling. */
  private boolean descend(Progress progress) {
    double share = 1;
    for (int pass = 1; pass <= MAX_PASSES; pass++) {
      List<Coefficients> averages = modelsOver(runs.spreads(), runs.spreads());
      double before = runs.cost();
      while (share >= LEAST_SHARE && !tryModels(towards(averages, share))) share /= 2;
      double gain = before - runs.cost();
      double tolerance = TOLERANCE * (costOfSpread(averages) + effort) * share;
      progress.iterated(pass, gain, tolerance);
      if (!(gain > tolerance)) return true;
      share = Math.min(1, 2 * share);
    }
    return false;
  }

  /** The size of what the spread adds to the costs, which no constant in them changes. */
  private double costOfSpread(List<Coefficients> averages) {
    double sum = 0;
    for (int k = 0; k < averages.size(); k++)
      sum += Math.abs(averages.get(k).curvature().mult(runs.spreads().get(k).covariance()).trace());
    return sum / 2;
  }

  private List<Coefficients> towards(List<Coefficients> averages, double share) {
    return IntStream.range(0, models.size())
        .mapToObj(k -> models.get(k).towards(averages.get(k), share))
        .toList();
  }

  /** Takes the best law for some models if it is cheaper, and returns whether it was. */
  private boolean tryModels(List<Coefficients> others) {
    Runs trial = phase.solve(others).orElse(runs);
    if (!trial.isCheaperThan(runs)) return false;
    runs = trial;
    models = others;
    return true;
  }

  /** The models over some spreads, with the steps of the differences taken from others. */
  private List<Coefficients> modelsOver(
      List<MultivariateNormal> spreads, List<MultivariateNormal> scales) {
    return IntStream.range(0, spreads.size())
        .mapToObj(k -> phase.model(k, spreads.get(k), steps(scales, k)))
        .toList();
  }

  /** The steps of the differences for one of some spreads. */
  static double[] steps(List<MultivariateNormal> spreads, int index) {
    MultivariateNormal spread = spreads.get(index);
    MultivariateNormal later =
        spreads.get(Math.max(index, Math.min(index + EARLY_STEPS, spreads.size() - 2)));
    double[] steps = new double[spread.mean().getNumRows()];
    Arrays.setAll(
        steps,
        j -> {
          double size = later.std(j) > 0 ? later.std(j) : Math.abs(spread.mean().get(j));
          return Math.max(STEP * spread.std(j), LEAST_STEP * (size > 0 ? size : 1));
        });
    return steps;
  }
}
