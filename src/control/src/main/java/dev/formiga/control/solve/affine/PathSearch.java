package dev.formiga.control.solve.affine;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.solve.QuadraticCost;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The descent from one first path to a local minimum of J, by iterated linear-quadratic control. It
 * serves one thread.
 */
final class PathSearch {
  /** The most passes in one descent. */
  static final int MAX_PASSES = 2000;

  /** A descent ends once the promised fall is under this share of the path's costs. */
  private static final double TOLERANCE = 1e-7;

  /** Where no step lowers J, as at a kink, a promised fall of this many tolerances will do. */
  private static final double SLACK_AT_KINK = 1e3;

  /** The error in the rates' integration that will do until a path is {@link #refine refined}. */
  private static final double ROUGH_ACCURACY = 1e-3;

  /**
   * Until then, an undamped pass that promises less than this many tolerances ends a descent too.
   */
  private static final double ROUGH_SLACK = 1e3;

  private static final double MIN_DAMPING = 1 / 64.0;
  private static final double MAX_DAMPING = 1e30;

  // The most passes, and the greatest share of actions at a limit, that suggest one minimum.
  private static final int FEW_PASSES = 40;
  private static final double FEW_AT_LIMITS = 0.1;

  /** The weight of the early steps' costs in {@link #aimAtGoal}. */
  private static final double EARLY_WEIGHT = 0.01;

  /** If a line search takes less than this share of the changes, the damping rises. */
  private static final double SHORT_STEP = 0.1;

  private static final int HALVINGS = 12;
  private static final int MAX_STALLS = 3;
  private static final int MAX_PERTURBATIONS = 5;
  private static final int MAX_REFINEMENTS = 8;

  /** How a descent ended. */
  enum Ending {
    MINIMUM,
    /** The path or its cost is not finite. */
    UNDEFINED,
    /** The rates cannot be integrated to their accuracy. */
    TOO_STIFF,
    /** J has no slope, and does not curve upwards in every direction. */
    SADDLE,
    /** J has a slope, but no step lowers it. */
    STALLED,
    /** The gaps' moments do not come to agree with the path's own law. */
    UNSETTLED,
    OUT_OF_PASSES
  }

  /** Writes a step's action into its point, which already holds the state. */
  interface Guess {
    void write(int t, double[] point);
  }

  /** The recursion about the path. At a minimum it is undamped. */
  final BackwardPass backward;

  private final PathProblem problem;
  private final DifferentiableStep step;
  private final QuadraticCost runningCost;
  private final QuadraticCost finalCost;
  private final RandomGenerator random;
  private final int n;
  private final int[] substeps;
  private final double[] deviation;
  private double[][] path;
  private double[][] trial;
  private double cost = Double.NaN;
  private double firstCost = Double.NaN;
  private boolean startedInRanges;
  private boolean isRough = true;
  private double damping;
  private int passes;
  private int perturbations;
  private Ending ending = Ending.UNDEFINED;

  /** How runs scatter under the last law that was computed. Only varying stds need one. */
  private List<StepSpread> spreads = List.of();

  /** What the expected cost under that law exceeds J by. */
  private double excess;

  // The sum of the absolute values of the steps' costs, for the path and for the trial.
  private double magnitude;
  private double trialMagnitude;

  PathSearch(PathProblem problem, RandomGenerator random) {
    this.problem = problem;
    this.random = random;
    step = problem.step.copy();
    runningCost = new QuadraticCost(problem.runningCost);
    finalCost = new QuadraticCost(problem.finalCost);
    n = problem.states.dimension();
    substeps = new int[problem.horizon];
    backward = new BackwardPass(problem, substeps);
    deviation = new double[n];
    path = problem.newPath();
    trial = problem.newPath();
  }

  /** The points of steps 0 to T. */
  double[][] path() {
    return path;
  }

  /** Its J less any width terms, which is what it would cost with no noise. */
  double pathCost() {
    return cost - problem.widthTerms(Arrays.asList(path).subList(0, problem.horizon));
  }

  /**
   * The cost by which searches are compared, which is J unless an ideal's std varies. J then counts
   * the ideal's width and not the law's, so it would favour any path along which both are narrow.
   * The expected cost takes its place.
   */
  double rank() {
    return cost + excess;
  }

