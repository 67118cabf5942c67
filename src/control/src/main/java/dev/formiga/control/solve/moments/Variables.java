package dev.formiga.control.solve.moments;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Objects;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/** The entries of a pair: a plant's state variables, and then its actions. */
record Variables(Space states, Space actions) {
  /** The number of state variables. */
  int n() {
    return states.dimension();
  }

  int width() {
    return n() + actions.dimension();
  }

  /** An entry's range, or null if it has none. */
  @Nullable Axis axis(int entry) {
    return entry < n() ? states.axis(entry) : actions.axis(entry - n());
  }

  boolean isPeriodic(int entry) {
    Axis axis = axis(entry);
    return axis != null && axis.isPeriodic();
  }

  /** Whether an entry is an action whose range is a limit. */
  boolean isClamped(int entry) {
    return entry >= n() && axis(entry) != null && !isPeriodic(entry);
  }

  double low(int entry) {
    return Objects.requireNonNull(axis(entry)).min();
  }

  double high(int entry) {
    return Objects.requireNonNull(axis(entry)).max();
  }

  /** A value of an entry, within its range if it is periodic. */
  double wrap(int entry, double value) {
    return entry < n() ? states.wrap(entry, value) : actions.wrap(entry - n(), value);
  }

  /** One state less another, the short way round any periodic variable. */
  SimpleMatrix gap(SimpleMatrix state, SimpleMatrix other) {
    SimpleMatrix gap = new SimpleMatrix(n(), 1);
    for (int v = 0; v < n(); v++) gap.set(v, states.difference(v, state.get(v), other.get(v)));
    return gap;
  }
}
