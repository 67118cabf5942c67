package dev.formiga.control;

import dev.formiga.control.solve.Solution;
import dev.formiga.runtime.Controller;

/**
 * What synthesis gives.
 *
 * @param controller ready to save, simulate or run
 * @param solution its cost, and what else the method found. Of a mixed fleet it holds only the
 *     first class's law
 */
public record Design(Controller controller, Solution solution) {
  /**
   * The cost in nats. It is that of one step in the long run if the horizon is infinite or an
   * objective is held, and otherwise that of the horizon.
   */
  public double cost() {
    return solution.cost();
  }
}
