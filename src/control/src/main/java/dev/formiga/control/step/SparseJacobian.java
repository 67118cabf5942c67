package dev.formiga.control.step;

import dev.formiga.control.expr.Derivatives;
import dev.formiga.control.expr.PointProgram;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Some expressions, and those of their first derivatives that are not 0 by their form. An instance
 * serves one thread.
 */
public final class SparseJacobian {
  private final PointProgram program;

  /** The entries of expression k are those from starts[k] up to starts[k + 1]. */
  private final int[] starts;

  private final int[] columns;

  /** Differentiates expressions by the first {@code width} of their slots. */
  public SparseJacobian(List<Expression> bound, List<String> slots, int width) {
    Derivatives derivatives = new Derivatives();
    List<Expression> all = new ArrayList<>(bound);
    List<Integer> named = new ArrayList<>();
    starts = new int[bound.size() + 1];
    for (int k = 0; k < bound.size(); k++) {
      Set<String> names = bound.get(k).names();
      for (int slot = 0; slot < width; slot++) {
        if (!names.contains(slots.get(slot))) continue;
        Expression slope = derivatives.of(bound.get(k), slot);
        if (slope instanceof Expression.Constant known && known.value() == 0) continue;
        all.add(slope);
        named.add(slot);
      }
      starts[k + 1] = named.size();
    }
    columns = named.stream().mapToInt(slot -> slot).toArray();
    program = new PointProgram(all, slots.size());
  }

  private SparseJacobian(SparseJacobian other) {
    program = other.program.copy();
    starts = other.starts;
    columns = other.columns;
  }

  /** The same function with values of its own. */
  public SparseJacobian copy() {
    return new SparseJacobian(this);
  }

  /** The program, whose first results are the expressions themselves. */
  public PointProgram program() {
    return program;
  }

  /** The first entry of an expression's row. It is also the end of the row before. */
  public int start(int row) {
    return starts[row];
  }

  /** The slot by which an entry is a derivative. */
  public int column(int entry) {
    return columns[entry];
  }

  /** An entry's value at the program's last evaluation. */
  public double value(int entry) {
    return program.result(starts.length - 1 + entry);
  }

  /** Writes an expression's derivatives into an array, from an offset on. It skips the zeros. */
  public void writeRow(int row, double[] out, int offset) {
    for (int entry = starts[row]; entry < starts[row + 1]; entry++)
      out[offset + columns[entry]] = value(entry);
  }
}
