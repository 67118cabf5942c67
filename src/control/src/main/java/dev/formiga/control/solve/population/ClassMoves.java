package dev.formiga.control.solve.population;

import dev.formiga.control.model.kernel.Kernel;
import java.util.List;
import java.util.Optional;

/**
 * The kernels of one class as the solver of prices has them: on only the states that its agents can
 * reach at each step, where those are few. Threads may share it.
 */
public final class ClassMoves {
  private final ClassModel model;

  /** Builds every move of a class. */
  public ClassMoves(ClassProblem problem) {
    model = new ClassModel(problem, 0, 1, List.of());
  }

  /** The spread at step 0. The array is shared: do not change it. */
  public double[] initial() {
    return model.initial;
  }

  /** The kernel of one of the scenario's moves. */
  public Kernel kernel(int move) {
    return model.moves.get(move).kernel();
  }

  /** The plant's index of each state at a step, unless the states are just the plant's. */
  public Optional<int[]> members(int step) {
    return model.isRestricted() ? Optional.of(model.members(step)) : Optional.empty();
  }
}
