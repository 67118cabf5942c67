package dev.formiga.control.solve.affine;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.affine.OutlyingStarts.PathStep;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.PlannedPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.ejml.data.DMatrixRMaj;

/**
 * The design for a {@link PathModel}: u ~ Normal(K_t x + k_t, R_t) about a locally optimal path. If
 * the run has no end, the law's last step or its only one holds the plant at an equilibrium.
 */
public final class AffineSolver implements Solver {
  private final Scenario scenario;
  private final Family.AboutPath family;
  private final PathProblem problem;
  private final PathStarts starts;
  private final PathLimits limits;
  private final int n;

  /** The first states that the law must allow for, besides those near the mean. */
  private final List<double[]> outliers;

  /**
   * A step of the law.
   *
   * @param stds the std that each state variable is expected to have at that step
   * @param offsets how far each state variable may be from the law's point at that step with no
   *     noise
   * @param reach how far from that mean one outcome of the random variables may have taken each
   */
  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  private record Step(LocalLaw law, double[] stds, double[] offsets, double[] reach) {
    double[] point() {
      return law.model.point();
    }
  }

  /** Compiles the plant, the costs and their derivatives. */
  public AffineSolver(Scenario scenario) {
    this.scenario = scenario;
    family = scenario.family() instanceof Family.AboutPath stated ? stated : Family.AboutPath.PLAIN;
    problem = new PathProblem(scenario);
    starts = new PathStarts(problem, scenario, family);
    limits = new PathLimits(scenario, problem);
    n = problem.states.dimension();
    outliers = OutlyingStarts.of(scenario);
    if (scenario.schedule().isEndless() && problem.changesWithTime())
      throw scenario.unsupportedForEver("a plant, an ideal or a cost");
    problem.requireEveryStep();
  }

  /** The ideal action as a law. */
  public GaussianLaw nominal() {
    return NominalGaussian.of(scenario, problem);
  }

  @Override
  public Solution solve(Progress progress) {
    return scenario.schedule().isEndless() ? stationary() : alongPath(starts.best(progress));
  }

  private Solution stationary() {
    double[] first = problem.newPoint(0);
    starts.guess(0, first);
    for (int i = 0; i < problem.low.length; i++) first[n + i] = problem.clamp(i, first[n + i]);
    StationaryDesign design =
        StationaryDesign.of(problem, first, starts.most(), scenario.location().near("horizon"));
    Step held =
        new Step(
            design.law,
            design.greatestStds(problem.initial.covariance().getDDRM()),
            approach(
                design,
                first,
                outliers,
                "initial",
                "Start it nearer, or plan the way there with a number of steps, a final_cost and then: hold"),
            new OutcomeReach(problem).forEver(design.law));
    return solution(
        List.of(held),
        held.point(),
        held.stds,
        design.cost(),
        design.law.costOfNoise,
        path -> List.of());
  }

  /**
   * How far each variable comes from an equilibrium on the way there, from a mean state and from
   * some others. It refuses a state from which the plant does not arrive.
   */
  private double[] approach(
      StationaryDesign design, double[] mean, List<double[]> others, String origin, String fix) {
    double[] farthest = design.approach(mean, greatestDeviations(), origin, fix);
    for (double[] other : others) {
      String named = "%s, at %s,".formatted(origin, OutlyingStarts.show(problem, other));
      double[] own = design.approach(other, greatestDeviations(), named, fix);
      Arrays.setAll(farthest, v -> Math.max(farthest[v], own[v]));
    }
    return farthest;
  }

  private Solution alongPath(PathSearch search) {
    List<Step> steps = new ArrayList<>();
    PathLaws along = new PathLaws(problem, search.path(), search.backward, problem::noiseAt);
    List<LocalLaw> laws = along.laws;
    OutlyingStarts outlying =
        new OutlyingStarts(
            problem, outliers, laws.stream().map(law -> PathStep.of(law.model)).toList(), false);
    OutcomeReach reach = new OutcomeReach(problem);
    // The plant may have had a rare outcome before step 0. This law stands for the one it had then.
    if (startsFromEarlierMoves()) laws.forEach(reach::advance);
    for (int t = 0; t < problem.horizon; t++) {
      double[] stds = LocalLaw.stds(along.covariances.get(t));
      steps.add(new Step(laws.get(t), stds, outlying.offsets(t), reach.present()));
      reach.advance(laws.get(t));
    }
    DMatrixRMaj covariance = along.covariances.get(problem.horizon);
    double[] end = search.path()[problem.horizon];
    if (scenario.schedule().repeats()) {
      // With no stated ranges, the caller sets the limits, and so is the one to judge the gap.
      Step first = new Step(laws.get(0), steps.get(0).stds, new double[n], new double[n]);
      if (problem.model.statesRanges())
        PathClosure.require(scenario, first.point(), end, v -> maxDeviation(first, v));
      if (problem.step.isRandom()) widenForNextCycle(steps, covariance);
    }
    if (scenario.schedule().holds()) {
      steps.add(heldAfter(search.path(), covariance, reach, outlying.ends()));
      end = steps.get(problem.horizon).point();
    }
    return solution(
        steps,
        end,
        LocalLaw.stds(covariance),
        search.pathCost(),
        along.costOfNoise,
        outlying::notes);
  }

