package dev.formiga.bench.fuzz;

import dev.formiga.control.expr.ColumnProgram;
import dev.formiga.control.expr.Derivatives;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Expressions. Folding, compiling and writing one out must all keep its value. */
public final class ExpressionFuzzer {
  private static final List<String> SLOTS = List.of("x");
  private static final double X = 0.7;
  private static final Map<String, Double> CONSTANTS = Map.of("k", -2.0);

  private ExpressionFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, StandardCharsets.UTF_8);
    try {
      Formula formula = Formula.parse(text, Location.inCode("input"));
      Scope scope = Scope.of(SLOTS, CONSTANTS);
      Expression bound = formula.bind(SLOTS, scope);
      double value = bound.evaluate(new double[] {X});
      Expression folded = formula.expression().bind(List.of(), Map.of("x", X, "k", -2.0));
      requireSame(value, folded.evaluate(new double[0]));
      Expression written = Expression.parse(formula.standaloneText(SLOTS, scope));
      requireSame(value, written.bind(SLOTS, Map.of()).evaluate(new double[] {X}));
      ColumnProgram program =
          new ColumnProgram(List.of(bound, new Derivatives().of(bound, 0, 0)), 1).compiled();
      double compiled = program.evaluate(new double[][] {{X}}, new double[1], 1)[0][0];
      // Compiled code computes exp by another method, which differs in the last digits.
      if (!text.contains("exp")) requireSame(value, compiled);
    } catch (InputException refused) {
      // A refusal is a right answer.
    }
  }

  private static void requireSame(double expected, double actual) {
    if (Double.compare(expected, actual) != 0)
      throw new AssertionError(expected + " became " + actual);
  }
}
