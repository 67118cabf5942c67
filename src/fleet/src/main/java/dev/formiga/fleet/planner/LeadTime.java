package dev.formiga.fleet.planner;

/** Learns how many seconds before its first step a plan must be begun. */
final class LeadTime {
  /** A broadcaster fetches a small release and calls the roll of a small fleet in this time. */
  private static final double MIN_HANDOVER = 2.5;

  /** By default a broadcaster waits a minute for agents that lag, and this time allows for that. */
  static final double MAX_HANDOVER = 90;

  private static final double MARGIN = 1.25;

  private boolean isMeasured;
  private boolean wasCutShort;
  private double work = 1;
  private double handover = MIN_HANDOVER;

  /** Whether a plan has been timed. Until then, the time that one needs is a guess. */
  boolean isMeasured() {
    return isMeasured;
  }

  /** Notes how long a plan took from reading to release. Slow plans count at once. */
  void worked(double seconds) {
    isMeasured = true;
    work = wasCutShort ? 2 * seconds : Math.max(seconds, (work + seconds) / 2);
    wasCutShort = false;
  }

  /** Notes that the present plan's trial ran out of time, so that the next gets twice as much. */
  void cutShort() {
    wasCutShort = true;
  }

  /** Notes that the fleet took a plan up on its first step. */
  void handedOverInTime() {
    handover = Math.max(MIN_HANDOVER, 0.9 * handover);
  }

  /** Notes that the fleet took a plan up late, so many seconds after its release. */
  void handedOverLate(double seconds) {
    handover = Math.min(MAX_HANDOVER, Math.max(handover, MARGIN * seconds));
  }

  /** The time that the fleet needs to take up a plan that has been released. */
  double handover() {
    return handover;
  }

  /** The time that a plan needs. */
  double least() {
    return MARGIN * work + handover;
  }

  /** The time that a plan is given, if plans are so many seconds apart. */
  double usual(double cycle) {
    return Math.max(least() + 1, Math.min(cycle / 3, MAX_HANDOVER + work));
  }
}
