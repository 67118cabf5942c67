package dev.formiga.fleet.planner;

import dev.formiga.fleet.planner.PlannerStatus.State;
import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * Holds the planner's status for other threads, which can read it during a design. A problem stands
 * until a plan is in force again, or there is no run to plan for.
 */
final class StatusKeeper {
  private final LongSupplier clock;
  private final LongSupplier wallMillis;
  private final Instant started;
  private State state = State.WAITING;
  private String detail = "It has just started.";
  private long step = -1;
  private String digest = "";
  private long plans;
  private long failures;

  /** The first step of the plan that is being made, or −1, and when that step begins. */
  private long planning = -1;

  private long deadline;

  StatusKeeper(LongSupplier clock, LongSupplier wallMillis) {
    this.clock = clock;
    this.wallMillis = wallMillis;
    started = Instant.ofEpochMilli(wallMillis.getAsLong());
  }

  synchronized PlannerStatus status() {
    boolean overdue = planning >= 0 && clock.getAsLong() - deadline > 0;
    return new PlannerStatus(
        overdue ? State.LATE : state,
        overdue ? "The plan from step " + planning + " is not ready yet." : detail,
        step,
        digest,
        plans,
        failures,
        started,
        Instant.ofEpochMilli(wallMillis.getAsLong()));
  }

  synchronized void beginPlan(long first, long due) {
    endWait("It is designing the plan from step " + first + ".");
    planning = first;
    deadline = due;
  }

  synchronized void endPlan() {
    planning = -1;
  }

  synchronized void released(long first, String itsDigest) {
    step = first;
    digest = itsDigest;
    plans++;
    if (state == State.OK || state == State.WAITING)
      ok("The plan from step " + first + " is released.");
  }

  synchronized void ok(String what) {
    state = State.OK;
    detail = what;
  }

  /** There is a run to plan for. That ends a wait, and leaves any other state as it is. */
  synchronized void endWait(String what) {
    if (state == State.WAITING) ok(what);
  }

  synchronized void waiting(String why) {
    state = State.WAITING;
    detail = why;
  }

  synchronized void problem(State kind, String cause) {
    state = kind;
    detail = cause;
  }

  synchronized void failed(State kind, String cause) {
    problem(kind, cause);
    failures++;
  }
}
