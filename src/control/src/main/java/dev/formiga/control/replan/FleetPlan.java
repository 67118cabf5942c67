package dev.formiga.control.replan;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One plan of a run.
 *
 * @param model the scenario that it was designed from, whose step 0 is the plan's first
 * @param controller its laws, which begin at that step of the run
 * @param prices what its design paid for the objective, by move and term, if that is known
 */
public record FleetPlan(Scenario model, Controller controller, List<double[][]> prices) {
  /** The plan of a controller that was designed from this model. */
  public static FleetPlan of(Scenario model, Controller controller) {
    return new FleetPlan(model, controller, List.of());
  }

  /** The step of the run at which it takes over. */
  public long first() {
    return controller.schedule().first();
  }

  /** Its own number for a step of a schedule that may have another start. */
  long stepAt(Schedule other, long step) {
    OffsetDateTime own = controller.schedule().start();
    if (own == null || other.start() == null) return step;
    return step
        + Math.round(Duration.between(own, other.start()).toMillis() / 1e3 / other.period());
  }

  /**
   * Its prices as a plan that begins at a later step sees them. The last ones stand for those
   * beyond its end.
   */
  List<double[][]> pricesFrom(long step) {
    long shift = step - first();
    int last = prices.size() - 1;
    boolean repeats = controller.schedule().repeats();
    return IntStream.rangeClosed(0, last)
        .mapToObj(
            move ->
                prices.get(
                    (int)
                        (repeats ? (move + shift) % prices.size() : Math.min(move + shift, last))))
        .map(Vectors::copyOf)
        .toList();
  }
}
