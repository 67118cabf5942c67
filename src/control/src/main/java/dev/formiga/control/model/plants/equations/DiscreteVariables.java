package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Combinations;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Variation;
import dev.formiga.control.model.start.OffGridStart;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the state variables that only ever hold their grid's points on the true plant. Those with
 * listed values always do. So does a range with no noise that moves, and whose every move lands on
 * one of its points or past an end, as a counter's does.
 *
 * <p>A range is judged by evaluating its equation. Whatever is continuous on the true plant is then
 * set between its points: other ranges, a swarm's mean action, and constants that vary.
 */
final class DiscreteVariables {
  /** A value this near to a point, as a share of the spacing, differs from it only by rounding. */
  private static final double ROUNDING = 1e-9;

  private static final int MIN_PROBES = 256;

  /** With more combinations than this, a random sample of this size is evaluated. */
  private static final int MAX_PROBES = 1 << 16;

  /** The values of t that are tried when the scenario has no last step. */
  private static final int STEPS_WITHOUT_HORIZON = 1000;

  private final OperatingConditions conditions;
  private final EquationsPlant plant;
  private final List<String> varied;

  /** The state's axes, then the action's. */
  private final List<Axis> axes = new ArrayList<>();

  /** By axis: whether the variable is still believed to stay on its points. */
  private final boolean[] discrete;

  DiscreteVariables(EquationsPlant plant, OperatingConditions conditions) {
    this.conditions = conditions;
    this.plant = plant;
    varied = List.copyOf(conditions.varied().keySet());
    axes.addAll(plant.states().axes());
    axes.addAll(plant.actions().axes());

    discrete = new boolean[axes.size()];
    for (int v = 0; v < discrete.length; v++) {
      discrete[v] =
          v < plant.states().dimension() || conditions.actionStaysOnGrid().test(axes.get(v));
    }
  }

  /**
   * Says for each state variable whether it is discrete. A range that proves continuous may make
   * those that depend on it continuous, so the passes repeat until nothing changes.
   */
  boolean[] find() {
    int states = plant.states().dimension();
    int[] ranges = IntStream.range(0, states).filter(v -> axes.get(v).isRange()).toArray();
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int v : ranges) {
        if (!discrete[v] || movesOnItsPoints(v)) continue;
        discrete[v] = false;
        changed = true;
      }
    }
    return Arrays.copyOf(discrete, states);
  }

  private boolean movesOnItsPoints(int variable) {
    Axis axis = axes.get(variable);

    List<String> slots = new ArrayList<>(plant.slotsWithRandom());
    slots.addAll(slots.size() - 1, varied);
    SlotBlock block = new SlotBlock(slots, 0, 1);
    NextMoments moments = new NextMoments(plant, block, variable);
    Set<String> named = new HashSet<>(plant.namesUsedBy(variable));
    boolean namesOthers = slots.stream().filter(named::contains).count() > 1;
    named.add(axis.name());
    Combinations combinations =
        plant
            .combinations(slots, named)
            .overSteps(
                0,
                conditions.schedule().isEndless()
                    ? STEPS_WITHOUT_HORIZON
                    : conditions.schedule().horizon());
    int[] continuous =
        IntStream.range(0, axes.size())
            .filter(v -> !discrete[v] && named.contains(slots.get(v)))
            .toArray();
    boolean perturbed = continuous.length > 0 || varied.stream().anyMatch(named::contains);
    long size = combinations.size();
    Noise noise = new Noise(0, variable);
    double[] at = block.common;
    // A sample can miss a rare move, so a variable whose equation names others is taken to move.
    boolean moves = size > MAX_PROBES && namesOthers;
    for (long i = 0; i < Math.max(MIN_PROBES, Math.min(size, MAX_PROBES)); i++) {
      combinations.write(size > MAX_PROBES ? noise.nextLong(size) : i, at);
      perturb(at, continuous, noise);
      try {
        moments.evaluate();
      } catch (InputException uncoveredStep) {
        continue; // A signal has no value at this step, so no run gets past it.
      }
      double next = moments.mean(variable)[0];
      if (moments.std(variable)[0] != 0 || !landsOnPoint(axis, next)) return false;
      // An equation that follows a continuous value may be past an end here, and between points for
      // another value. So it must land a whole number of cells from the first point even then.
      double cells = (next - axis.min()) / axis.spacing();
      if (perturbed && Math.abs(cells - Math.rint(cells)) > ROUNDING) return false;
      moves |= Math.abs(axis.difference(next, at[variable])) > axis.spacing() / 2;
    }
    return moves;
  }

  /** Moves the continuous variables off their points, and draws the constants that vary. */
  private void perturb(double[] at, int[] continuous, Noise noise) {
    for (int v : continuous) {
      Axis axis = axes.get(v);
      at[v] = OffGridStart.drawAround(axis, at[v], axis.spacing() / 2, noise);
    }
    for (int k = 0; k < varied.size(); k++) {
      Variation variation = Objects.requireNonNull(conditions.varied().get(varied.get(k)));
      at[at.length - 1 - varied.size() + k] =
          variation.value(plant.constants().getOrDefault(varied.get(k), 0.0), noise.nextDouble());
    }
  }

  /** Whether a finite value is at one of an axis's points, or past one of its ends. */
  static boolean landsOnPoint(Axis axis, double value) {
    if (!Double.isFinite(value)) return false;
    if (!axis.isPeriodic() && (value <= axis.min() || value >= axis.max())) return true;
    return Math.abs(axis.difference(value, axis.value(axis.nearest(value))))
        <= ROUNDING * axis.spacing();
  }

  /**
   * Puts the first {@code count} values of a discrete variable on its points. A value past an end
   * goes to that end. One between two listed values goes to either, with the probabilities that
   * keep its mean, as in the design model. A value that is not finite stays, so that it is noticed.
   */
  static void snapToAxis(Axis axis, double[] values, int count, Noise noise) {
    double min = axis.min();
    double max = axis.max();
    for (int i = 0; i < count; i++) {
      double value = values[i];
      // A two-valued variable is always at one of its ends. One test for both is a branch that the
      // processor predicts well.
      if ((value - min) * (value - max) == 0 || !Double.isFinite(value)) continue;
      int nearest = axis.nearest(value);
      double point = axis.value(nearest);
      if (landsOnPoint(axis, value)) {
        values[i] = point;
      } else if (!axis.isRange()) {
        double other = axis.value(value > point ? nearest + 1 : nearest - 1);
        values[i] = noise.nextDouble() < (value - point) / (other - point) ? other : point;
      }
    }
  }
}
