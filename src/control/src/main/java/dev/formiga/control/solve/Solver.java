package dev.formiga.control.solve;

import dev.formiga.control.compute.Progress;
import java.util.OptionalDouble;

/** A method of design, with its model already built. */
public interface Solver {
  /** Designs the law, afresh on every call. */
  Solution solve(Progress progress);

  /** The cost of the best unrestricted law, if the last {@link #solve} found it on the way. */
  default OptionalDouble freeCost() {
    return OptionalDouble.empty();
  }
}
