package dev.formiga.control.feedback;

import dev.formiga.control.solve.moments.MeanResponse;
import dev.formiga.runtime.Schedule;
import java.util.List;

/**
 * Keeps feedback from postponing more load than it can go on holding. A tilt leaves the agents in
 * other states, so that they make up for it later: the rebound. Later tilts can put that off too,
 * but not past a deadline, where the draws are narrow and the whole rebound would come at once.
 *
 * <p>The guard follows the change that all tilts so far have made to the continuous mean states. It
 * allows a tilt as far as every later step could still cancel that change's effect on the output.
 */
final class ReboundGuard {
  /** A rebound may take so many stds of a step's draws to cancel. The rest is left for errors. */
  private static final double MOST_STDS = 2;

  /** The most steps that it looks ahead. */
  private static final int LOOKAHEAD = 500;

  private final Schedule schedule;

  /**
   * By step of the law. It is empty if there is no reference, or no class has continuous states.
   */
  private final List<MeanResponse> responses;

  private double[] change;

  ReboundGuard(Schedule schedule, List<MeanResponse> responses) {
    this.schedule = schedule;
    this.responses = responses;
    change = new double[responses.isEmpty() ? 0 : responses.get(0).size()];
  }

  private MeanResponse at(long t) {
    return responses.get(schedule.lawStep(t));
  }

  /** The largest share of a tilt that step t of the run may have. */
  double share(long t, double zeta) {
    if (responses.isEmpty() || zeta == 0) return 1;
    double[] earlier = at(t).next(change, 0);
    double[] added = at(t).next(new double[change.length], zeta);
    double share = 1;
    for (long s = t + 1; s <= t + LOOKAHEAD && schedule.lawStep(s) >= 0 && share > 0; s++) {
      MeanResponse later = at(s);
      double more = later.output(added);
      double allowed = Math.max(MOST_STDS * later.outputPerStd, later.scatter);
      double room = Math.max(0, allowed - Math.signum(more) * later.output(earlier));
      // A change that lasts in the tilt's own direction is no rebound.
      if (more * zeta < 0 && share * Math.abs(more) > room) share = room / Math.abs(more);
      earlier = later.nextHoldingOutput(earlier);
      added = later.nextHoldingOutput(added);
    }
    return share;
  }

  /** Counts the tilt of step t. */
  void advance(long t, double zeta) {
    if (!responses.isEmpty()) change = at(t).next(change, zeta);
  }

  /** Forgets all tilts. */
  void reset() {
    change = new double[change.length];
  }
}
