package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.numerics.Affine;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * The Gaussian family on a linear plant. If the linear features φ = F·x + f determine the state,
 * the family holds the Riccati law K·x + k, which no law beats: its gain on φ is K·F⁺. A law about
 * a path stays written in the state, by which its limits are given.
 */
final class LinearFeatures implements Solver {
  private final Solver inState;
  private final List<String> linear = new ArrayList<>();
  private final List<String> others = new ArrayList<>();
  private final SimpleMatrix origin;
  private final SimpleMatrix inverse;

  LinearFeatures(Scenario scenario, Solver inState, List<String> texts) {
    this.inState = inState;
    List<String> variables = scenario.plant().states().variables();
    int n = variables.size();
    Affine affine = new Affine(n);
    List<Expression> kept = new ArrayList<>();
    List<String> slots = new ArrayList<>(variables);
    slots.addAll(scenario.plant().scope().changingNames());
    for (String text : texts) {
      Expression feature = Expression.parse(text, slots).bind(slots, Map.of());
      if (variables.containsAll(feature.names()) && affine.isAffine(feature)) {
        linear.add(text);
        kept.add(feature);
      } else {
        others.add(text);
      }
    }
    double[] zero = new double[n];
    origin = new SimpleMatrix(kept.size(), 1);
    SimpleMatrix slopes = new SimpleMatrix(kept.size(), n);
    for (int k = 0; k < kept.size(); k++) {
      origin.set(k, kept.get(k).evaluate(zero));
      affine.slopes(kept.get(k), zero, slopes.getDDRM().data, k * n);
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

  @Override
  public Solution solve(Progress progress) {
    Solution free = inState.solve(progress);
    GaussianLaw law = (GaussianLaw) free.law();
    List<String> notes = new ArrayList<>(free.notes());
    if (law.path().isPresent()) {
      if (!others.isEmpty())
        notes.add("A law about a path is linear, so it leaves out " + Names.list(others) + ".");
      return new Solution(law, free.cost(), null, free.figures(), notes);
    }
    int[] blockOfStep = IntStream.range(0, law.steps()).map(law::blockOf).toArray();
    double[][] blocks = new double[law.storedSteps()][];
    for (int t = 0; t < blockOfStep.length; t++) {
      if (blocks[blockOfStep[t]] == null) blocks[blockOfStep[t]] = block(law, t);
    }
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
    LawStep step = LawStep.of(law, t);
    SimpleMatrix onFeatures = step.gain().mult(inverse);
    return onFeatures
        .concatColumns(step.offset().minus(onFeatures.mult(origin)), step.factor())
        .getDDRM()
        .data;
  }
}
