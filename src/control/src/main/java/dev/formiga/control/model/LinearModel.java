package dev.formiga.control.model;

import dev.formiga.runtime.space.RealSpace;

/**
 * The design model x' = A x + B u + e, with normal noise e, for which the optimal law has a closed
 * form. Threads may share one.
 */
public interface LinearModel {
  /** The state variables. */
  RealSpace states();

  /** The action variables. */
  RealSpace actions();

  /** The matrices of the move from step t. */
  LinearStep at(int t);

  /** Whether the matrices may differ from step to step. */
  boolean changesWithTime();
}
