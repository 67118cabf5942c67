package dev.formiga.control.model.objective;

import java.util.List;
import java.util.Optional;

/**
 * A figure that a term of an objective brings to a simulation.
 *
 * @param type the type of that term, as a scenario names it
 * @param name the figure's name in JSON and in {@code simulation.require}
 * @param overRun how the steps' samples make a run's figure
 * @param series the title under which the steps' values are drawn, if they are
 * @param fixIfAbsent the advice for a scenario that limits the figure and lacks the term
 */
public record ObjectiveFigure(
    String type,
    String name,
    String meaning,
    OverRun overRun,
    Optional<String> series,
    String fixIfAbsent) {
  /** How the steps' samples make a run's figure. */
  public enum OverRun {
    /** The root mean square of the values. */
    RMS,
    /** Their mean. */
    MEAN,
    /** The greatest. */
    PEAK,
    /** The value at the last step. */
    LAST,
    /** 1 less the sum of the values over the sum of the scales. */
    SHARE_LEFT
  }

  /** What one step gives to a figure. Only {@link OverRun#SHARE_LEFT} reads the scale. */
  public record StepValue(double value, double scale) {
    /** A sample with no scale. */
    public StepValue(double value) {
      this(value, 1);
    }
  }

  /** The figures of every type of term. */
  public static List<ObjectiveFigure> all() {
    return List.of(
        Tracking.RMS, Tracking.PRECISION, Density.FIGURE, Congestion.FIGURE, LimitFigures.EXCESS);
  }
}