  /** Whether its rank is clearly less than another's, or is finite where there is no other. */
  boolean isBelow(@Nullable PathSearch other) {
    double margin = problem.varyingStds.isEmpty() ? 100 : ROUGH_SLACK;
    return Double.isFinite(rank())
        && (other == null || rank() < other.rank() - margin * other.tolerance());
  }

  /**
   * Refuses an ideal's std that is not above 0, or is too steep, near the last path that this
   * search reached.
   */
  void requireIdealStds() {
    if (spreads.isEmpty()) {
      for (int t = 0; t < problem.horizon && substeps[t] > 0; t++)
        problem.varyingStds.requireAt(path[t], "on the path from which the search begins");
    }
    for (StepSpread spread : spreads) problem.varyingStds.requireNear(spread, problem);
  }

  Ending ending() {
    return ending;
  }

  int passes() {
    return passes;
  }

  /**
   * Whether the search gave no sign of other minima: its first path stayed within the ranges, it
   * met no saddle, and it fell quickly to a minimum with few actions at a limit.
   */
  boolean suggestsOneMinimum() {
    return ending == Ending.MINIMUM
        && startedInRanges
        && perturbations == 0
        && cost < firstCost - SLACK_AT_KINK * tolerance()
        && passes <= FEW_PASSES
        && problem.shareAtLimits(path) < FEW_AT_LIMITS;
  }

  /** Starts from the path that some actions lead to, if there is one. */
  void startFrom(Guess guess) {
    for (int t = 0; t < problem.horizon; t++) {
      if (!prepare(t, guess)) return;
      step.mean(path[t], substeps[t], path[t + 1]);
    }
    if (!accept(rollOut(0))) return;
    firstCost = cost;
    startedInRanges = problem.staysInRanges(path);
  }

  /**
   * Starts from the path under the law that is best for the plant linearized at one state. That
   * path stays near where the actions alone would let an unstable plant run away.
   */
  void startWithFeedback(Guess guess, double[] state) {
    for (double[] point : path) System.arraycopy(state, 0, point, 0, n);
    for (int t = 0; t < problem.horizon; t++) {
      if (!prepare(t, guess)) return;
    }
    backward.linearize(path);
    if (Double.isNaN(runDamped())) return;
    double bestShare = 0;
    double least = Double.POSITIVE_INFINITY;
    for (double share = 1; share > 0.01; share /= 2) {
      double total = rollOut(share);
      if (total < least) {
        least = total;
        bestShare = share;
      }
    }
    accept(rollOut(bestShare));
  }

  /** Sets a step's action and its substeps, and returns whether its move can be computed. */
  private boolean prepare(int t, Guess guess) {
    guess.write(t, path[t]);
    for (int i = 0; i < problem.low.length; i++) path[t][n + i] = problem.clamp(i, path[t][n + i]);
    problem.varyingStds.guessMoments(path[t]);
    substeps[t] = step.substepsAround(path[t], 1, ROUGH_ACCURACY);
    if (substeps[t] == 0 && step.isDefined(path[t])) ending = Ending.TOO_STIFF;
    return substeps[t] > 0;
  }

  /**
   * Descends to a minimum, only roughly until it is refined. If an ideal's std varies, it descends
   * again until the gaps' moments are those of the path's own law.
   */
  void search(int maxPasses, Progress progress) {
    descendPastSaddles(maxPasses, progress);
    if (problem.varyingStds.isEmpty()) return;
    GapIteration iteration = new GapIteration(problem.varyingStds);
    double tolerance = (isRough ? ROUGH_SLACK : 1) * GapIteration.TOLERANCE;
    // Each descent takes a pass or more, so the passes bound this loop.
    while (followLaw() && ending == Ending.MINIMUM && iteration.advance(spreads, tolerance)) {
      if (accept(rollOut(0))) descendPastSaddles(maxPasses, progress);
      else ending = Ending.UNDEFINED;
    }
    if (ending == Ending.MINIMUM && !iteration.agrees()) ending = Ending.UNSETTLED;
  }

