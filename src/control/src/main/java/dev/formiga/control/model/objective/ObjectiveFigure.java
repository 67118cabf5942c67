package dev.formiga.control.model.objective;

import java.util.List;
import java.util.Optional;

/**
 * A figure that an objective brings to a simulation.
 *
 * @param objective the type of that objective, as a scenario names it
 * @param name the figure's name in JSON and in {@code simulation.require}
 * @param overRun how the steps' values make a run's figure
 * @param series the title under which the steps' values are drawn, if they are
 * @param fixIfAbsent the advice for a scenario that limits the figure and lacks the objective
 */
public record ObjectiveFigure(
    String objective,
    String name,
    String meaning,
    OverRun overRun,
    Optional<String> series,
    String fixIfAbsent) {
  /** How the steps' values make a run's figure. */
  public enum OverRun {
    /** Their root mean square. */
    RMS,
    /** The value at the last step. */
    LAST
  }

  /** The figures of every kind of objective. */
  public static List<ObjectiveFigure> all() {
    return List.of(Tracking.FIGURE, Density.FIGURE);
  }
}
