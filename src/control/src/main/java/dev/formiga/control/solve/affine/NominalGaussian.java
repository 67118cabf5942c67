package dev.formiga.control.solve.affine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.SeparatedSum;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The ideal action of a plant with no grid, as the law of a {@code nominal} safe action. The parts
 * of its means that name the state are that law's features, and those that name t are its gains. A
 * mean that cannot be split so is one feature, which reads its parts in t as signals. So does a std
 * that names the state, which scales the draw.
 */
final class NominalGaussian {
  /** The least number of states at which a std that names the state is tested. */
  private static final int TESTED_STATES = 1024;

  private NominalGaussian() {}

  static GaussianLaw of(Scenario scenario, PathProblem problem) {
    Distribution ideal = ((Ideals.Finite) scenario.ideals()).action();
    Map<String, Expression> parts = new LinkedHashMap<>();
    List<Map<String, Expression>> means =
        problem.actions.variables().stream()
            .map(name -> mean(scenario, ideal, name, parts))
            .toList();
    List<String> features =
        means.stream()
            .flatMap(mean -> mean.keySet().stream())
            .filter(feature -> !feature.equals(SeparatedSum.ONE))
            .distinct()
            .toList();
    int moves = ideal.uses("t") ? problem.horizon : 1;
    IdealNormals normals = GridlessIdeals.of(scenario.plant(), scenario.ideals()).action();
    List<String> scales = new ArrayList<>();
    for (int i = 0; i < means.size(); i++) {
      Formula std =
          Objects.requireNonNull(ideal.normals().get(problem.actions.variables().get(i))).std();
      scales.add(
          normals.varies(i)
              ? SeparatedSum.withNamedParts(std, normals.slots, ideal.scope(), parts)
              : SeparatedSum.ONE);
      if (normals.varies(i)) requireOverRanges(problem, normals, i, moves);
    }
    double[][] points = problem.newPath();
    List<double[]> blocks = new ArrayList<>();
    for (int t = 0; t < moves; t++) blocks.add(block(normals, means, features, points[t]));
    // A law that holds its last step has one more step than the horizon has moves.
    int steps = moves > 1 && scenario.schedule().holds() ? moves + 1 : moves;
    int[] blockOfStep = IntStream.range(0, steps).map(t -> Math.min(t, moves - 1)).toArray();
    double[] values =
        Arrays.stream(blockOfStep)
            .boxed()
            .flatMapToDouble(
                t -> parts.values().stream().mapToDouble(part -> part.evaluate(points[t])))
            .toArray();
    if (!Vectors.isFinite(values) || !blocks.stream().allMatch(Vectors::isFinite))
      throw ideal
          .location()
          .error(
              "a nominal safe action draws from ideal.action, and a part of its mean or std is not finite at some step",
              "Keep each part that names t finite at every step");
    FeatureSignals signals = new FeatureSignals(List.copyOf(parts.keySet()), values);
    GaussianLaw law =
        new GaussianLaw(problem.states, problem.actions, features, signals, blockOfStep, blocks);
    return IntStream.range(0, means.size()).anyMatch(normals::varies) ? law.scaledBy(scales) : law;
  }

  /**
   * An agent may take its safe action at any state. So an action's std is tested at states in which
   * each variable is at an end of its range, in the middle, or anywhere in it.
   */
  private static void requireOverRanges(
      PathProblem problem, IdealNormals ideal, int action, int moves) {
    Noise random = new Noise(0, 0);
    for (int k = 0; k < Math.max(TESTED_STATES, 8 * moves); k++) {
      double[] point = problem.newPoint(k % moves);
      for (int v = 0; v < problem.states.dimension(); v++) {
        double share = random.nextBoolean() ? random.nextInt(3) / 2.0 : random.nextDouble();
        point[v] = problem.nearest(v, problem.axis(v).min() + share * problem.range(v));
      }
      ideal.requireStd(action, point, "where a nominal safe action may have to draw from it");
    }
  }

  /** An action's ideal mean, as each feature's gain. It adds any parts that are signals. */
  private static Map<String, Expression> mean(
      Scenario scenario, Distribution ideal, String action, Map<String, Expression> parts) {
    NormalFormula normal = ideal.normals().get(action);
    if (normal == null)
      throw scenario
          .location()
          .near("safe_action")
          .error(
              "a nominal safe action draws from ideal.action, which has no normal for " + action,
              "Add one, or give a fixed safe_action");
    Formula mean = normal.mean();
    List<String> slots = scenario.plant().slots();
    return SeparatedSum.of(mean, slots, ideal.scope())
        .orElseGet(
            () ->
                Map.of(
                    SeparatedSum.withNamedParts(mean, slots, ideal.scope(), parts),
                    new Expression.Constant(1)));
  }

  private static double[] block(
      IdealNormals ideal,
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
      block[i * width + offset + 1 + i] = ideal.varies(i) ? 1 : ideal.std(i, point);
    }
    return block;
  }
}