  /** Computes the {@link #spreads} and the {@link #excess}, and returns whether there is a law. */
  private boolean followLaw() {
    excess = Double.NaN;
    boolean included = backward.includesPlantCurvature;
    if (ending == Ending.OUT_OF_PASSES) {
      backward.linearize(path);
      if (Double.isNaN(runDamped())) return false;
    } else if (ending != Ending.MINIMUM) {
      return false;
    } else if (!problem.isLinearInActions) {
      includePlantCurvature();
    }
    backward.includesPlantCurvature = included;
    PathLaws laws =
        new PathLaws(problem, path, backward, local -> step.noise(local.point(), local.substeps()));
    spreads = laws.spreads(step);
    excess = pathCost() + laws.costOfNoise - cost;
    return true;
  }

  private void descendPastSaddles(int maxPasses, Progress progress) {
    if (Double.isNaN(cost)) return; // It could not start.
    ending = descend(maxPasses, progress);
    while (ending == Ending.SADDLE && perturbations++ < MAX_PERTURBATIONS && perturb())
      ending = descend(maxPasses, progress);
  }

  /**
   * Descends with hardly any cost on the way to the last quarter of the steps. The path then
   * reaches its goal, even through states that are costly.
   */
  void aimAtGoal(int maxPasses) {
    if (!weighEarlySteps(EARLY_WEIGHT)) return;
    descendPastSaddles(maxPasses, Progress.NONE);
    weighEarlySteps(1);
    passes = 0;
    perturbations = 0;
  }

  private boolean weighEarlySteps(double weight) {
    if (Double.isNaN(cost)) return false;
    problem.weigh(path, 3 * problem.horizon / 4, weight);
    problem.weigh(trial, 3 * problem.horizon / 4, weight);
    if (accept(rollOut(0))) return true;
    cost = Double.NaN;
    ending = Ending.UNDEFINED;
    return false;
  }

  /**
   * Integrates the rates to their full accuracy, and descends to the full tolerance, until neither
   * changes anything.
   */
  void refine(Progress progress) {
    for (int round = 0; ending == Ending.MINIMUM && needsRefining(); round++) {
      isRough = false;
      if (round == MAX_REFINEMENTS || !accept(rollOut(0))) ending = Ending.TOO_STIFF;
      else search(passes + MAX_PASSES, progress);
    }
    // What is left of the changes hardly lowers J, but it would show in the law's offsets.
    if (ending == Ending.MINIMUM) {
      double polished = rollOut(1);
      if (polished < cost) accept(polished);
    }
  }

  /**
   * Runs the recursion once more at a minimum, for a law that allows for the plant's curvature. An
   * action such as a heading may have most of its own curvature from the plant.
   */
  void includePlantCurvature() {
    backward.includesPlantCurvature = true;
    if (!Double.isNaN(backward.run(path, 0))) return;
    backward.includesPlantCurvature = false;
    backward.run(path, 0);
  }

  /** Adds any substeps that the path lacks, and returns whether it must descend again. */
  private boolean needsRefining() {
    boolean added = false;
    for (int t = 0; t < substeps.length; t++) {
      int needed = step.substepsAround(path[t], substeps[t], DifferentiableStep.ACCURACY);
      if (needed == 0) {
        ending = Ending.TOO_STIFF;
        return false;
      }
      added |= needed > substeps[t];
      substeps[t] = needed;
    }
    return added || isRough;
  }

  private Ending descend(int maxPasses, Progress progress) {
    int stalls = 0;
    double share = 1;
    while (passes++ < maxPasses) {
      if (share > 0) backward.linearize(path);
      double promised = runDamped();
      if (Double.isNaN(promised)) return Ending.UNDEFINED;
      double tolerance = tolerance();
      progress.iterated(passes, promised, tolerance);
      if (promised < tolerance && damping > 0) {
        // Heavy damping promises little anywhere, so only an undamped pass shows a minimum.
        promised = runUndamped();
        if (Double.isNaN(promised)) return share < SHORT_STEP ? Ending.STALLED : Ending.SADDLE;
        if (promised >= tolerance && stalls++ == MAX_STALLS)
          return promised < SLACK_AT_KINK * tolerance ? Ending.MINIMUM : Ending.STALLED;
        damping = 0;
      }
      if (damping == 0 && promised < (isRough ? ROUGH_SLACK : 1) * tolerance) return Ending.MINIMUM;
      double before = cost;
      share = searchLine(promised, share < SHORT_STEP ? 1 : Math.min(1, 2 * share));
      if (before - cost > SLACK_AT_KINK * tolerance) stalls = 0;
      damping = share < SHORT_STEP ? moreDamping() : lessDamping(before - cost > 0.75 * promised);
    }
    return Ending.OUT_OF_PASSES;
  }

