package dev.formiga.control.internal.numerics;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;

/**
 * Every combination of the grid points and steps that an expression can tell apart. Variables that
 * it does not name are left out, so there are usually far fewer combinations than states.
 */
public final class Combinations {
  private final List<String> slots;
  private final Set<String> named;
  private final List<Dimension> dimensions = new ArrayList<>();

  private record Dimension(int size, ObjIntConsumer<double[]> writer) {}

  /** Starts with one combination, for an expression that reads the {@code named} slots. */
  public Combinations(List<String> slots, Set<String> named) {
    this.slots = slots;
    this.named = named;
  }

  /** Adds the points of a space whose variables have the slots from {@code first} on. */
  public Combinations over(Space space, int first) {
    if (space instanceof ProductSpace product) {
      List<Axis> axes = product.axes();
      for (int v = 0; v < axes.size(); v++) {
        Axis axis = axes.get(v);
        int slot = first + v;
        if (named.contains(slots.get(slot)))
          dimensions.add(new Dimension(axis.size(), (at, i) -> at[slot] = axis.value(i)));
      }
    } else if (slots.subList(first, first + space.dimension()).stream().anyMatch(named::contains)) {
      dimensions.add(new Dimension(space.size(), (at, index) -> space.point(index, at, first)));
    }
    return this;
  }

  /** Adds {@code count} values of t, which has the last slot, from {@code first} on. */
  public Combinations overSteps(int first, int count) {
    if (named.contains("t"))
      dimensions.add(new Dimension(count, (at, i) -> at[at.length - 1] = first + i));
    return this;
  }

  /** The number of combinations, which stops growing at the greatest long. */
  public long size() {
    return (long) dimensions.stream().mapToDouble(Dimension::size).reduce(1, (a, b) -> a * b);
  }

  /** Writes a combination into the slots. An index past the last starts again from the first. */
  public void write(long index, double[] at) {
    long rest = index;
    for (Dimension dimension : dimensions) {
      dimension.writer.accept(at, (int) (rest % dimension.size));
      rest /= dimension.size;
    }
  }
}
