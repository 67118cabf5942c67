package dev.formiga.control.check;

import dev.formiga.control.internal.numerics.Combinations;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.Scenario;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The values of the variables that a distribution is given, or a sample if there are too many. */
final class GivenValues {
  private final Combinations points;
  private final int firstStep;
  private final int steps;

  /** For expressions that read the {@code named} slots of a distribution. */
  GivenValues(Scenario scenario, Distribution distribution, Set<String> named) {
    Plant plant = scenario.plant();
    List<String> slots = distribution.slots();
    int own = distribution.space().dimension();
    int state = plant.states().dimension();
    boolean isNextState = slots.size() > own && slots.get(own).equals("prev_" + slots.get(0));
    points = new Combinations(slots, named);
    if (slots.size() > own) points.over(plant.states(), own);
    if (isNextState) points.over(plant.actions(), own + state);
    firstStep = isNextState ? 1 : 0;
    steps = named.contains("t") ? scenario.schedule().steps() : 1;
  }

  /** Up to {@code max} steps, spread over the horizon. */
  int[] steps(long max) {
    return sample(steps, max).mapToInt(step -> (int) step + firstStep).toArray();
  }

  /** Up to {@code max} numbers, each of which stands for values of the givens other than t. */
  long[] points(long max) {
    return sample(points.size(), max).toArray();
  }

  /** Writes the values that a number from {@link #points} stands for. */
  void write(long point, double[] slots) {
    points.write(point, slots);
  }

  private static LongStream sample(long size, long max) {
    if (size <= Math.max(1, max)) return LongStream.range(0, size);
    return new SplittableRandom(0).longs(Math.max(1, max), 0, size).sorted();
  }
}
