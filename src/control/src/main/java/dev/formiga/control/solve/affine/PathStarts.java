package dev.formiga.control.solve.affine;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.affine.PathSearch.Ending;
import dev.formiga.runtime.expr.Expression;
import java.util.Arrays;
import java.util.Comparator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Searches from several first paths, and keeps the best local minimum. The first is the scenario's
 * guess, or the ideal action's mean. The result does not depend on the number of threads.
 */
final class PathStarts {
  /** The most starts, unless the scenario gives their number. */
  private static final int USUAL_STARTS = 8;

  /** With at most this many state and action variables, starts cost so little that all are made. */
  private static final int FEW_VARIABLES = 10;

  private static final int BATCH = USUAL_STARTS - 1;

  // The passes after which a further start is dropped, unless it has the lowest cost.
  private static final int MIN_TRIAL_PASSES = 40;
  private static final int MAX_TRIAL_PASSES = 200;

  /** The number of slow waves that a random start adds to each action. */
  private static final int WAVES = 6;

  private final PathProblem problem;
  private final Family.AboutPath family;
  private final Location location;

  /** Each action's guess, or null where it has none. */
  private final @Nullable Expression[] guesses;

  PathStarts(PathProblem problem, Scenario scenario, Family.AboutPath family) {
    this.problem = problem;
    this.family = family;
    location = scenario.location().near("controller");
    Plant plant = scenario.plant();
    guesses = new Expression[problem.low.length];
    for (int i = 0; i < guesses.length; i++) {
      Formula guess = family.guess().get(problem.actions.variables().get(i));
      if (guess != null) guesses[i] = guess.bind(plant.slots(), plant.scope());
    }
  }

  /** The search that found the best minimum, with its rates integrated to their full accuracy. */
  PathSearch best(Progress progress) {
    PathSearch first = new PathSearch(problem, new Noise(0, 0));
    first.startFrom(this::guess);
    first.search(PathSearch.MAX_PASSES, progress);
    first.refine(progress);
    PathSearch best = first.ending() == Ending.MINIMUM ? first : null;
    int count = count(first);
    // Each search holds a whole recursion, so they are compared and dropped batch by batch.
    for (int next = 1; next < count; next += BATCH) {
      for (PathSearch other : searchBatch(next, Math.min(BATCH, count - next), first, best)) {
        if (!other.isBelow(best)) continue;
        if (other.ending() == Ending.OUT_OF_PASSES) other.search(PathSearch.MAX_PASSES, progress);
        other.refine(progress);
        if (other.ending() == Ending.MINIMUM && other.isBelow(best)) best = other;
      }
    }
    if (best == null) {
      first.requireIdealStds();
      throw failure(first, count);
    }
    best.requireIdealStds();
    if (!problem.isLinearInActions) best.includePlantCurvature();
    return best;
  }

  private int count(PathSearch first) {
    if (family.starts() > 0 || first.ending() != Ending.MINIMUM) return most();
    if (!family.guess().isEmpty()) return 1;
    return problem.step.width() > FEW_VARIABLES && first.suggestsOneMinimum() ? 1 : USUAL_STARTS;
  }

  /**
   * Searches from some starts, for about as long as the best so far took, and sorts them by rank.
   */
  private PathSearch[] searchBatch(
      int from, int count, PathSearch first, @Nullable PathSearch best) {
    int passes = Math.min(MIN_TRIAL_PASSES + (best == null ? 0 : best.passes()), MAX_TRIAL_PASSES);
    PathSearch[] searches = new PathSearch[count];
    Parallel.forEach(
        count,
        k -> {
          searches[k] = start(from + k, first);
          if ((from + k) % 2 == 0) searches[k].aimAtGoal(MIN_TRIAL_PASSES);
          searches[k].search(passes, Progress.NONE);
        });
    Arrays.sort(searches, Comparator.comparingDouble(PathSearch::rank));
    return searches;
  }

