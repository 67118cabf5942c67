package dev.formiga.control.solve.linearpath;

import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.solve.linear.LawStep;
import java.util.List;

/**
 * A law for a {@link Phase}, with where its runs go and what they cost.
 *
 * @param spreads at each step, the state and then the action that the plant feels. A horizon ends
 *     with the last state alone
 * @param cost the expected cost, which is not finite if the runs overflow or meet an undefined cost
 */
record Runs(List<LawStep> law, List<MultivariateNormal> spreads, double cost) {
  boolean isCheaperThan(Runs other) {
    return Double.isFinite(cost) && !(other.cost <= cost);
  }
}
