package dev.formiga.fleet.planner;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.io.InputException;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.scenario.ReplanTiming;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.planner.FleetObserver.Run;
import dev.formiga.fleet.planner.PlannerStatus.State;
import dev.formiga.fleet.release.PlanReleases;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Decides when each plan is designed and released. A plan is begun shortly before its first step,
 * and the next only once the fleet has taken that one up, so at most one is ever on its way. It
 * owns no thread and no transport. One thread calls it.
 */
final class PlannerLoop {
  /** Seconds after a plan's first step at which it asks why frames do not name it. */
  private static final double GRACE = 2;

  /** Seconds before a first retry. They double with each failure, up to the time between plans. */
  private static final double FIRST_RETRY = 2;

  /** Seconds past its step after which a first plan, whose time was a guess, counts as late. */
  private static final double FIRST_PLAN_GRACE = 60;

  /** The time for the trial of a plan that cannot be late. */
  private static final Duration UNHURRIED_TRIAL = Duration.ofMinutes(10);

  private static final double MAX_RETRY = 600;
  private static final long NONE = Long.MAX_VALUE;

  /**
   * A plan that is released, and that frames have yet to name.
   *
   * @param notice the seconds from its release to its step
   */
  private record Pending(FleetPlan plan, long step, long releasedAt, double notice) {}

  private final PlanDesigner designer;
  private final PlanGate gate;
  private final PlanReleases releases;
  private final FleetObserver observer;
  private final StatusKeeper status;
  private final LongSupplier clock;
  private final LongSupplier wallMillis;
  private final LeadTime lead = new LeadTime();
  private ReplanTiming timing;
  private @Nullable Pending pending;
  private int runId;

  /** The latest step of this run that it has planned for, or −1. */
  private long plannedFor = -1;

  /** The step whose plan has failed, so that one is due as soon as it can be, or {@link #NONE}. */
  private long missed = NONE;

  private double retry = FIRST_RETRY;
  private double cycle = MAX_RETRY;
  private long idleUntil;

  /**
   * Reads when the plans begin.
   *
   * @throws InputException if the file is no scenario with {@code replan}
   */
  PlannerLoop(
      Path scenario,
      PlanGate gate,
      PlanReleases releases,
      FleetObserver observer,
      StatusKeeper status,
      LongSupplier clock,
      LongSupplier wallMillis) {
    this.gate = gate;
    this.releases = releases;
    this.observer = observer;
    this.status = status;
    this.clock = clock;
    this.wallMillis = wallMillis;
    designer = new PlanDesigner(scenario, releases);
    timing = designer.timing();
    idleUntil = clock.getAsLong();
  }

  /** Does what is due, which may take as long as a design. No failure ends the planner. */
  void poll() {
    if (clock.getAsLong() - idleUntil < 0) return;
    try {
      advance();
    } catch (InputException | NotConvergedException e) {
      fail(State.FAILED, String.valueOf(e.getMessage()));
    } catch (IOException | UncheckedIOException e) {
      fail(State.FAILED, "A file could not be read or sent: " + e.getMessage());
    } catch (OutOfMemoryError e) {
      fail(State.FAILED, "The plan does not fit in memory.");
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(PlannerLoop.class).error("The planner has a fault.", e);
      fail(State.FAILED, e.toString());
    }
  }

  private void advance() throws IOException {
    Optional<Run> earlier = observer.run();
    if (earlier.isPresent()) designer.follow(earlier.get().digest());
    // Finding the plan in force may have taken a design, during which the run went on.
    Run run = observer.run().orElse(null);
    if (run != null && !designer.isNamedBy(run.digest())) return;
    if (run != null && run.id() != runId && !isDated()) forgetRun(run);
    if (isDated()) {
      StepClock steps = datedSteps(run);
      if (isSettled(run, steps)) planIfDue(steps);
    } else if (run == null || !run.isHeard(clock.getAsLong())) {
      status.waiting("No broadcaster is sending.");
    } else if (run.phase().isOver()) {
      prepareNextRun();
    } else if (run.phase() != RunPhase.RUNNING) {
      status.waiting(
          run.phase() == RunPhase.PAUSED ? "The run is paused." : "The run has not begun.");
    } else if (isSettled(run, run.clock())) {
      planIfDue(run.clock());
    }
  }

  /** The steps of a scenario with a start pass whether or not there is a run. */
  private boolean isDated() {
    return timing.start().isPresent() && timing.period() > 0;
  }

  /** Frames are the better clock, if they are known to count from the scenario's start. */
  private StepClock datedSteps(@Nullable Run run) {
    long now = clock.getAsLong();
    boolean followsFrames =
        run != null
            && run.phase() == RunPhase.RUNNING
            && run.isHeard(now)
            && designer.knownSchedule().filter(this::hasSameStart).isPresent();
    return run != null && followsFrames
        ? run.clock()
        : StepClock.dated(
            timing.start().orElseThrow(), timing.period(), wallMillis.getAsLong(), now);
  }

  private boolean hasSameStart(Schedule plan) {
    return Optional.ofNullable(plan.start()).equals(timing.start());
  }

  private void forgetRun(Run next) {
    runId = next.id();
    pending = null;
    plannedFor = -1;
    missed = NONE;
  }

  /**
   * A new run begins at its controller's first step and state, so those must be the scenario's
   * again.
   */
  private void prepareNextRun() throws IOException {
    if ((pending != null || designer.beginsMidRun()) && plannedFor != 0) {
      pending = null;
      if (!release(designer.design(0, observer.report()), 0, null)) return;
      pending = null;
    }
    status.waiting("The run is over.");
  }