  /**
   * A further start: feedback about the first state or about the end of the first search, a path
   * that ignores wrapping, or else a random change to the guess.
   */
  private PathSearch start(int number, PathSearch first) {
    Noise random = new Noise(0, number);
    PathSearch search = new PathSearch(problem, random);
    switch (number) {
      case 1 -> search.startWithFeedback(this::guess, first.path()[0]);
      case 5 -> search.startWithFeedback(this::guess, first.path()[problem.horizon]);
      case 3 -> search.startFrom(problem.hasAngles ? unwrapped(random) : varied(number, random));
      default -> search.startFrom(varied(number, random));
    }
    return search;
  }

  /** The best path if no angle wraps. The kink that wrapping puts in a cost makes poor minima. */
  private PathSearch.Guess unwrapped(RandomGenerator random) {
    PathSearch search = new PathSearch(problem.unwrapped(), random);
    search.startFrom(this::guess);
    search.search(MAX_TRIAL_PASSES, Progress.NONE);
    return (t, point) -> search.follow(t, problem.states, point, 0);
  }

  /** The number of starts, unless the first search shows that one is enough. */
  int most() {
    return family.starts() > 0 ? family.starts() : USUAL_STARTS;
  }

  /** Writes the guessed action of a step into its point, which already holds the state. */
  void guess(int t, double[] point) {
    int n = problem.states.dimension();
    for (int i = 0; i < guesses.length; i++) {
      Expression guess = guesses[i];
      point[n + i] = guess == null ? problem.model.action().mean(i, point) : guess.evaluate(point);
    }
  }

  /** The guess plus slow random waves, whose size is small, middling or large in turn. */
  private PathSearch.Guess varied(int start, RandomGenerator random) {
    int n = problem.states.dimension();
    double[][] amplitudes = new double[guesses.length][WAVES];
    for (int i = 0; i < guesses.length; i++) {
      double range = problem.range(n + i);
      double size = start % 3 == 2 ? problem.scale[i] / 20 : range / (start % 3 == 0 ? 32 : 8);
      Arrays.setAll(amplitudes[i], k -> size * random.nextGaussian());
    }
    return (t, point) -> {
      guess(t, point);
      for (int i = 0; i < amplitudes.length; i++) {
        for (int k = 0; k < WAVES; k++)
          point[n + i] += amplitudes[i][k] * Math.cos(Math.PI * k * (t + 0.5) / problem.horizon);
      }
    };
  }

  private NotConvergedException failure(PathSearch first, int starts) {
    return switch (first.ending()) {
      case UNDEFINED ->
          failure(
              starts,
              "the state, the cost or a slope is not finite along the first path",
              "Keep each expression defined, as in sqrt(max(x, 0)), or give a guess that keeps the plant in its ranges");
      case TOO_STIFF ->
          failure(
              starts,
              "the rates change too fast along the path to be integrated",
              "Shorten the period, replace a very fast variable by its resting value, or give a guess that keeps the plant in its ranges");
      case SADDLE ->
          failure(
              starts,
              "the cost does not rise with every change of the actions",
              "Give each action a normal under ideal.action, or raise effort");
      case STALLED ->
          failure(
              starts,
              "the cost still has a slope, but no step lowers it",
              "Smooth any kink or jump in the costs, the ideals and the equations, as in sqrt(x^2 + 0.01) for abs(x)");
      case UNSETTLED ->
          failure(
              starts,
              "the path and the spread of runs about it keep changing each other, through an ideal's std that names a variable",
              "Let that std change less steeply, narrow initial, or give a guess");
      case OUT_OF_PASSES, MINIMUM ->
          failure(
              starts,
              "the cost was still falling after " + PathSearch.MAX_PASSES + " passes",
              "Give a better guess, raise effort, or smooth any kink in the costs and the equations");
    };
  }

  private NotConvergedException failure(int starts, String cause, String fix) {
    return new NotConvergedException(
        location.place(),
        "the design did not converge from " + Numbers.count(starts, "start") + ": " + cause,
        fix);
  }
}
