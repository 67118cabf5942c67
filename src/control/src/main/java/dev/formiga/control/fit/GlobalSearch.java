package dev.formiga.control.fit;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.step.DifferentiableStep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.rng.sampling.ArraySampler;
import org.jspecify.annotations.Nullable;

/**
 * Searches with roughly integrated rates from the guess and from starts that are scattered between
 * the limits, and then refines the best few optima. The result does not depend on the number of
 * threads.
 */
final class GlobalSearch {
  /** An optimum whose log-likelihood is within this of the best is about as good. */
  static final double NEAR_BEST = 3;

  /** Optima whose log-likelihoods differ by less than this are equally good. */
  private static final double TIE = 1e-3;

  private static final double ROUGH_ERROR = 1e-4;
  private static final double ROUGH_TOLERANCE = 1e-2;
  private static final double FINE_TOLERANCE = 1e-7;
  private static final int ROUGH_EVALUATIONS = 80;
  private static final int FINE_EVALUATIONS = 300;

  /** A rough search may take this many times the substeps of the guess. */
  private static final int SUBSTEP_FACTOR = 4;

  private static final int LEAST_BUDGET = 32;

  /** How often a start at which the model is undefined is moved halfway to the guess. */
  private static final int MOVES_TO_GUESS = 6;

  /** Further batches of starts follow until so many have reached the best optimum. */
  private static final int AGREEING = 3;

  private static final int MOST_BATCHES = 4;

  /** The most optima that are refined. */
  private static final int MAX_REFINED = 4;

  /**
   * A refined optimum.
   *
   * @param substeps those with which the likelihood is accurate and smooth around it
   */
  record Optimum(Score score, List<Substeps> substeps, boolean converged) {}

  private final LogLikelihood likelihood;
  private final SearchSpace space;
  private final double[] guess;

  /** Where each start led. */
  private final List<Score> ends = new ArrayList<>();

  private final SplittableRandom random = new SplittableRandom(1);
  private int starts;
  private @Nullable String failure;

  GlobalSearch(LogLikelihood likelihood, double[] guess) {
    this.likelihood = likelihood;
    space = likelihood.space;
    this.guess = space.clamp(guess);
  }

  /** The distinct optima that are about as good as the best, best first. There may be none. */
  List<Optimum> run(int leastStarts, Progress progress) {
    List<Substeps> substeps = likelihood.substeps(ROUGH_ERROR, Double.POSITIVE_INFINITY);
    Score atGuess = likelihood.at(guess, substeps);
    failure = atGuess.failure;
    double usual = substeps.stream().mapToDouble(Substeps::mean).max().orElseThrow();
    double budget = Math.max(LEAST_BUDGET, SUBSTEP_FACTOR * usual);
    if (atGuess.isDefined()) ends.add(maximize(atGuess, budget));
    starts = 1;
    progress.report(starts, leastStarts + 1L);
    searchFromScattered(leastStarts - 1, budget, progress);
    while (leastStarts > 1 && starts < MOST_BATCHES * leastStarts && !isSettled())
      searchFromScattered(leastStarts, budget, progress);
    return refined();
  }

  private void searchFromScattered(int count, double budget, Progress progress) {
    double[][] scattered = scatter(count);
    Score[] found = new Score[count];
    AtomicInteger done = new AtomicInteger(starts);
    starts += count;
    Thread caller = Thread.currentThread();
    Parallel.forEach(
        count,
        i -> {
          found[i] = searchNear(scattered[i], budget);
          int finished = done.incrementAndGet();
          if (Thread.currentThread().equals(caller)) progress.report(finished, starts + 1L);
        });
    Arrays.stream(found).filter(Score::isDefined).forEach(ends::add);
  }

  /** An optimum that few starts reach suggests that there are others which none has reached. */
  private boolean isSettled() {
    return !ends.isEmpty() && startsReaching(bestFirst(ends).get(0)) >= AGREEING;
  }

  /** What was undefined at the guess, or else where an optimum was to be refined; or null. */
  @Nullable String failure() {
    return failure;
  }

  int starts() {
    return starts;
  }

  /** The number of starts that ended about as well as an optimum. */
  int startsReaching(Score optimum) {
    return (int)
        ends.stream()
            .filter(
                end ->
                    isNear(optimum, end) || end.logLikelihood > optimum.logLikelihood - NEAR_BEST)
            .count();
  }

