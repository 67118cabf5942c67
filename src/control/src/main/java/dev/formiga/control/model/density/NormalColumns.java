package dev.formiga.control.model.density;

import dev.formiga.control.dynamics.NormalFunction;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Calls a {@link NormalFunction} with the columns that it names. An instance serves one thread. */
public final class NormalColumns {
  private final NormalFunction function;

  /** The slot of each input, or −1 for a constant. */
  private final int[] inputSlots;

  private final double[] constantValues;
  private final double[][] inputs;
  private double[] mean = {};
  private double[] std = {};

  /** Finds each input among the slots or else among the constants, and refuses any other name. */
  public NormalColumns(
      Location location,
      NormalFunction function,
      List<String> names,
      List<String> slots,
      Map<String, Double> constants) {
    for (String name : names) {
      if (slots.contains(name) || constants.containsKey(name)) continue;
      List<String> known = new ArrayList<>(slots);
      known.addAll(constants.keySet());
      throw location.error(
          "unknown name " + Names.quote(name) + " in " + location.path(),
          Names.suggest(name, known));
    }
    this.function = function;
    inputSlots = names.stream().mapToInt(slots::indexOf).toArray();
    constantValues =
        names.stream().mapToDouble(name -> constants.getOrDefault(name, 0.0)).toArray();
    inputs = new double[names.size()][0];
  }

  /**
   * Computes {@link #mean} and {@link #std} for {@code count} items. The first {@code columnSlots}
   * slots have a column each. Each of the others has one value for all items, in {@code common}.
   */
  public void evaluate(double[][] columns, int columnSlots, double[] common, int count) {
    reserve(count);
    for (int k = 0; k < inputs.length; k++) {
      int slot = inputSlots[k];
      if (slot >= 0 && slot < columnSlots) System.arraycopy(columns[slot], 0, inputs[k], 0, count);
      else Arrays.fill(inputs[k], 0, count, slot < 0 ? constantValues[k] : common[slot]);
    }
    call(count);
  }

  /** Computes {@link #mean} and {@link #std} for points that are laid out as [item][slot]. */
  public void evaluate(double[][] points, int count) {
    reserve(count);
    for (int k = 0; k < inputs.length; k++) {
      int slot = inputSlots[k];
      for (int i = 0; i < count; i++) inputs[k][i] = slot < 0 ? constantValues[k] : points[i][slot];
    }
    call(count);
  }

  private void reserve(int count) {
    if (mean.length >= count) return;
    mean = new double[count];
    std = new double[count];
    Arrays.setAll(inputs, k -> new double[count]);
  }

  /** A mean that the function does not write is NaN, so that the omission is noticed. */
  private void call(int count) {
    Arrays.fill(mean, 0, count, Double.NaN);
    Arrays.fill(std, 0, count, 0);
    function.fill(inputs, count, mean, std);
  }

  /** The means of the last evaluation. The array is reused. */
  public double[] mean() {
    return mean;
  }

  /** The standard deviations of the last evaluation. The array is reused. */
  public double[] std() {
    return std;
  }
}
