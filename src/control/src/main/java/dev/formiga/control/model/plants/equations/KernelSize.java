package dev.formiga.control.model.plants.equations;

import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Estimates the memory of an equations plant's kernel from a sample of its moves. */
final class KernelSize {
  private static final int SAMPLES = 512;

  /**
   * A case's mean and std in its {@link Factor}, and its place and entropy in the {@link Bands}.
   */
  private static final double BYTES_PER_CASE = 32;

  /** A pair's place among the nodes, at each density of {@link SmoothMeans}. */
  private static final double BYTES_PER_INTERPOLATED_PAIR = 24;

  private KernelSize() {}

  static double bytes(EquationsPlant plant, double actions, int steps, boolean exact) {
    double states = plant.states().size();
    double bytes = 0;
    for (int v = 0; v < plant.next().size(); v++) {
      NextValue equation = plant.next().get(v);
      double cases = plant.actions().variables().stream().anyMatch(equation::uses) ? actions : 1;
      for (Axis axis : plant.states().axes()) cases *= equation.uses(axis.name()) ? axis.size() : 1;
      double width = 0;
      for (int t : new int[] {0, steps / 2, steps - 1})
        width = Math.max(width, meanWidth(plant, v, t));
      double nodes = nodes(plant, equation, width);
      boolean interpolated = 4 * nodes < states * actions;
      bytes += 4 * states + BYTES_PER_CASE * cases;
      if (interpolated) bytes += BYTES_PER_INTERPOLATED_PAIR * states * actions + 8 * width * nodes;
      if (exact || !interpolated) bytes += 8 * width * cases;
    }
    return bytes;
  }

  /** The nodes that {@link SmoothMeans} would have, or +∞ if it does not apply. */
  private static double nodes(EquationsPlant plant, NextValue equation, double width) {
    boolean applies =
        plant.next().size() == 1
            && plant.variables().stream().noneMatch(equation::stdUses)
            && width > 2;
    if (!applies) return Double.POSITIVE_INFINITY;
    double stdInPoints = (width - 2) / (2 * Bands.REACH);
    return Arrays.stream(SmoothMeans.DENSITIES).sum() * plant.states().size() / stdInPoints;
  }

  /** The mean number of points that a variable's next value can take, on the move from step t. */
  private static double meanWidth(EquationsPlant plant, int variable, int t) {
    List<String> slots = plant.slots();
    Axis axis = plant.states().axes().get(variable);
    NextValue equation = plant.next().get(variable);
    NextValue.Evaluator evaluator = equation.evaluator(slots, plant.scope());
    SplittableRandom random = new SplittableRandom(0);
    double[] at = new double[slots.size()];
    at[at.length - 1] = t;
    double total = 0;
    for (int i = 0; i < SAMPLES; i++) {
      plant.states().point(random.nextInt(plant.states().size()), at, 0);
      plant.actions().point(random.nextInt(plant.actions().size()), at, plant.states().dimension());
      NextValue.MeanAndStd next = evaluator.at(at);
      double centre = next.mean();
      double reach = Bands.REACH * next.std();
      // Building the kernel refuses an undefined move, and says where it is.
      boolean defined = Double.isFinite(centre + reach) && reach > 0;
      total += 2 + (defined ? pointsCovered(axis, centre, reach) : 0);
    }
    return Math.min(axis.size(), total / SAMPLES);
  }

  /** On a circle, the bands that cross the range's end hold every point, which doubles the mean. */
  private static double pointsCovered(Axis axis, double centre, double reach) {
    if (axis.isPeriodic()) return Math.min(axis.size(), 4 * reach / axis.spacing());
    return axis.nearest(centre + reach) - axis.nearest(centre - reach);
  }
}
