package dev.formiga.bench.fuzz;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.expr.ExpressionException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Expressions. Folding a constant must give what evaluating a variable gives. */
public final class ExpressionFuzzer {
  private ExpressionFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) {
    try {
      Expression parsed = Expression.parse(new String(input, StandardCharsets.UTF_8));
      double evaluated = parsed.bind(List.of("x"), Map.of()).evaluate(new double[] {0.7});
      double folded = parsed.bind(List.of(), Map.of("x", 0.7)).evaluate(new double[0]);
      if (Double.compare(evaluated, folded) != 0)
        throw new AssertionError(evaluated + " became " + folded);
    } catch (ExpressionException refused) {
      // A refusal is a right answer.
    }
  }
}
