package dev.formiga.control.model.population;

import java.util.List;
import java.util.function.IntFunction;

/**
 * One term of an objective, as the solver of prices takes it: a sum over moves of a convex function
 * of some statistic. Move t leads from step t to step t + 1. The statistic is the mean over all
 * agents, so each class adds to it in proportion to its size.
 *
 * @param statistics for each class of agents, its statistic at a move
 * @param moves the loss at each move of the horizon, or at the one move of an endless design
 */
public record PopulationLoss(List<IntFunction<Statistic>> statistics, List<MoveLoss> moves) {
  /** The same statistic with other losses, such as limits less their margins. */
  public PopulationLoss withMoves(List<MoveLoss> others) {
    return new PopulationLoss(statistics, others);
  }
}
