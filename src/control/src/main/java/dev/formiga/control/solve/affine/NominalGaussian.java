package dev.formiga.control.solve.affine;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The ideal action of a plant with no grid, as the law of a {@code nominal} safe action. */
final class NominalGaussian {
  private NominalGaussian() {}

  /** A mean that names the state is a feature with a gain of 1, and any other is an offset. */
  static GaussianLaw of(Scenario scenario, PathProblem problem) {
    Distribution ideal = ((Ideals.Finite) scenario.ideals()).action();
    List<String> states = problem.states.variables();
    List<String> features = new ArrayList<>();
    int m = problem.actions.dimension();
    int[] featureOf = new int[m];
    for (int i = 0; i < m; i++) {
      Formula mean = normal(scenario, ideal, problem.actions.variables().get(i)).mean();
      boolean namesState = states.stream().anyMatch(mean.names(ideal.scope())::contains);
      if (namesState && mean.uses("t", ideal.scope()))
        throw scenario.unsupported(
            "safe_action",
            "a nominal safe action whose mean names both the state and t",
            "Remove one of them from " + mean.location().path() + ", or give a fixed safe_action");
      featureOf[i] = namesState ? features.size() : -1;
      if (namesState) features.add(mean.standaloneText(states, ideal.scope()));
    }
    int[] steps = IntStream.range(0, ideal.uses("t") ? problem.horizon : 1).toArray();
    double[][] points = problem.newPath();
    List<double[]> blocks =
        Arrays.stream(steps)
            .mapToObj(t -> block(problem.ideals.action(), featureOf, features.size(), t, points[t]))
            .toList();
    return new GaussianLaw(problem.states, problem.actions, features, steps, blocks);
  }

  private static NormalFormula normal(Scenario scenario, Distribution ideal, String action) {
    NormalFormula normal = ideal.normals().get(action);
    if (normal != null) return normal;
    throw scenario
        .location()
        .near("safe_action")
        .error(
            "a nominal safe action draws from ideal.action, which has no normal for " + action,
            "Add one, or give a fixed safe_action");
  }

  private static double[] block(
      IdealNormals ideal, int[] featureOf, int features, int t, double[] point) {
    int width = features + 1 + featureOf.length;
    double[] block = new double[featureOf.length * width];
    for (int i = 0; i < featureOf.length; i++) {
      if (featureOf[i] >= 0) block[i * width + featureOf[i]] = 1;
      else block[i * width + features] = ideal.mean(i, point);
      block[i * width + features + 1 + i] = ideal.std(i, t);
    }
    return block;
  }
}
