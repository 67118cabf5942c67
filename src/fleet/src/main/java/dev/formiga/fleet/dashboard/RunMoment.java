package dev.formiga.fleet.dashboard;

import dev.formiga.fleet.broadcast.BroadcasterSnapshot;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.Schedule;
import java.util.List;

/** Where a broadcaster's run stands, as the parts of a bulletin need to know it. */
record RunMoment(BroadcasterSnapshot snapshot) {
  Schedule schedule() {
    return snapshot.status().controller().schedule();
  }

  /** The step of the last frame. */
  long step() {
    return Math.max(schedule().first(), snapshot.status().step() - 1);
  }

  /** The steps since the controller's plan began. */
  long planStep() {
    return step() - schedule().first();
  }

  /** The t of the scenario's expressions. It starts again in each cycle. */
  long scenarioStep() {
    if (schedule().isEndless() || planStep() == 0) return planStep();
    if (schedule().ends()) return Math.min(planStep(), schedule().horizon());
    return schedule().move(planStep() - 1) + 1L;
  }

  /** Whether the plan still says what is wanted. It does not once the run is over. */
  boolean hasPlan() {
    return !snapshot.status().phase().isOver() && schedule().lawStep(step()) >= 0;
  }

  boolean isRunning() {
    return snapshot.status().phase() == RunPhase.RUNNING;
  }

  /** Whether the last frame gave the agents something to act on. */
  boolean isActing() {
    return isRunning() && !snapshot.status().blind();
  }

  /**
   * The broadcaster's estimates, or none if they are left over from before a pause or a silence.
   */
  List<Belief.VariableEstimate> estimates() {
    Belief belief = snapshot.status().belief();
    return belief != null && isRunning() && hasFreshReading() ? belief.estimates() : List.of();
  }

  /** Whether a reading that the broadcaster could use is not stale. */
  boolean hasFreshReading() {
    long age = snapshot.status().readingAge();
    return age >= 0 && age <= snapshot.heard().staleAfter();
  }

  /** Whether a reading that was taken at this time is not stale. */
  boolean isFresh(long time) {
    return snapshot.now() - time <= snapshot.heard().staleAfter();
  }

  double secondsSince(long time) {
    return (snapshot.now() - time) / 1e9;
  }
}
