package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntConsumer;

/**
 * The pairs (x, u) as some equations tell them apart. Pairs that agree on the variables that those
 * name are one <i>case</i>, so there are usually far fewer cases than pairs.
 */
final class Cases {
  /** The number of cases that are evaluated in one call. */
  private static final int BLOCK = 512;

  /** The case of each state, under the first action. */
  final int[] ofState;

  /** What each further action adds to the case. It is 0 if the action plays no part. */
  final int perAction;

  private final ProductSpace named;
  private final List<double[]> actions;
  private final List<String> slots;
  private final int columnSlots;

  Cases(EquationsPlant plant, Set<String> names, List<double[]> actions) {
    named =
        new ProductSpace(
            plant.states().axes().stream().filter(axis -> names.contains(axis.name())).toList());
    boolean acted = plant.actions().variables().stream().anyMatch(names::contains);
    this.actions = acted ? actions : actions.subList(0, 1);
    perAction = acted ? named.size() : 0;
    ofState = number(plant.states(), names);
    slots = new ArrayList<>(plant.slotsWithRandom());
    slots.removeIf(name -> plant.states().variables().contains(name) && !names.contains(name));
    columnSlots = named.dimension() + plant.actions().dimension();
  }

  /** For each state, its index in the space of only the named variables. */
  private static int[] number(ProductSpace states, Set<String> names) {
    int[] cases = {0};
    for (Axis axis : states.axes()) {
      boolean kept = names.contains(axis.name());
      int[] longer = new int[cases.length * axis.size()];
      for (int i = 0; i < longer.length; i++) {
        longer[i] =
            kept ? cases[i / axis.size()] * axis.size() + i % axis.size() : cases[i / axis.size()];
      }
      cases = longer;
    }
    return cases;
  }

  int count() {
    return named.size() * actions.size();
  }

  int of(int state, int action) {
    return action * perAction + ofState[state];
  }

  boolean namesAction() {
    return perAction > 0;
  }

  boolean names(String stateVariable) {
    return named.variables().contains(stateVariable);
  }

  /**
   * Passes every case through a block, on all cores.
   *
   * @param outcome the values of the random variables
   * @param visitors makes a visitor for a block, which is then called with the block's first case
   *     each time that the block has been filled
   */
  void forEach(int t, double[] outcome, Function<SlotBlock, IntConsumer> visitors) {
    Parallel.ranges(
        count(),
        1 << 13,
        (from, to) -> {
          SlotBlock block = new SlotBlock(slots, columnSlots, Math.min(BLOCK, to - from));
          System.arraycopy(outcome, 0, block.common, columnSlots, outcome.length);
          block.setStep(t);
          IntConsumer visitor = visitors.apply(block);
          double[] point = new double[named.dimension()];
          for (int first = from; first < to; first += BLOCK) {
            block.count = Math.min(BLOCK, to - first);
            for (int i = 0; i < block.count; i++) {
              named.point((first + i) % named.size(), point, 0);
              block.set(i, 0, point);
              block.set(i, point.length, actions.get((first + i) / named.size()));
            }
            visitor.accept(first);
          }
        });
  }
}
