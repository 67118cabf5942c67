package dev.formiga.control.solve.finite;

/** Finds, state by state, the law in a family that is nearest to the tilted ideal c̃. */
public interface Projection {
  /** The family of all laws, in which the nearest is c̃ normalised. */
  Projection FREE = Softmax::normalize;

  /** Replaces the block's ln c̃ with argmin D(c ‖ c̃), and notes that minimum. Threads share it. */
  void project(StateBlock block);
}
