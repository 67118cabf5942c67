package dev.formiga.control.model;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.finite.FiniteDynamics;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.List;
import java.util.function.IntFunction;

/** A plant whose design model has finitely many states and actions. */
public interface FinitePlant extends Plant {
  /** The design model of the move from step {@code t} to the next. Building it may take time. */
  Kernel kernel(int t);

  /**
   * The same as {@link #kernel}, for a caller that needs many steps. The kernels that it gives may
   * share the parts that do not change with time.
   */
  default IntFunction<Kernel> kernels() {
    return this::kernel;
  }

  /** Whether the kernel depends on the step. */
  default boolean changesWithTime() {
    return false;
  }

  @Override
  default Dynamics dynamics(OperatingConditions conditions) {
    PerStep<Kernel> kernels = new PerStep<>(changesWithTime(), this::kernel);
    return new FiniteDynamics(states(), actions(), t -> kernels.at(t).sampler(new Row()));
  }

  @Override
  default boolean hasExactKernel() {
    return discretization().isEmpty();
  }

  /** The {@link Discretization#gridErrors} of its ranges. A plant with no range has none. */
  default List<GridError> gridErrors(
      double[] stateWeights, double[][] logActionWeights, OperatingConditions conditions) {
    return discretization()
        .map(grid -> grid.gridErrors(stateWeights, logActionWeights, conditions))
        .orElse(List.of());
  }

  /**
   * About how many bytes a kernel takes beyond what the plant already holds. It builds nothing.
   *
   * @param actions the number of actions, or on a shared plant of mean actions
   * @param steps how many steps will have a kernel
   * @param exact whether the kernel's rows are needed, and not only its expectations
   */
  default double kernelBytes(double actions, int steps, boolean exact) {
    return 0;
  }
}