  /** Whether the plant has been moving before step 0, and has not just been put at its start. */
  private boolean startsFromEarlierMoves() {
    return scenario.schedule().repeats()
        || scenario.planStart().isPresent()
        || (scenario.ideals() instanceof Ideals.Finite ideals && ideals.initial() == null);
  }

  /** Raises the steps' stds to those of a cycle that begins with the last one's covariance. */
  private static void widenForNextCycle(List<Step> steps, DMatrixRMaj last) {
    DMatrixRMaj covariance = last;
    for (Step step : steps) {
      double[] stds = LocalLaw.stds(covariance);
      Arrays.setAll(step.stds, v -> Math.max(step.stds[v], stds[v]));
      covariance = LocalLaw.propagate(covariance, step.law.closedLoop, step.law.addedCovariance);
    }
  }

  /**
   * The step that holds the plant at the equilibrium near a path's end, with t at its last move.
   */
  private Step heldAfter(
      double[][] path, DMatrixRMaj covariance, OutcomeReach reach, List<double[]> otherEnds) {
    double[] end = path[problem.horizon - 1].clone();
    System.arraycopy(path[problem.horizon], 0, end, 0, n);
    StationaryDesign design =
        StationaryDesign.of(problem, end, 1, scenario.location().near("then"));
    return new Step(
        design.law,
        design.greatestStds(covariance),
        approach(
            design,
            end,
            otherEnds,
            "the end of the path",
            "Add a final_cost that brings it to rest there, or lengthen the horizon"),
        reach.forEver(design.law));
  }

  /** Takes the steps, and the point and the stds that the last one leads to. */
  private Solution solution(
      List<Step> steps,
      double[] end,
      double[] endStds,
      double pathCost,
      double costOfNoise,
      Function<PlannedPath, List<String>> notesOnStarts) {
    double[][] points = new double[steps.size() + 1][];
    double[][] stds = new double[points.length][];
    Arrays.setAll(points, t -> t < steps.size() ? steps.get(t).point() : end);
    Arrays.setAll(stds, t -> t < steps.size() ? steps.get(t).stds : endStds);
    double[] states = new double[points.length * n];
    for (int t = 0; t < points.length; t++) System.arraycopy(points[t], 0, states, t * n, n);
    float[] deviations = new float[steps.size() * n];
    for (int k = 0; k < deviations.length; k++)
      deviations[k] = maxDeviation(steps.get(k / n), k % n);
    List<String> notes = notesOnStates(points, stds);
    notes.addAll(notesOnDraws(steps));
    notes.addAll(notesOnOutcomes(steps));
    PlannedPath path = new PlannedPath(problem.states, states, deviations);
    notes.addAll(notesOnStarts.apply(path));
    return new Solution(
        new GaussianLaw(
            problem.actions, steps.stream().map(step -> step.law.block()).toList(), path),
        pathCost + costOfNoise,
        null,
        Map.of("path_cost", pathCost),
        notes);
  }

  /** Each state variable's stated {@code max_deviation}, or else the whole of any stated range. */
  private double[] greatestDeviations() {
    double[] limits = new double[n];
    for (int v = 0; v < n; v++) {
      double range = problem.model.statesRanges() ? problem.range(v) : Double.MAX_VALUE;
      limits[v] = family.maxDeviation().getOrDefault(problem.axis(v).name(), range);
    }
    return limits;
  }

  private float maxDeviation(Step step, int v) {
    return limits.maxDeviation(v, step.stds[v], step.offsets[v], step.reach[v]);
  }

  private List<String> notesOnStates(double[][] points, double[][] stds) {
    List<String> notes = new ArrayList<>();
    for (int v = 0; v < n; v++) {
      String name = problem.axis(v).name();
      limits.noteOnRange(points, v).ifPresent(notes::add);

      int wide = 0;
      while (wide < stds.length && stds[wide][v] < problem.range(v) / 4) wide++;
      if (wide < stds.length)
        notes.add(
            "Runs spread over much of the range of %s%s, and the law is only right near its path. Simulate it, and narrow initial or lower effort."
                .formatted(name, limits.atStep(wide)));
    }
    return notes;
  }

  private List<String> notesOnDraws(List<Step> steps) {
    List<String> notes = new ArrayList<>();
    for (int i = 0; i < problem.low.length; i++) {
      double widest = 0;
      for (Step step : steps) widest = Math.max(widest, step.law.drawStd(i));
      if (widest > (problem.high[i] - problem.low[i]) / 4)
        notes.add(
            "Draws of %s have a std of up to %s, so many are clamped, which the path does not allow for. Simulate it, and narrow ideal.action."
                .formatted(problem.actions.variables().get(i), show(widest)));
    }
    return notes;
  }

  private List<String> notesOnOutcomes(List<Step> steps) {
    List<String> notes = new ArrayList<>();
    for (int v = 0; v < n; v++) {
      int t = 0;
      while (t < steps.size() && steps.get(t).reach[v] <= maxDeviation(steps.get(t), v)) t++;
      if (t < steps.size())
        notes.add(
            "One outcome of plant.random can take %s further than %s from the path%s, and agents then take their safe action. Simulate it, and widen max_deviation or the ranges."
                .formatted(
                    problem.axis(v).name(), show(maxDeviation(steps.get(t), v)), limits.atStep(t)));
    }
    return notes;
  }

  private static String show(double value) {
    return Numbers.show(value, 4);
  }
}
