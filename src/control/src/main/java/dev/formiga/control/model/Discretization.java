package dev.formiga.control.model;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.space.ProductSpace;
import java.util.List;

/**
 * What a plant offers when its kernel approximates continuous dynamics on a grid. Such a plant also
 * takes actions between the grid's points, so a swarm can share it.
 */
public interface Discretization {
  /** The grid of actions. */
  ProductSpace actions();

  /** The kernel of step {@code t} under any action points, such as a swarm's mean actions. */
  Kernel kernel(int t, List<double[]> actionPoints);

  /** Lists the kernel's next states from one state, under any action point. */
  void row(int t, int state, double[] action, Row row);

  /**
   * Measures how far the kernel departs from the dynamics, for each state variable that is a range.
   *
   * @param stateWeights how much each state counts
   * @param logActionWeights the logarithm of how much each action counts at each state, as [u][x]
   */
  List<GridError> gridErrors(
      double[] stateWeights, double[][] logActionWeights, OperatingConditions conditions);
}
