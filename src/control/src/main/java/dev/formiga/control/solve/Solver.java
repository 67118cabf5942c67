package dev.formiga.control.solve;

import dev.formiga.control.compute.Progress;

/** A method of design, with its model already built. */
public interface Solver {
  /** Designs the law, afresh on every call. */
  Solution solve(Progress progress);
}
