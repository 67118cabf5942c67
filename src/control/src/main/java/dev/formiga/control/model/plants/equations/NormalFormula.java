package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Formula;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A scenario's {@code {mean, std}}. With no std the value is certain. */
public record NormalFormula(Formula mean, Formula std) {
  /** Reads the two keys, whose expressions may name the slots and the constants. */
  public static NormalFormula read(Node node, List<String> slots, Map<String, Double> constants) {
    NormalFormula normal =
        new NormalFormula(
            Formula.read(node.get("mean")),
            node.find("std")
                .map(Formula::read)
                .orElse(new Formula(node, new Expression.Constant(0))));
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> normal.mean.bind(slots, constants));
    problems.check(() -> normal.std.bind(slots, constants));
    problems.throwIfAny();
    return normal;
  }

  /** Refuses values of the mean and std, computed at the slots, that no normal can have. */
  public void check(double meanValue, double stdValue, List<String> slots, double[] at) {
    if (!Double.isFinite(meanValue))
      throw undefined(mean, meanValue, slots, at, "Make it finite on the whole grid");
    if (!(stdValue >= 0 && Double.isFinite(stdValue)))
      throw undefined(std, stdValue, slots, at, "Make it 0 or more on the whole grid");
  }

  private static InputException undefined(
      Formula formula, double value, List<String> slots, double[] at, String fix) {
    StringJoiner where = new StringJoiner(" ", " at ", "").setEmptyValue("");
    for (int i = 0; i < at.length; i++) {
      if (formula.uses(slots.get(i))) where.add(slots.get(i) + "=" + Numbers.show(at[i]));
    }
    return formula.node().error(formula.node().path() + " is " + Numbers.show(value) + where, fix);
  }

  /** Whether either expression names the variable. */
  public boolean uses(String variable) {
    return mean.uses(variable) || std.uses(variable);
  }
}
