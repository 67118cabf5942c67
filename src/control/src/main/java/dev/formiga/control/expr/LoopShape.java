package dev.formiga.control.expr;

import dev.formiga.runtime.expr.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link ItemLoop} computes. It holds no number and no slot, so expressions that differ
 * only in those share one loop. Values are numbered: first the inputs, then the operations.
 *
 * @param inputIsColumn for each input, whether it differs from item to item
 * @param results the values that are stored
 */
record LoopShape(List<Boolean> inputIsColumn, List<Instruction> body, List<Integer> results) {
  /** An operator applied to earlier values. Without an operator it is an "if". */
  record Instruction(@Nullable Operator operator, List<Integer> arguments) {}
}
