package dev.formiga.control.model.population;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * What the limits ask of feedback at each step of a law. Levels are means over all agents. The
 * arrays are shared: do not change them.
 *
 * @param floor the least output that feedback may predict, or −∞
 * @param ceiling the greatest, or +∞
 * @param deviation the standard deviation of the error for which those two leave room
 * @param score by how many standard deviations they move in, where the error will be larger
 * @param relief the most ζ with which feedback may use up room that the plan left in reserve: above
 *     0 where a max binds, and below 0 where a min does
 * @param openLoop 1 where a limit holds only if the fleet follows the plan now, and otherwise 0.
 *     That is so before a limit on another output last binds, and before a deadline at which
 *     postponed load could break a limit. Feedback then does no more than keep to the band
 * @param deadBand how far outside the band the output may be with no tilt before feedback corrects
 *     it
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record FeedbackBand(
    double[] floor,
    double[] ceiling,
    double[] deviation,
    double[] score,
    double[] relief,
    double[] openLoop,
    double[] deadBand) {
  private static final String TERM = "feedback";

  /** The key of the steered output's planned mean, which a design for continuous states stores. */
  public static final String PLANNED_MEANS = key("mean");

  /** The band of a law of so many steps that has no limits. */
  public static FeedbackBand unlimited(int steps) {
    return new FeedbackBand(
        Vectors.filled(steps, Double.NEGATIVE_INFINITY),
        Vectors.filled(steps, Double.POSITIVE_INFINITY),
        new double[steps],
        new double[steps],
        new double[steps],
        new double[steps],
        new double[steps]);
  }

  /** The band that a design stored, if it stored one. */
  public static Optional<FeedbackBand> in(PlannedSeries planned) {
    double[] floor = planned.find(key("floor")).orElse(null);
    if (floor == null) return Optional.empty();
    return Optional.of(
        new FeedbackBand(
            floor,
            planned.find(key("ceiling")).orElseThrow(),
            planned.find(key("deviation")).orElseThrow(),
            planned.find(key("score")).orElseThrow(),
            planned.find(key("relief")).orElseThrow(),
            planned.find(key("open_loop")).orElseThrow(),
            planned.find(key("dead_band")).orElse(new double[floor.length])));
  }

  /** Narrows it at one step, to keep a limit. A level of NaN changes nothing. */
  public void narrow(int step, boolean isMax, double level) {
    if (isMax && level < ceiling[step]) ceiling[step] = level;
    if (!isMax && level > floor[step]) floor[step] = level;
  }

  /** Makes the dead band of one step at least so wide. */
  public void widenDeadBand(int step, double width) {
    deadBand[step] = Math.max(deadBand[step], width);
  }

  /** Adds it to the series that a design stores. */
  public void addTo(Map<String, double[]> series) {
    series.put(key("floor"), floor);
    series.put(key("ceiling"), ceiling);
    series.put(key("deviation"), deviation);
    series.put(key("score"), score);
    series.put(key("relief"), relief);
    series.put(key("open_loop"), openLoop);
    if (Arrays.stream(deadBand).anyMatch(width -> width > 0))
      series.put(key("dead_band"), deadBand);
  }

  private static String key(String series) {
    return PlannedSeries.key(TERM, series);
  }
}
