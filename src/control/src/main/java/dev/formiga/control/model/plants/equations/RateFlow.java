package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.ode.RateIntegrator;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Integrates some of a plant's rates over its period, from the items of a {@link SlotBlock}. All
 * other values are held. An instance serves one thread.
 */
final class RateFlow {
  private final EquationsPlant plant;
  private final int[] variables;
  private final SlotBlock block;

  /**
   * For each slot that the rates read, the block's slot. The variables come first, then the held
   * values that have columns, and then the common ones.
   */
  private final int[] sources;

  private final double[][] columns;
  private final double[] common;
  private final JointMeans rates;

  /** The rates as expressions, if they are affine in all that differs from item to item. */
  private final @Nullable LinearRates linear;

  private @Nullable RateIntegrator integrator;

  // These are laid out as [variable][item].
  private double[][] ends;
  private double[][] scratch;
  private double[][] wrapped;

  /** The rates of these variables must name no other variable that has a rate. */
  RateFlow(EquationsPlant plant, int[] variables, SlotBlock block) {
    this.plant = plant;
    this.variables = variables;
    this.block = block;
    Set<String> names = new LinkedHashSet<>();
    for (int v : variables) names.add(plant.states().variables().get(v));
    for (String name : block.slots.subList(0, block.columns.length)) {
      if (Arrays.stream(variables).anyMatch(v -> plant.next().get(v).meanUses(name)))
        names.add(name);
    }
    columns = new double[names.size()][];
    names.addAll(block.slots.subList(block.columns.length, block.slots.size()));
    List<String> slots = List.copyOf(names);
    sources = slots.stream().mapToInt(block.slots::indexOf).toArray();
    common = new double[slots.size()];
    rates =
        new JointMeans(
            plant,
            variables,
            slots,
            columns.length,
            v -> plant.next().get(v).evaluator(slots, plant.scope(), columns.length));
    linear = LinearRates.of(plant, variables, slots, columns.length).orElse(null);
    ends = scratch = wrapped = new double[variables.length][0];
  }

  /** Points each variable's entry at its values after a period. The arrays are reused. */
  void integrate(double[][] out) {
    int n = block.count;
    if (ends[0].length < n) {
      ends = new double[variables.length][n];
      scratch = new double[variables.length][n];
      wrapped = new double[variables.length][n];
    }
    for (int k = 0; k < sources.length; k++) common[k] = block.common[sources[k]];
    for (int k = 0; k < columns.length; k++) {
      boolean isColumn = sources[k] < block.columns.length;
      columns[k] = isColumn ? block.columns[sources[k]] : ends[k];
      if (!isColumn) Arrays.fill(ends[k], 0, n, common[k]);
    }
    if (linear != null) {
      evaluateRates(columns, n, scratch);
      for (int k = 0; k < ends.length; k++) System.arraycopy(columns[k], 0, ends[k], 0, n);
      Columns.addProduct(linear.integral(common), scratch, ends, n);
    } else {
      integrator(n).integrate(columns, n, plant.period(), ends);
    }
    for (int k = 0; k < variables.length; k++) out[variables[k]] = ends[k];
  }

  private RateIntegrator integrator(int count) {
    if (integrator != null && integrator.capacity() >= count) return integrator;
    // A variable whose whole range is below 1 is integrated to 1e-6 of that range.
    double[] units =
        Arrays.stream(variables)
            .mapToObj(plant.states().axes()::get)
            .mapToDouble(axis -> axis.size() == 1 ? 1 : Math.min(1, axis.max() - axis.min()))
            .toArray();
    integrator =
        new RateIntegrator(this::evaluateRates, units, columns.length - units.length, count);
    return integrator;
  }

  /** Rates see a periodic variable within its range, as every other expression does. */
  private void evaluateRates(double[][] given, int count, double[][] out) {
    double[][] at = given.clone();
    for (int k = 0; k < variables.length; k++) {
      Axis axis = plant.states().circle(variables[k]);
      if (axis == null) continue;
      System.arraycopy(given[k], 0, wrapped[k], 0, count);
      Circular.wrap(axis, wrapped[k], count);
      at[k] = wrapped[k];
    }
    double[][] values = rates.evaluate(at, common, count);
    for (int k = 0; k < values.length; k++) System.arraycopy(values[k], 0, out[k], 0, count);
  }
}
