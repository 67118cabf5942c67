package dev.formiga.control.step;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.step.StepEquations.WeightedValues;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The chances of a step's outcomes at a point, and their derivatives. An <i>outcome</i> is a value
 * of every random variable. As in a draw, a negative weight counts as 0, and the chances are
 * undefined where a variable's weights are all 0. An instance serves one thread.
 */
final class Outcomes {
  /** The number of outcomes. */
  final int count;

  private final StepEquations equations;
  private final int slots;
  private final int width;
  private final SparseJacobian weights;

  // By random variable and value: its chance, and the derivatives of that.
  private final double[][] chances;
  private final double[][][] slopes;

  /** The derivatives of the sum of one variable's weights. */
  private final double[] totalSlope;

  /** For each random variable, the number of its value in the selected outcome. */
  private final int[] selected;

  /** Compiles the weights over a point's slots, of which the first {@code width} have slopes. */
  Outcomes(StepEquations equations, List<String> slots, int width) {
    this(equations, compile(equations, slots, width), slots.size(), width);
  }

  private Outcomes(StepEquations equations, SparseJacobian weights, int slots, int width) {
    this.equations = equations;
    this.weights = weights;
    this.slots = slots;
    this.width = width;
    int[] sizes = equations.random().stream().mapToInt(each -> each.axis().size()).toArray();
    count = Arrays.stream(sizes).reduce(1, Math::multiplyExact);
    chances = new double[sizes.length][];
    slopes = new double[sizes.length][][];
    Arrays.setAll(chances, r -> new double[sizes[r]]);
    Arrays.setAll(slopes, r -> new double[sizes[r]][width]);
    totalSlope = new double[width];
    selected = new int[sizes.length];
  }

  private static SparseJacobian compile(StepEquations equations, List<String> slots, int width) {
    List<Expression> bound = new ArrayList<>();
    for (WeightedValues variable : equations.random()) {
      for (Formula weight : variable.weights()) bound.add(weight.bind(slots, equations.scope()));
    }
    return new SparseJacobian(bound, slots, width);
  }

  /** The same outcomes for another thread. */
  Outcomes copy() {
    return new Outcomes(equations, weights.copy(), slots, width);
  }

  /** Computes the chances at a point, and returns the likeliest outcome. */
  int evaluate(double[] point) {
    PointProgram program = weights.program();
    double[] at = program.slots();
    System.arraycopy(point, 0, at, 0, slots);
    for (int v = 0; v < equations.next().size(); v++) at[v] = equations.states().wrap(v, at[v]);
    program.evaluate();
    int likeliest = 0;
    for (int r = 0, first = 0; r < chances.length; first += chances[r++].length) {
      normalize(first, chances[r], slopes[r]);
      int best = 0;
      for (int k = 1; k < chances[r].length; k++)
        best = chances[r][k] > chances[r][best] ? k : best;
      likeliest = likeliest * chances[r].length + best;
    }
    return likeliest;
  }

  /** p = w/W and ∇p = (∇w − p·∇W)/W, for the weights w from the first on, whose sum is W. */
  private void normalize(int first, double[] chance, double[][] slope) {
    double total = 0;
    Arrays.fill(totalSlope, 0);
    for (int k = 0; k < chance.length; k++) {
      double weight = weights.program().result(first + k);
      chance[k] = Math.max(0, weight);
      total += chance[k];
      Arrays.fill(slope[k], 0);
      if (weight >= 0) weights.writeRow(first + k, slope[k], 0);
      for (int j = 0; j < width; j++) totalSlope[j] += slope[k][j];
    }
    for (int k = 0; k < chance.length; k++) {
      chance[k] = Double.isFinite(total) ? chance[k] / total : Double.NaN;
      for (int j = 0; j < width; j++)
        slope[k][j] = (slope[k][j] - chance[k] * totalSlope[j]) / total;
    }
  }

  /** Refuses weights that are wrong at a point, and have no variable that could make them right. */
  void requireFixedWeights(double[] point) {
    evaluate(point);
    for (int r = 0, first = 0; r < chances.length; first += chances[r++].length) {
      double[] given =
          IntStream.range(first, first + chances[r].length)
              .mapToDouble(weights.program()::result)
              .toArray();
      if (Vectors.isFinite(chances[r]) && Arrays.stream(given).allMatch(weight -> weight >= 0))
        continue;
      WeightedValues variable = equations.random().get(r);
      if (Stream.of(equations.states(), equations.actions())
          .flatMap(space -> space.variables().stream())
          .anyMatch(name -> variable.uses(name, equations.scope()))) continue;
      throw variable
          .location()
          .error(
              "%s are %s at step %d"
                  .formatted(
                      variable.location().path(),
                      Arrays.stream(given).mapToObj(Numbers::show).toList(),
                      (int) point[slots - 1]),
              "Make them finite, 0 or more, and not all 0");
    }
  }

  /** Writes an outcome's value of each random variable, and returns its chance. */
  double select(int outcome, double[] values) {
    double chance = 1;
    for (int r = chances.length - 1, rest = outcome; r >= 0; rest /= chances[r--].length) {
      selected[r] = rest % chances[r].length;
      values[r] = equations.random().get(r).axis().value(selected[r]);
      chance *= chances[r][selected[r]];
    }
    return chance;
  }

  /** Writes the derivatives of the selected outcome's chance, by the product rule. */
  void slope(double[] out) {
    Arrays.fill(out, 0);
    double product = 1;
    for (int r = 0; r < chances.length; r++) {
      double chance = chances[r][selected[r]];
      double[] slope = slopes[r][selected[r]];
      for (int j = 0; j < width; j++) out[j] = out[j] * chance + product * slope[j];
      product *= chance;
    }
  }
}