  /** Whether no plan is on its way any more. */
  private boolean isSettled(@Nullable Run run, StepClock steps) throws IOException {
    Pending awaited = pending;
    if (awaited == null) return true;
    long now = clock.getAsLong();
    if (run != null && run.digest() == Frame.prefix(awaited.plan.controller().digest())) {
      double late = -steps.secondsUntil(awaited.step, run.namedAt());
      if (late < Math.max(0.1, steps.seconds(1) / 2)) lead.handedOverInTime();
      else lead.handedOverLate((run.namedAt() - awaited.releasedAt) / 1e9);
      status.ok("The plan from step " + awaited.step + " is in force.");
    } else if (steps.secondsUntil(awaited.step, now) > awaited.notice + GRACE) {
      plannedFor = -1; // The clock has gone back, so that plan is not the next one.
    } else if (steps.secondsUntil(awaited.step, now) > -GRACE) {
      return false;
    } else if (run == null || !run.isHeard(now)) {
      designer.assumeInForce(awaited.plan);
      status.waiting("No broadcaster is sending.");
    } else {
      PlanReleases.Obstacle obstacle = releases.obstacle();
      String cause =
          "The plan from step %d is not in force: %s.".formatted(awaited.step, obstacle.cause());
      // A new release would make the broadcaster begin its wait for the agents again.
      if (!obstacle.lasting() && (now - awaited.releasedAt) / 1e9 < LeadTime.MAX_HANDOVER) {
        status.problem(State.LATE, cause);
        idleFor(GRACE);
        return false;
      }
      pending = null;
      plannedFor = -1;
      missed = awaited.step;
      fail(obstacle.lasting() ? State.FAILED : State.LATE, cause);
      return false;
    }
    pending = null;
    retry = FIRST_RETRY;
    return true;
  }

  private void planIfDue(StepClock steps) throws IOException {
    long now = clock.getAsLong();
    cycle = steps.seconds(timing.every());
    long earliest = Math.max(plannedFor + 1, steps.stepAt(now + (long) (1e9 * lead.least())) + 1);
    long multiple = earliest + Math.floorMod(-earliest, timing.every());
    long end = endOfPlanInForce();
    long step = Math.min(multiple, Math.max(earliest, Math.min(missed, end)));
    boolean hasNoPlan = end <= steps.stepAt(now);
    if (!hasNoPlan && steps.secondsUntil(step, now) > lead.usual(cycle)) {
      status.endWait("The next plan begins at step " + step + ".");
      return;
    }
    missed = step;
    ReplanTiming before = timing;
    timing = designer.timing();
    if (!timing.equals(before)) {
      missed = NONE;
      plannedFor = -1;
      return;
    }
    double allowed = steps.secondsUntil(step, now) + (lead.isMeasured() ? 0 : FIRST_PLAN_GRACE);
    status.beginPlan(step, now + (long) (1e9 * Math.min(1e9, allowed)));
    try {
      release(designer.design(step, observer.report()), step, steps);
    } finally {
      status.endPlan();
    }
    lead.worked((clock.getAsLong() - now) / 1e9);
  }

  /**
   * The first step that the plan in force has no law for, or {@link #NONE}. A fleet of which no
   * plan is known may have none at all.
   */
  private long endOfPlanInForce() {
    return designer
        .likelySchedule()
        .map(plan -> plan.ends() && hasSameStart(plan) ? plan.first() + plan.steps() : NONE)
        .orElse(0L);
  }

  /** Releases a plan if it is a go and its step has not begun, and returns whether all is well. */
  private boolean release(FleetPlan plan, long step, @Nullable StepClock steps) throws IOException {
    if (designer.isNamedBy(Frame.prefix(plan.controller().digest())) && step > 0) {
      status.ok("Nothing has changed, so the plan in force goes on.");
      retry = FIRST_RETRY;
    } else {
      Duration time = trialTime(plan, step, steps);
      long deadline = clock.getAsLong() + time.toNanos();
      Optional<String> objection = gate.objection(plan, time);
      if (objection.isPresent()) {
        if (steps != null && clock.getAsLong() - deadline >= 0) lead.cutShort();
        fail(State.FAILED, "The plan from step " + step + " is not a go. " + objection.get());
        return false;
      }
      double late = steps == null ? 0 : -steps.secondsUntil(step, clock.getAsLong());
      if (late > 0 && !plan.controller().schedule().isEndless()) {
        // The first plan has shown how long one takes, so the next poll aims at a step in reach.
        if (!lead.isMeasured() && late < FIRST_PLAN_GRACE) return false;
        fail(
            State.LATE,
            String.format(
                Locale.ROOT,
                "The plan from step %d was ready %.1f s after that step began.",
                step,
                late));
        return false;
      }
      designer.release(plan);
      pending = new Pending(plan, step, clock.getAsLong(), -late);
      status.released(step, plan.controller().digest());
    }
    plannedFor = step;
    missed = NONE;
    return true;
  }

  /**
   * How long a plan's trial may go on while it is in doubt. It is at most a quarter of the time
   * that the plan covers, so that doubts cannot make plans begin ever earlier.
   */
  private Duration trialTime(FleetPlan plan, long step, @Nullable StepClock steps) {
    Schedule schedule = plan.controller().schedule();
    if (steps == null || schedule.isEndless()) return UNHURRIED_TRIAL;
    double left = steps.secondsUntil(step, clock.getAsLong()) - lead.handover();
    if (!lead.isMeasured()) left += FIRST_PLAN_GRACE;
    return Duration.ofMillis((long) (1000 * Math.min(left, steps.seconds(schedule.steps()) / 4)));
  }

  private void fail(State state, String cause) {
    status.failed(state, cause);
    idleFor(Math.min(retry, cycle));
    retry = Math.min(2 * retry, MAX_RETRY);
  }

  private void idleFor(double seconds) {
    idleUntil = clock.getAsLong() + (long) (1e9 * seconds);
  }
}