  /** A Latin hypercube: each constant has one start in each equal part of its range. */
  private double[][] scatter(int count) {
    double[][] points = new double[count][space.dimension()];
    for (int k = 0; k < space.dimension(); k++) {
      int[] parts = ArraySampler.shuffle(random::nextLong, IntStream.range(0, count).toArray());
      for (int i = 0; i < count; i++)
        points[i][k] =
            space.low[k]
                + (space.high[k] - space.low[k]) * (parts[i] + random.nextDouble()) / count;
    }
    return points;
  }

  private Score searchNear(double[] point, double budget) {
    Score start = rough(point, budget);
    for (int i = 0; i < MOVES_TO_GUESS && !start.isDefined(); i++) {
      Arrays.setAll(point, k -> (point[k] + guess[k]) / 2);
      start = rough(point, budget);
    }
    return start.isDefined() ? maximize(start, budget) : start;
  }

  private Score rough(double[] point, double budget) {
    return likelihood.at(point, likelihood.substeps(ROUGH_ERROR, budget));
  }

  private Score maximize(Score start, double budget) {
    return new LocalSearch(space, point -> rough(point, budget), likelihood.size(), start)
        .maximize(
            ROUGH_TOLERANCE,
            ROUGH_EVALUATIONS,
            score -> ends.stream().anyMatch(end -> isNear(end, score)));
  }

  /** Whether a point is within a few standard errors of an optimum, and is no better. */
  private static boolean isNear(Score optimum, Score other) {
    return other.logLikelihood < optimum.logLikelihood + ROUGH_TOLERANCE
        && optimum.squaredDistance(other.point) < 4
        && other.squaredDistance(optimum.point) < 4;
  }

  private List<Optimum> refined() {
    List<Optimum> optima = new ArrayList<>();
    List<Score> tried = new ArrayList<>();
    for (Score end : bestFirst(ends)) {
      if (tried.size() == MAX_REFINED) break;
      if (!optima.isEmpty()
          && end.logLikelihood < optima.get(0).score.logLikelihood - 2 * NEAR_BEST) break;
      if (tried.stream().anyMatch(other -> isNear(other, end))) continue;
      tried.add(end);
      Optimum found = refine(end.point);
      if (failure == null) failure = found.score.failure;
      if (!found.score.isDefined()) continue;
      // Of two optima that are equally good, the one that was found first stays ahead.
      int place =
          (int)
              optima.stream()
                  .filter(other -> other.score.logLikelihood > found.score.logLikelihood - TIE)
                  .count();
      optima.add(place, found);
    }
    return optima;
  }

  /** The first start's end leads unless another is clearly better, so a tie goes to the guess. */
  private static List<Score> bestFirst(List<Score> scores) {
    List<Score> sorted = new ArrayList<>(scores);
    sorted.sort(
        Comparator.comparingDouble(
            score ->
                -score.logLikelihood - (score.equals(scores.get(0)) ? 10 * ROUGH_TOLERANCE : 0)));
    return sorted;
  }

  /** The second round starts with substeps that were chosen at the first round's optimum. */
  private Optimum refine(double[] start) {
    Optimum first = searchFinely(start);
    return first.score.isDefined() ? searchFinely(movedToLimits(first)) : first;
  }

  private Optimum searchFinely(double[] point) {
    List<Substeps> substeps =
        likelihood.substeps(DifferentiableStep.ACCURACY, Double.POSITIVE_INFINITY);
    Score start = likelihood.at(point, substeps);
    if (!start.isDefined()) return new Optimum(start, substeps, false);
    LocalSearch search =
        new LocalSearch(space, at -> likelihood.at(at, substeps), likelihood.size(), start);
    Score end = search.maximize(FINE_TOLERANCE, FINE_EVALUATIONS, score -> false);
    return new Optimum(end, substeps, search.converged());
  }

  /**
   * The likelihood flattens as a noise shrinks towards nothing, so a search stops short of the
   * limit. A constant on which it hardly depends is moved to the limit that its gradient points to,
   * if that is no worse.
   */
  private double[] movedToLimits(Optimum found) {
    Score best = found.score;
    for (int k = 0; k < space.dimension(); k++) {
      double[] point = best.point.clone();
      point[k] = best.gradient[k] < 0 ? space.low[k] : space.high[k];
      if (best.gradient[k] == 0 || point[k] == best.point[k]) continue;
      if (best.information[k][k] > 1 && best.squaredDistance(point) > TIE) continue;
      Score there = likelihood.at(point, found.substeps);
      if (there.logLikelihood >= best.logLikelihood) best = there;
    }
    return best.point;
  }
}
