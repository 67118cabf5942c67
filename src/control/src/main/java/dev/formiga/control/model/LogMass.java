package dev.formiga.control.model;

import dev.formiga.control.internal.numerics.LogSum;
import dev.formiga.runtime.space.Space;
import java.util.stream.IntStream;

/**
 * The logarithm of a distribution's sum over its members, which normalises a mixture's part. It is
 * computed again only when a given variable that the distribution names changes. Threads may share
 * one.
 */
final class LogMass {
  private final Distribution distribution;

  /** The slots of the given variables that the sum depends on. */
  private final int[] givens;

  private final ThreadLocal<Latest> latest = ThreadLocal.withInitial(Latest::new);

  /** A thread's last sum, with the slots that it was computed for. */
  private static final class Latest {
    double[] slots = new double[0];
    double value;
  }

  LogMass(Distribution distribution) {
    this.distribution = distribution;
    givens =
        IntStream.range(distribution.space().dimension(), distribution.slots().size())
            .filter(slot -> distribution.uses(distribution.slots().get(slot)))
            .toArray();
  }

  /** Whether the sum is the same whatever is given. */
  boolean isConstant() {
    return givens.length == 0;
  }

  /** The sum for the given variables' values in the slots. It is −∞ if nothing has weight. */
  double at(double[] slots) {
    Latest last = latest.get();
    boolean known = last.slots.length > 0;
    for (int slot : givens) known = known && last.slots[slot] == slots[slot];
    if (known) return last.value;
    Space space = distribution.space();
    double[] point = slots.clone();
    double sum = Double.NEGATIVE_INFINITY;
    for (int index = 0; index < space.size(); index++) {
      space.point(index, point, 0);
      sum = LogSum.of(sum, distribution.logWeight(index, point));
    }
    last.slots = point;
    last.value = sum;
    return sum;
  }
}
