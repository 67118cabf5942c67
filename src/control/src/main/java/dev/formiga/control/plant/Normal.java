package dev.formiga.control.plant;

import dev.formiga.control.io.Formula;
import dev.formiga.control.io.Node;
import dev.formiga.control.io.Problems;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.Map;

/** A scenario's {@code {mean, std}}. With no std the value is certain. */
public record Normal(Formula mean, Formula std) {
  /** Reads the two keys, whose expressions may name the slots and the constants. */
  public static Normal read(Node node, List<String> slots, Map<String, Double> constants) {
    Normal normal =
        new Normal(
            Formula.read(node.get("mean")),
            node.find("std")
                .map(Formula::read)
                .orElse(new Formula(node, new Expression.Constant(0))));
    Problems problems = new Problems();
    problems.check(() -> normal.mean.bind(slots, constants));
    problems.check(() -> normal.std.bind(slots, constants));
    problems.throwIfAny();
    return normal;
  }

  /** Whether either expression names the variable. */
  public boolean uses(String variable) {
    return mean.uses(variable) || std.uses(variable);
  }
}
