package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * The weights of a plant's random variables at the items of a {@link SlotBlock}. An <i>outcome</i>
 * is a value of every random variable, numbered as in {@link EquationsPlant#outcomes}. An instance
 * serves one thread.
 */
final class RandomWeights {
  private final EquationsPlant plant;
  private final SlotBlock block;
  private final List<Supplier<double[][]>> weights;
  private double[] totals = {};
  private double[] thresholds = {};

  RandomWeights(EquationsPlant plant, SlotBlock block) {
    this.plant = plant;
    this.block = block;
    weights = plant.random().stream().map(each -> each.weights(block, plant.scope())).toList();
  }

  /**
   * Writes the probability of each outcome at item i to out[outcome][first + i]. It refuses weights
   * that are negative or not finite, or that are all 0.
   */
  void probabilities(double[][] out, int first) {
    for (double[] column : out) Arrays.fill(column, first, first + block.count, 1);
    int stride = out.length;
    for (int r = 0; r < weights.size(); r++) {
      double[][] given = weights.get(r).get();
      sum(given);
      check(plant.random().get(r), given);
      stride /= given.length;
      for (int outcome = 0; outcome < out.length; outcome++) {
        double[] weight = given[outcome / stride % given.length];
        for (int i = 0; i < block.count; i++) out[outcome][first + i] *= weight[i] / totals[i];
      }
    }
  }

  private void check(RandomVariable variable, double[][] given) {
    for (int i = 0; i < block.count; i++) {
      boolean valid = totals[i] > 0 && Double.isFinite(totals[i]);
      for (double[] weight : given) valid &= weight[i] >= 0;
      if (valid) continue;
      StringJoiner list = new StringJoiner(", ", "[", "]");
      for (double[] weight : given) list.add(Numbers.show(weight[i]));
      throw variable.location.error(
          variable.location.path()
              + " are "
              + list
              + Numbers.atPoint(
                  block.slots, block.point(i), variable.names(plant.scope())::contains),
          "Make them finite, 0 or more, and not all 0, on the whole grid");
    }
  }

  /**
   * Draws the random variables into their columns of the block. Off the grid a weight may be
   * negative, and counts as 0. Where the weights are undefined or all 0, the value is NaN.
   */
  void draw(Noise noise) {
    for (int r = 0; r < weights.size(); r++) {
      Axis axis = plant.random().get(r).axis;
      double[][] given = weights.get(r).get();
      double[] values = block.columns[block.slots.indexOf(axis.name())];
      sum(given);
      for (int i = 0; i < block.count; i++) thresholds[i] = noise.nextDouble() * totals[i];
      Arrays.fill(values, 0, block.count, Double.NaN);
      Arrays.fill(totals, 0, block.count, 0);
      for (int k = 0; k < given.length; k++) choose(axis.value(k), given[k], values);
    }
  }

  /** Each item ends with the last possible value whose share starts at or below its threshold. */
  private void choose(double value, double[] weight, double[] values) {
    for (int i = 0; i < block.count; i++) {
      if (!(weight[i] > 0)) continue;
      if (totals[i] <= thresholds[i]) values[i] = value;
      totals[i] += weight[i];
    }
  }

  private void sum(double[][] given) {
    if (totals.length < block.count) {
      totals = new double[block.count];
      thresholds = new double[block.count];
    }
    Arrays.fill(totals, 0, block.count, 0);
    for (double[] weight : given) {
      for (int i = 0; i < block.count; i++) totals[i] += Math.max(0, weight[i]);
    }
  }
}
