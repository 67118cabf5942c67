package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.start.GridlessStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.runtime.law.PlannedPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How far from a path the {@linkplain GridlessStart#outliers outliers} of {@code initial} are at
 * each step. Each is followed under the law with no noise, both on the plant and on the plant
 * linearized about the path. The law holds for a start if the two stay together, and within a range
 * of the path. Other starts widen no limit, or one stray row would switch off every agent's limits.
 */
final class OutlyingStarts {
  /** The two runs stay together if they differ by no more than this share of each range. */
  private static final double TOGETHER = 0.2;

  /** A law with no end is followed until each variable is within this share of its range. */
  private static final double ARRIVED = 1e-3;

  /** It is followed for at most so many steps. */
  private static final int MAX_STEPS = 1 << 12;

  private final PathProblem problem;
  private final int n;

  /** The state after the last step, for each start for which the law holds. */
  private final List<double[]> ends = new ArrayList<>();

  /** The starts for which it does not. */
  private final List<double[]> lost = new ArrayList<>();

  /** By step and variable: the greatest distance from the path, and the start that leads to it. */
  private final double[][] offsets;

  private final double[][][] furthest;

  /** The outliers of a scenario's {@code initial}, of which most scenarios have none. */
  static List<double[]> of(Scenario scenario) {
    return GridlessStart.of(scenario.plant(), scenario.ideals())
        .map(GridlessStart::outliers)
        .orElse(List.of());
  }

  /** Follows some starts along the steps of a law, which repeat if it has no end. */
  OutlyingStarts(
      PathProblem problem, List<double[]> starts, List<PathStep> steps, boolean isEndless) {
    this.problem = problem;
    n = problem.states.dimension();
    offsets = new double[steps.size()][n];
    furthest = new double[steps.size()][n][];
    for (double[] start : starts) follow(start, steps, isEndless ? MAX_STEPS : steps.size());
  }

  /**
   * One step of a law about a path.
   *
   * @param point the path's point, whose action is the law's mean there before it is clamped
   * @param gain K, row by row
   * @param jacobian the derivatives of the next state by the state and the action, row by row
   */
  @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
  record PathStep(double[] point, double[] gain, double[] jacobian, int substeps) {
    static PathStep of(LocalModel model) {
      return new PathStep(
          model.point(), model.gain().data, model.jacobian().data, model.substeps());
    }
  }

  private void follow(double[] start, List<PathStep> steps, int count) {
    double[][] distances = new double[steps.size()][n];
    double[] state = start.clone();
    double[] linear = gap(start, steps.get(0));
    for (int t = 0; t < count; t++) {
      PathStep step = steps.get(t % steps.size());
      double[] gap = gap(state, step);
      double[] error = new double[n];
      Vectors.combine(gap, -1, linear, error);
      if (!isWithin(1, gap) || !isWithin(TOGETHER, error)) {
        lost.add(start);
        return;
      }
      if (t >= steps.size() && isWithin(ARRIVED, gap)) break;
      double[] distance = distances[t % steps.size()];
      Arrays.setAll(distance, v -> Math.max(distance[v], Math.abs(gap[v])));
      double[] point = pointAt(step, gap);
      int substeps = problem.step.substeps(point, step.substeps, DifferentiableStep.ACCURACY);
      if (substeps == 0) Arrays.fill(state, Double.NaN);
      else problem.step.mean(point, substeps, state);
      linear = linearized(step, linear);
    }
    ends.add(state);
    for (int t = 0; t < distances.length; t++) {
      for (int v = 0; v < n; v++) {
        if (distances[t][v] <= offsets[t][v]) continue;
        offsets[t][v] = distances[t][v];
        furthest[t][v] = start;
      }
    }
  }

  private double[] gap(double[] state, PathStep step) {
    double[] gap = new double[n];
    Arrays.setAll(gap, v -> problem.states.difference(v, state[v], step.point[v]));
    return gap;
  }

  /** Whether each variable's difference is within a share of its range. */
  private boolean isWithin(double share, double[] difference) {
    return IntStream.range(0, n).allMatch(v -> Math.abs(difference[v]) <= share * problem.range(v));
  }

  /** The state at a gap from the path, and the law's clamped mean action there. */
  private double[] pointAt(PathStep step, double[] gap) {
    double[] point = step.point.clone();
    for (int j = 0; j < problem.step.width(); j++) {
      double change = j < n ? gap[j] : Vectors.dot(row(step.gain, j - n, n), gap);
      point[j] = problem.nearest(j, point[j] + change);
    }
    return point;
  }

  /** The next gap on the linearized plant, within the actions' limits. */
  private double[] linearized(PathStep step, double[] gap) {
    double[] planned = pointAt(step, new double[n]);
    double[] point = pointAt(step, gap);
    double[] change = Arrays.copyOf(gap, problem.step.width());
    for (int j = n; j < change.length; j++)
      change[j] = problem.actions.difference(j - n, point[j], planned[j]);
    double[] next = new double[n];
    Arrays.setAll(next, v -> Vectors.dot(row(step.jacobian, v, change.length), change));
    return next;
  }

  private static double[] row(double[] matrix, int row, int width) {
    return Arrays.copyOfRange(matrix, row * width, (row + 1) * width);
  }

  /** How far each variable is from the path at a step, at most. */
  double[] offsets(int t) {
    return offsets[t];
  }

  /** The state after the last step, for each start for which the law holds. */
  List<double[]> ends() {
    return ends;
  }

  /** What the user should know about starts that the law or its limits do not serve. */
  List<String> notes(PlannedPath path) {
    List<String> notes = new ArrayList<>();
    if (!lost.isEmpty())
      notes.add(
          "The law does not hold from %s in initial, which is too far from the path, so agents that start there may take their safe action. Simulate it, and give such starts a class of their own."
              .formatted(show(problem, lost.get(0))));
    for (int v = 0; v < n; v++) noteOnLimit(path, v).ifPresent(notes::add);
    return notes;
  }

  private Optional<String> noteOnLimit(PlannedPath path, int v) {
    for (int t = 0; t < offsets.length; t++) {
      if (offsets[t][v] <= path.maxDeviation(t, v)) continue;
      return Optional.of(
          "From %s in initial, %s is further than its max_deviation from the path at step %d, and agents then take their safe action. Widen it, or give such starts a class of their own."
              .formatted(show(problem, furthest[t][v]), problem.axis(v).name(), t));
    }
    return Optional.empty();
  }

  /** A state for a message, as in "angle=3.142 spin=0". */
  static String show(PathProblem problem, double[] state) {
    return IntStream.range(0, problem.states.dimension())
        .mapToObj(v -> problem.axis(v).name() + "=" + Numbers.show(state[v], 4))
        .collect(Collectors.joining(" "));
  }
}
