package dev.formiga.simulator.result;

import dev.formiga.runtime.space.Axis;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One quantity at every step from 0, which may be a million of them. NaN marks a step with no
 * value. An array that is null does not apply.
 *
 * @param circle the axis of a periodic variable, and otherwise null. The mean, the target and the
 *     prediction then lie in its range, and the band lies on both sides of the mean
 * @param levels the references and the limits that the objective and the requirements set, by name
 */
@SuppressWarnings("ArrayRecordComponent")
public record Series(
    Kind kind,
    String name,
    double[] mean,
    @Nullable Band band,
    double @Nullable [] target,
    double @Nullable [] predicted,
    @Nullable Axis circle,
    Map<String, double[]> levels) {
  /** A series whose values lie on a line, and of which nothing is required. */
  public Series(
      Kind kind,
      String name,
      double[] mean,
      @Nullable Band band,
      double @Nullable [] target,
      double @Nullable [] predicted) {
    this(kind, name, mean, band, target, predicted, null, Map.of());
  }

  /** A copy with these levels. */
  public Series withLevels(Map<String, double[]> wanted) {
    return new Series(kind, name, mean, band, target, predicted, circle, wanted);
  }

  /** What a series measures, in the order of its importance to a reader. */
  public enum Kind {
    /** The fleet's mean output; the target is the objective's reference. */
    OUTPUT,
    /** The total variation between the fleet and the wanted density. */
    DISTANCE,
    /** The fleet's total of a named output. */
    TOTAL,
    /** A state variable; the target is the ideal's mean. */
    STATE,
    /** The share of plants in a named state. */
    STATE_SHARE,
    /** The mean of an action variable. */
    ACTION,
    /** The share of agents that took a named action. */
    ACTION_SHARE,
    /** The broadcaster's feedback ζ. */
    FEEDBACK,
    /** The share of agents that did not act on a fresh frame. */
    IDLE,
    /** A signal as the plant felt it; the prediction is the designed one, if that differs. */
    SIGNAL
  }

  /**
   * The range that {@code meaning} describes, such as "±2 std over agents".
   *
   * @param least the least value that was seen at each step
   * @param greatest the greatest value that was seen at each step
   */
  public record Band(
      String meaning, double[] low, double[] high, double[] least, double[] greatest) {
    /** A band of which no value beyond its edges is known. */
    public Band(String meaning, double[] low, double[] high) {
      this(meaning, low, high, low, high);
    }
  }
}
