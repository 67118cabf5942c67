package dev.formiga.control.model.population;

import dev.formiga.control.model.kernel.Kernel;
import java.util.Optional;

/**
 * Some numbers that are linear in how one class of agents is spread over a move: over the pairs of
 * a state and an action from which it starts, or over the states at which it ends. Each number has
 * a price, which an agent pays for what it adds to that number.
 */
public interface Statistic {
  /** The mean of a value for each state at the move's end. The array is shared. */
  static Statistic ofStates(double[] values) {
    return new StateMean(values);
  }

  /** The mean of a value for each pair, given as [u][x]. The table is shared. */
  static Statistic ofPairs(double[][] values) {
    return new PairMean(values);
  }

  /** The share of agents in each group at the move's end, given each state's group. */
  static Statistic ofGroups(int[] groupOfState) {
    return new GroupShares(groupOfState);
  }

  /** Whether its prices fall on pairs. Otherwise they fall on states. */
  default boolean isOnPairs() {
    return false;
  }

  /** Adds what the prices charge for arriving at each state. */
  default void chargeStates(double[] prices, double[] cost) {}

  /** Adds {@code scale} times what the prices charge for each pair, to a table as [u][x]. */
  default void chargePairs(double[] prices, double scale, double[][] cost) {}

  /**
   * The adjoint of charging: adds {@code share} times the numbers to {@code sum}.
   *
   * @param flow the mass of each pair, as [u][x]
   * @param arrived the mass of each state at the move's end
   */
  void observe(double share, double[][] flow, double[] arrived, double[] sum);

  /** If it is a single mean, what each pair is expected to add to it, as [u][x]. */
  default Optional<double[][]> gains(Kernel kernel) {
    return Optional.empty();
  }

  /** If it is the shares of groups, each state's group. */
  default Optional<int[]> groupOfState() {
    return Optional.empty();
  }

  /**
   * This statistic for a move on fewer states.
   *
   * @param from the plant's index of each state at the move's start
   * @param to the same at its end
   */
  Statistic restrictedTo(int[] from, int[] to);
}
