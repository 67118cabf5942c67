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
  /** The cost in nats, which is that of one step if the horizon is infinite. */
  public double cost() {
    return solution.cost();
  }
}
