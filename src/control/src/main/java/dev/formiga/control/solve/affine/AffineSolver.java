package dev.formiga.control.solve.affine;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The design for a plant with no grid: u ~ Normal(K_t x + k_t, R_t) about a locally optimal path.
 */
public final class AffineSolver implements Solver {
  // By default, a variable may leave the path by so many of its stds, or by this share of its
  // range.
  // Limits on the actions give the deviations far longer tails than a normal has.
  private static final double STDS_FROM_PATH = 20;
  private static final double RANGE_FROM_PATH = 0.2;

  private final Scenario scenario;
  private final Family.AboutPath family;
  private final PathProblem problem;
  private final PathStarts starts;

  /** Compiles the plant, the costs and their derivatives. */
  public AffineSolver(Scenario scenario) {
    this.scenario = scenario;
    family = scenario.family() instanceof Family.AboutPath stated ? stated : Family.AboutPath.PLAIN;
    problem = new PathProblem(scenario);
    starts = new PathStarts(problem, scenario, family);
    problem.requireEveryStep();
  }

  /** The ideal action as a law. */
  public GaussianLaw nominal() {
    return NominalGaussian.of(scenario, problem);
  }

  @Override
  public Solution solve(Progress progress) {
    PathSearch search = starts.best(progress);
    requireNoise(search.path());
    LocalLaw local =
        new LocalLaw(problem, search, scenario.swarm().shared() ? scenario.swarm().agents() : 1);
    PlannedPath path = plannedPath(search.path(), local);
    if (scenario.schedule().repeats()) requireClosed(path);
    return new Solution(
        new GaussianLaw(problem.actions, local.blocks, path),
        local.cost(),
        null,
        Map.of("path_cost", search.cost()),
        notes(search.path(), local));
  }

  private void requireNoise(double[][] points) {
    var step = problem.step.copy();
    double[] stds = new double[problem.states.dimension()];
    for (int t = 0; t < problem.horizon; t++) {
      step.stds(points[t], stds);
      for (int v = 0; v < stds.length; v++) {
        if (stds[v] >= 0 && Double.isFinite(stds[v])) continue;
        var at = scenario.location().near("plant").near("next").near(axis(v).name()).near("std");
        throw at.error(
            at.path() + " is " + Numbers.show(stds[v]) + " at step " + t + " of the path",
            "Keep it finite, and at or above 0");
      }
    }
  }

  private PlannedPath plannedPath(double[][] points, LocalLaw local) {
    int n = problem.states.dimension();
    double[] states = new double[points.length * n];
    float[] deviations = new float[problem.horizon * n];
    for (int t = 0; t < points.length; t++) System.arraycopy(points[t], 0, states, t * n, n);
    for (int v = 0; v < n; v++) {
      Double stated = family.maxDeviation().get(axis(v).name());
      double range = axis(v).max() - axis(v).min();
      for (int t = 0; t < problem.horizon; t++)
        deviations[t * n + v] = maxDeviation(stated, range, local.stateStds[t][v]);
    }
    return new PlannedPath(problem.states, states, deviations);
  }

  private static float maxDeviation(@Nullable Double stated, double range, double std) {
    // However wide the spread becomes, a state that is a whole range away is far.
    double spread = STDS_FROM_PATH * std;
    double usual = Math.max(RANGE_FROM_PATH * range, spread < range ? spread : range);
    double most = stated == null ? usual : stated;
    return (float) Math.max(Float.MIN_NORMAL, Math.min(most, Float.MAX_VALUE));
  }

  /** A fleet would go safe at the start of the second cycle, unless the path returns. */
  private void requireClosed(PlannedPath path) {
    for (int v = 0; v < problem.states.dimension(); v++) {
      double end = path.state(problem.horizon, v);
      double gap = problem.states.difference(v, end, path.state(0, v));
      if (Math.abs(gap) <= path.maxDeviation(0, v) / 2) continue;
      throw scenario
          .location()
          .near("then")
          .error(
              "the path cannot repeat: %s starts at %s and ends at %s"
                  .formatted(axis(v).name(), show(path.state(0, v)), show(end)),
              "Add a final_cost that brings it back, or remove then: repeat");
    }
  }

  private List<String> notes(double[][] points, LocalLaw local) {
    List<String> notes = new ArrayList<>();
    for (int v = 0; v < problem.states.dimension(); v++) {
      Axis axis = axis(v);
      int outside = problem.firstOutOfRange(points, v);
      double quarter = (axis.max() - axis.min()) / 4;
      int wide = -1;
      for (int t = problem.horizon; t >= 0; t--) {
        if (!(local.stateStds[t][v] < quarter)) wide = t;
      }
      if (outside >= 0)
        notes.add(
            "The path leaves the range of %s at step %d. A range is no limit here: add a cost that keeps it inside, or widen the range."
                .formatted(axis.name(), outside));
      if (wide >= 0)
        notes.add(
            "Runs spread over much of the range of %s at step %d, and the law is only right near its path. Simulate it, and narrow initial or lower effort."
                .formatted(axis.name(), wide));
    }
    for (int i = 0; i < problem.low.length; i++) {
      int action = i;
      double widest =
          Arrays.stream(local.drawStds).mapToDouble(stds -> stds[action]).max().orElse(0);
      if (widest > (problem.high[i] - problem.low[i]) / 4)
        notes.add(
            "Draws of %s have a std of up to %s, so many are clamped, which the path does not allow for. Simulate it, and narrow ideal.action."
                .formatted(problem.actions.variables().get(i), show(widest)));
    }
    return notes;
  }

  private Axis axis(int variable) {
    return Objects.requireNonNull(problem.states.axis(variable));
  }

  private static String show(double value) {
    return Numbers.show(value, 4);
  }
}
