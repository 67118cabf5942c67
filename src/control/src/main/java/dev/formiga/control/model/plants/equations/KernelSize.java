package dev.formiga.control.model.plants.equations;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Set;

/** Estimates the memory of an equations plant's kernel from a sample of its moves. */
final class KernelSize {
  private static final int SAMPLES = 512;

  /** The memory for a case's mean and std in its {@link Factor}. */
  private static final double BYTES_PER_CASE = 16;

  /** What the {@link Bands} keep for a case, apart from its weights. */
  private static final double BYTES_PER_BAND = 40;

  /** A pair's place among the nodes, at each density of {@link MeanInterpolation}. */
  private static final double BYTES_PER_INTERPOLATED_PAIR = 24;

  /** A leaf of the {@link EliminationTree}, with its value in a pass and the space to sort it. */
  private static final double BYTES_PER_LEAF = 32;

  /** A node of that tree with its box. Each further variable adds at most one for each leaf. */
  private static final double BYTES_PER_NODE = 32;

  /** A probability in a stored row, with the room that its array had to grow. */
  private static final double BYTES_PER_ENTRY = 18;

  /** The tables of a pass, which hold a number for each state. */
  private static final double TABLE_BYTES_PER_STATE = 150;

  private KernelSize() {}

  static double bytes(EquationsPlant plant, double actions, int steps, boolean exact) {
    double states = plant.states().size();
    double pairs = states * actions;
    double outcomes = plant.outcomes().size();
    double bytes = 0;
    double rowSize = 1;
    boolean eliminated = false;
    for (int v = 0; v < plant.next().size(); v++) {
      Set<String> names = plant.namesUsedBy(v);
      double cases = cases(plant, names, actions);
      double width = meanWidth(plant, v, steps);
      rowSize *= width;
      double nodes = nodes(plant, plant.next().get(v), width);
      boolean interpolated = 4 * nodes < pairs;
      double factor = BYTES_PER_CASE * cases;
      if (interpolated) factor += BYTES_PER_INTERPOLATED_PAIR * pairs + 8 * width * nodes;
      if (exact || !interpolated)
        factor += (BYTES_PER_BAND + 8 * (width + Bands.GROUP - 1)) * cases;
      eliminated |= exact || !interpolated;
      bytes += 4 * states + combinations(plant.outcomes(), names) * factor;
    }
    if (rowSize <= FactoredKernel.MAX_STORED_ROW) {
      bytes += outcomes * (4 + BYTES_PER_ENTRY * rowSize) * pairs;
    } else if (eliminated) {
      double perPair = BYTES_PER_LEAF + BYTES_PER_NODE * (plant.next().size() - 1);
      bytes += outcomes * perPair * pairs + TABLE_BYTES_PER_STATE * states;
    }
    if (outcomes > 1)
      bytes += 8 * (outcomes * cases(plant, plant.namesUsedByWeights(), actions) + pairs);
    return bytes;
  }

  private static double cases(EquationsPlant plant, Set<String> names, double actions) {
    boolean acted = plant.actions().variables().stream().anyMatch(names::contains);
    return combinations(plant.states(), names) * (acted ? actions : 1);
  }

  private static double combinations(ProductSpace space, Set<String> names) {
    return space.axes().stream()
        .mapToDouble(axis -> names.contains(axis.name()) ? axis.size() : 1)
        .reduce(1, (a, b) -> a * b);
  }

  /** The nodes that {@link MeanInterpolation} would have, or +∞ if it does not apply. */
  private static double nodes(EquationsPlant plant, NextValue equation, double width) {
    boolean applies =
        plant.next().size() == 1
            && plant.variables().stream().noneMatch(equation::stdUses)
            && width > 2;
    if (!applies) return Double.POSITIVE_INFINITY;
    double stdInPoints = (width - 2) / (2 * Bands.REACH);
    return Arrays.stream(MeanInterpolation.DENSITIES).sum() * plant.states().size() / stdInPoints;
  }

  /** The mean number of weights in a variable's bands, at the widest of a few steps. */
  private static double meanWidth(EquationsPlant plant, int variable, int steps) {
    Axis axis = plant.states().axes().get(variable);
    MoveSample sample = new MoveSample(plant, variable);
    long[] pairs = MoveSample.pairs(plant, SAMPLES);
    double widest = 0;
    for (int t : new int[] {0, steps / 2, steps - 1}) {
      DoubleSummaryStatistics widths = new DoubleSummaryStatistics();
      sample.visit(t, pairs, (x, u, present, mean, std) -> widths.accept(width(axis, mean, std)));
      widest = Math.max(widest, widths.getAverage());
    }
    return widest;
  }

  private static double width(Axis axis, double mean, double std) {
    double reach = Bands.REACH * std;
    // Building the kernel refuses an undefined move, and says where it is.
    if (!(Double.isFinite(mean + reach) && reach >= 0)) return 2;
    if (reach == 0) return DiscreteVariables.landsOnPoint(axis, mean) ? 1 : 2;
    double covered =
        axis.isPeriodic()
            ? Math.ceil(2 * reach / axis.spacing())
            : axis.nearest(mean + reach) - axis.nearest(mean - reach);
    return Math.min(axis.size(), 2 + covered);
  }
}