  /** A large constant in the cost must not hide a fall that matters beside the effort. */
  private double tolerance() {
    double relative = TOLERANCE * Math.max(magnitude, problem.effort);
    return Math.max(Math.min(relative, problem.effort / 100), 1e-12 * magnitude);
  }

  /** Runs the recursion with as much damping as it needs, and returns NaN if none is enough. */
  private double runDamped() {
    double promised = backward.run(path, damping);
    while (Double.isNaN(promised) && damping < MAX_DAMPING) {
      damping = moreDamping();
      promised = backward.run(path, damping);
    }
    return promised;
  }

  /**
   * Runs the recursion with no damping. Without the plant's curvature a minimum may look like a
   * saddle. So once the search has stepped off one saddle, it includes that curvature wherever that
   * shows a minimum.
   */
  private double runUndamped() {
    double promised = backward.run(path, 0);
    if (!Double.isNaN(promised) || perturbations == 0) return promised;
    backward.includesPlantCurvature = true;
    promised = backward.run(path, 0);
    backward.includesPlantCurvature = !Double.isNaN(promised);
    return promised;
  }

  private double moreDamping() {
    return Math.max((damping < 1 ? 16 : 4) * damping, MIN_DAMPING);
  }

  /** The damping falls faster after a step that did about as well as it promised. */
  private double lessDamping(boolean asPromised) {
    double less = damping / (asPromised ? 8 : 4);
    return less < MIN_DAMPING ? 0 : less;
  }

  /**
   * Halves a share of the changes until it lowers J enough, and takes and returns it, or else 0.
   */
  private double searchLine(double promised, double first) {
    double share = first;
    for (int halvings = 0; halvings < HALVINGS; halvings++, share /= 2) {
      double lower = rollOut(share);
      if (lower < cost - 0.1 * share * promised && accept(lower)) return share;
    }
    return 0;
  }

  /** Changes every action a little at random, to leave a saddle. */
  private boolean perturb() {
    if (Double.isNaN(runDamped())) return false;
    for (double[] change : backward.changes)
      Arrays.setAll(change, i -> 0.1 * problem.scale[i] * random.nextGaussian());
    return accept(rollOut(1));
  }

  /** Makes the trial the path, unless its cost is not finite. */
  private boolean accept(double trialCost) {
    if (!Double.isFinite(trialCost)) return false;
    double[][] old = path;
    path = trial;
    trial = old;
    cost = trialCost;
    magnitude = trialMagnitude;
    return true;
  }

  /** Writes the trial path under δu = share·d + K·δx, and returns its J, or else NaN. */
  private double rollOut(double share) {
    double total = 0;
    trialMagnitude = 0;
    System.arraycopy(problem.initial.mean().getDDRM().data, 0, trial[0], 0, n);
    for (int t = 0; t < problem.horizon && Double.isFinite(total); t++) {
      follow(t, problem.states, trial[t], share);
      for (int entry = problem.varyingStds.first; entry < trial[t].length; entry++)
        trial[t][entry] = path[t][entry];
      double paid = runningCost.at(trial[t]);
      total += paid;
      trialMagnitude += Math.abs(paid);
      step.mean(trial[t], substeps[t], trial[t + 1]);
    }
    double[] end = trial[problem.horizon];
    for (int v = 0; v < n; v++) {
      if (!Double.isFinite(end[v])) return Double.NaN;
    }
    double paid = finalCost.at(end);
    trialMagnitude += Math.abs(paid);
    return total + paid;
  }

  /** Writes the action for a point's state under δu = share·d + K·δx, with δx taken in a space. */
  void follow(int t, Space states, double[] point, double share) {
    double[] gain = backward.gains[t].data;
    for (int v = 0; v < n; v++) deviation[v] = states.difference(v, point[v], path[t][v]);
    for (int i = 0; i < problem.low.length; i++) {
      // A pass that failed may have left numbers that are not finite, which 0 must not multiply.
      double action = path[t][n + i] + (share == 0 ? 0 : share * backward.changes[t][i]);
      for (int v = 0; v < n; v++) action += deviation[v] == 0 ? 0 : gain[i * n + v] * deviation[v];
      point[n + i] = problem.clamp(i, action);
    }
  }
}
