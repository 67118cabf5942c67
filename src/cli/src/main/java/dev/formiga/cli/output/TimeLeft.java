package dev.formiga.cli.output;

import java.util.ArrayList;
import java.util.List;

/**
 * Estimates when an iteration will reach its target. It supposes that the least residual so far
 * goes on falling by the same factor each second as it did over the later half of the run.
 */
final class TimeLeft {
  /** Samples are at least this many seconds apart, which bounds their number. */
  private static final double SPACING = 0.1;

  /**
   * A residual whose logarithm has fallen by less than this is on a plateau, and predicts nothing.
   */
  private static final double MIN_FALL = 0.2;

  private record ResidualSample(double seconds, double logResidual) {}

  private final List<ResidualSample> samples = new ArrayList<>();
  private int halfway;
  private double minResidual = Double.POSITIVE_INFINITY;

  /** Notes the residual at a time since the start. */
  void add(double seconds, double residual) {
    if (!(residual > 0 && Double.isFinite(residual))) return;
    minResidual = Math.min(minResidual, residual);
    if (samples.isEmpty() || seconds - samples.get(samples.size() - 1).seconds >= SPACING)
      samples.add(new ResidualSample(seconds, Math.log(minResidual)));
    while (halfway + 2 < samples.size() && samples.get(halfway + 1).seconds <= seconds / 2)
      halfway++;
  }

  /** The seconds until the target, or NaN if the residual has not been falling. */
  double seconds(double target) {
    if (samples.size() < 2) return Double.NaN;
    ResidualSample then = samples.get(halfway);
    ResidualSample now = samples.get(samples.size() - 1);
    double fall = then.logResidual - now.logResidual;
    if (fall < MIN_FALL) return Double.NaN;
    return Math.max(0, now.logResidual - Math.log(target)) / fall * (now.seconds - then.seconds);
  }

  /** A time left in words, as in "about 3 min left". */
  static String show(double seconds) {
    if (!Double.isFinite(seconds)) return "time left unknown";
    if (seconds < 100) return "about " + Math.max(1, Math.round(seconds)) + " s left";
    if (seconds < 6000) return "about " + Math.round(seconds / 60) + " min left";
    return seconds < 86_400 ? "about " + Math.round(seconds / 3600) + " h left" : "over a day left";
  }
}
