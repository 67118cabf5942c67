package dev.formiga.control.model.plants.equations;

import dev.formiga.control.expr.ColumnProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the means or rates of several variables. Those that are expressions run as one program,
 * so a part that they share, such as a {@code let}, is computed once. An instance serves one
 * thread.
 */
final class JointMeans {
  /** For each variable whose equation is code, its evaluator. */
  private final NextValue.@Nullable Evaluator[] coded;

  private final @Nullable ColumnProgram program;
  private final double[][] means;

  /** Takes an evaluator for each variable whose equation is code from {@code evaluators}. */
  JointMeans(
      EquationsPlant plant,
      int[] variables,
      List<String> slots,
      int columnSlots,
      IntFunction<NextValue.Evaluator> evaluators) {
    coded = new NextValue.Evaluator[variables.length];
    List<FormulaValue> formulas = new ArrayList<>();
    for (int k = 0; k < variables.length; k++) {
      NextValue equation = plant.next().get(variables[k]);
      if (equation instanceof FormulaValue formula) formulas.add(formula);
      else coded[k] = evaluators.apply(variables[k]);
    }
    program =
        formulas.isEmpty() ? null : FormulaValue.means(formulas, slots, plant.scope(), columnSlots);
    means = new double[variables.length][];
  }

  /** The values in the order of the variables, under the terms of {@link NextValue.Evaluator}. */
  double[][] evaluate(double[][] columns, double[] common, int count) {
    double[][] computed = program == null ? means : program.evaluate(columns, common, count);
    int next = 0;
    for (int k = 0; k < means.length; k++) {
      NextValue.Evaluator code = coded[k];
      means[k] = code == null ? computed[next++] : code.mean(columns, common, count);
    }
    return means;
  }
}
