package dev.formiga.fleet.status;

import dev.formiga.agent.status.StatusRequest;
import java.io.IOException;

/**
 * Estimates how many connections a fleet has, from the answers to a request that few of them
 * answer.
 *
 * <p>A report does not say which request it answers. Heartbeats, and the answers to another
 * reader's request, would multiply the estimate, so their rate is measured before and after and
 * subtracted.
 */
final class FleetSizeEstimator {
  /** What the estimate needs of a fleet. */
  interface Responses {
    /** Sends a request, and returns when the broker has passed it on. */
    void request(StatusRequest request) throws IOException;

    /** Waits so many milliseconds, and returns the reports since the last request or wait. */
    int listen(int millis) throws IOException;

    /** The window of the latest request to everyone that has been heard, or 0 if there was none. */
    int fullWindow();
  }

  private static final int WINDOW = 200;
  private static final int ANSWER_MILLIS = 400;
  private static final int GLANCE_MILLIS = 50;
  private static final int BACKGROUND_MILLIS = 200;
  private static final int ATTEMPTS = 4;

  /** A larger estimate would cost seconds if a stall had misled it, so a second must confirm it. */
  private static final int UNCONFIRMED = 4000;

  /** Fewer reports than this in a millisecond add too little to be worth subtracting. */
  private static final double QUIET = 0.1;

  /** Heartbeats alone exceed this rate in a fleet for which one in 16 would be too many answers. */
  private static final double CROWDED = 1.5;

  private FleetSizeEstimator() {}

  static int estimate(Responses fleet) throws IOException {
    boolean quiet = fleet.listen(GLANCE_MILLIS) < QUIET * GLANCE_MILLIS;
    double before = quiet ? 0 : rate(fleet);
    double previous = 0;
    double estimate = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int oneIn = before >= QUIET && before < CROWDED ? 16 : 32;
      fleet.request(new StatusRequest(WINDOW, oneIn));
      int heard = fleet.listen(ANSWER_MILLIS);
      double after = rate(fleet);
      // Another reader gives a millisecond to each connection that it has counted.
      if (fleet.fullWindow() > 0) return fleet.fullWindow();
      // If it was quiet before, the later reports may be answers that travelled slowly.
      estimate =
          before < QUIET
              ? oneIn * (heard + after * BACKGROUND_MILLIS)
              : Math.max(0, oneIn * (heard - (before + after) / 2 * ANSWER_MILLIS));
      if (before < QUIET || agree(before, after)) {
        if (estimate <= UNCONFIRMED) break;
        if (agree(previous, estimate)) return (int) Math.min(previous, estimate);
        previous = estimate;
      }
      before = after < QUIET ? 0 : rate(fleet);
    }
    return (int) estimate;
  }

  private static boolean agree(double one, double other) {
    return Math.min(one, other) > 0.75 * Math.max(one, other);
  }

  /** The reports in a millisecond. */
  private static double rate(Responses fleet) throws IOException {
    return fleet.listen(BACKGROUND_MILLIS) / (double) BACKGROUND_MILLIS;
  }
}
