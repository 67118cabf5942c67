package dev.formiga.control.family;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.io.Names;
import dev.formiga.control.linear.LinearSolver;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.synthesis.Solution;
import dev.formiga.control.synthesis.Solver;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.Operator;
import dev.formiga.runtime.law.Features;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * The Gaussian family on a linear plant. If the linear features φ = F·x + f determine the state,
 * the family holds the Riccati law K·x + k, which no law beats: its gain on φ is K·F⁺.
 */
final class LinearFeatures implements Solver {
  private final LinearSolver riccati;
  private final List<String> linear = new ArrayList<>();
  private final List<String> others = new ArrayList<>();
  private final SimpleMatrix origin;
  private final SimpleMatrix inverse;

  LinearFeatures(Scenario scenario, List<String> texts) {
    riccati = new LinearSolver(scenario);
    List<String> variables = scenario.plant().states().variables();
    for (String text : texts)
      (isAffine(Expression.parse(text).bind(variables, Map.of())) ? linear : others).add(text);
    Features features = new Features(linear, variables);
    int n = variables.size();
    origin = values(features, new double[n]);
    SimpleMatrix slopes = new SimpleMatrix(linear.size(), n);
    for (int i = 0; i < n; i++) {
      double[] unit = new double[n];
      unit[i] = 1;
      slopes.insertIntoThis(0, i, values(features, unit).minus(origin));
    }
    inverse =
        linear.size() < n || slopes.hasUncountable()
            ? new SimpleMatrix(n, linear.size())
            : slopes.pseudoInverse();
    if (!(inverse.mult(slopes).minus(SimpleMatrix.identity(n)).elementMaxAbs() < 1e-8)) {
      throw scenario.unsupported(
          "controller",
          "a linear plant with features that do not determine its state linearly",
          "List "
              + Names.list(variables)
              + " among the features, or describe the plant by equations");
    }
  }

  private static SimpleMatrix values(Features features, double[] point) {
    SimpleMatrix values = new SimpleMatrix(features.size(), 1);
    features.evaluate(point, values.getDDRM().data);
    return values;
  }

  /** For a tree whose constant parts are folded. */
  private static boolean isAffine(Expression tree) {
    if (tree instanceof Expression.Unary unary)
      return unary.operator() == Operator.NEGATE && isAffine(unary.argument());
    if (!(tree instanceof Expression.Binary binary)) return true;
    boolean scaled = binary.right() instanceof Expression.Constant && isAffine(binary.left());
    return switch (binary.operator()) {
      case ADD, SUBTRACT -> isAffine(binary.left()) && isAffine(binary.right());
      case MULTIPLY ->
          scaled || (binary.left() instanceof Expression.Constant && isAffine(binary.right()));
      case DIVIDE -> scaled;
      default -> false;
    };
  }

  @Override
  public Solution solve(Progress progress) {
    Solution free = riccati.solve(progress);
    GaussianLaw law = (GaussianLaw) free.law();
    int[] blockOfStep = IntStream.range(0, law.steps()).map(law::blockOf).toArray();
    double[][] blocks = new double[law.storedSteps()][];
    for (int t = 0; t < blockOfStep.length; t++) {
      if (blocks[blockOfStep[t]] == null) blocks[blockOfStep[t]] = block(law, t);
    }
    List<String> notes = new ArrayList<>(free.notes());
    if (!others.isEmpty())
      notes.add(
          "The best law for a linear plant is linear, so it leaves out "
              + Names.list(others)
              + ".");
    return new Solution(
        new GaussianLaw(law.states(), law.actions(), linear, blockOfStep, List.of(blocks)),
        free.cost(),
        null,
        free.figures(),
        notes);
  }

  private double[] block(GaussianLaw law, int t) {
    int m = law.actions().dimension();
    SimpleMatrix gain = new SimpleMatrix(m, inverse.getNumRows());
    SimpleMatrix offset = new SimpleMatrix(m, 1);
    SimpleMatrix factor = new SimpleMatrix(m, m);
    for (int i = 0; i < m; i++) {
      for (int j = 0; j < gain.getNumCols(); j++) gain.set(i, j, law.gain(t, i, j));
      for (int j = 0; j < m; j++) factor.set(i, j, law.factor(t, i, j));
      offset.set(i, law.offset(t, i));
    }
    SimpleMatrix onFeatures = gain.mult(inverse);
    return onFeatures.concatColumns(offset.minus(onFeatures.mult(origin)), factor).getDDRM().data;
  }
}
