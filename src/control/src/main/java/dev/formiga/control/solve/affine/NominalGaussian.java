package dev.formiga.control.solve.affine;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.SeparatedSum;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The ideal action of a plant with no grid, as the law of a {@code nominal} safe action. The parts
 * of its means that name the state are that law's features, and those that name t are its gains.
 */
final class NominalGaussian {
  private NominalGaussian() {}

  static GaussianLaw of(Scenario scenario, PathProblem problem) {
    Distribution ideal = ((Ideals.Finite) scenario.ideals()).action();
    List<Map<String, Expression>> means =
        problem.actions.variables().stream().map(name -> mean(scenario, ideal, name)).toList();
    List<String> features =
        means.stream()
            .flatMap(mean -> mean.keySet().stream())
            .filter(feature -> !feature.equals(SeparatedSum.ONE))
            .distinct()
            .toList();
    int moves = ideal.uses("t") ? problem.horizon : 1;
    double[][] points = problem.newPath();
    List<double[]> blocks = new ArrayList<>();
    for (int t = 0; t < moves; t++) blocks.add(block(problem, means, features, points[t]));
    // A law that holds its last step has one more step than the horizon has moves.
    int steps = moves > 1 && scenario.schedule().holds() ? moves + 1 : moves;
    int[] blockOfStep = IntStream.range(0, steps).map(t -> Math.min(t, moves - 1)).toArray();
    return new GaussianLaw(problem.states, problem.actions, features, blockOfStep, blocks);
  }

  /** An action's ideal mean, as each feature's gain. */
  private static Map<String, Expression> mean(
      Scenario scenario, Distribution ideal, String action) {
    NormalFormula normal = ideal.normals().get(action);
    if (normal == null)
      throw scenario
          .location()
          .near("safe_action")
          .error(
              "a nominal safe action draws from ideal.action, which has no normal for " + action,
              "Add one, or give a fixed safe_action");
    Formula mean = normal.mean();
    return SeparatedSum.of(mean, scenario.plant().slots(), ideal.scope())
        .orElseThrow(
            () ->
                scenario.unsupported(
                    "safe_action",
                    "a nominal safe action whose mean has the state and t within one function or divisor",
                    "Write "
                        + mean.location().path()
                        + " as sums and products of parts that name only one of them, or give a fixed safe_action"));
  }

  private static double[] block(
      PathProblem problem,
      List<Map<String, Expression>> means,
      List<String> features,
      double[] point) {
    int offset = features.size();
    int width = offset + 1 + means.size();
    double[] block = new double[means.size() * width];
    for (int i = 0; i < means.size(); i++) {
      for (Map.Entry<String, Expression> term : means.get(i).entrySet()) {
        int column = features.indexOf(term.getKey());
        block[i * width + (column < 0 ? offset : column)] = term.getValue().evaluate(point);
      }
      block[i * width + offset + 1 + i] = problem.model.action().std(i, problem.timeOf(point));
    }
    return block;
  }
}
