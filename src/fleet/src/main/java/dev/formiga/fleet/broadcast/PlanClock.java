package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.Schedule;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Places a run in its plan. If the plan has a start, it keeps the run's ticks on the plan's steps
 * and takes each step's number from the time of day. Times of day are microseconds since 1970.
 */
final class PlanClock {
  /** A step that is under way is joined if a quarter of it is left, or this many microseconds. */
  private static final long ENOUGH_LEFT = 1_000_000;

  /** A clock that is behind by at most this many steps is waited for with no frame at all. */
  private static final long STEPS_TO_WAIT = 2;

  /** A new run still waits for a clock that is behind by up to ten minutes. */
  private static final long FAR_BEHIND = 600_000_000;

  private final RunTimeline timeline;
  private final TimeOfDay timeOfDay;
  private final boolean followsStart;

  /** The latest time of a step that may have been sent after the checkpoints that it has heard. */
  private long perhapsActedAt = Checkpoint.NEVER;

  PlanClock(RunTimeline timeline, TimeOfDay timeOfDay, boolean followsStart) {
    this.timeline = timeline;
    this.timeOfDay = timeOfDay;
    this.followsStart = followsStart;
  }

  /** Whether the time of day decides the steps of this plan. */
  boolean isDated(Schedule plan) {
    return followsStart && plan.start() != null;
  }

  /** Notices whether the host's clock was set. */
  void measure() {
    timeOfDay.measure();
  }

  /** The time of day at which the next frame is due. */
  long dueTime() {
    return timeOfDay.microsAt(timeline.due);
  }

  /** Gives the next frame its step in this plan, and its time if the plan has a start. */
  void place(Schedule plan, long now) {
    if (!isDated(plan)) {
      if (timeline.phase == RunPhase.WAITING) timeline.step = Math.max(timeline.step, plan.first());
      return;
    }
    if (timeOf(plan, stepAt(plan, dueTime())) != dueTime()) moveTick(plan, now);
    timeline.step = Math.max(stepAt(plan, dueTime()), Math.max(0, firstUnusedStep(plan)));
  }

  /**
   * Moves the next tick to the beginning of a step. Agents judge a frame's delay by its sequence
   * number, so that grows by enough to keep the frame from looking late.
   */
  private void moveTick(Schedule plan, long now) {
    long step = stepAt(plan, timeOfDay.microsAt(now) + Math.min(period() / 4, ENOUGH_LEFT));
    long behind = firstUnusedStep(plan) - step;
    if (behind > 0) step += behind <= STEPS_TO_WAIT ? behind : 1;
    long due = timeOfDay.nanosAt(timeOf(plan, step));
    long later = due - timeline.due + timeline.period * 3 / 4;
    timeline.sequence += (int) Math.max(0, later / timeline.period);
    timeline.due = due;
  }

  /** Whether the next frame comes before the plan's first step. */
  boolean isEarly(Schedule plan) {
    return isDated(plan) ? dueTime() < timeOf(plan, plan.first()) : timeline.step < plan.first();
  }

  /** Whether the next frame comes after the plan's last step. */
  boolean isLate(Schedule plan) {
    return isPastEnd(plan, isDated(plan) ? stepAt(plan, dueTime()) : timeline.step);
  }

  /** Whether a plan has no step left for the run, whoever leads it. */
  boolean hasEnded(Schedule plan, long period, long now) {
    if (!isDated(plan)) return !timeline.phase.isOver() && isPastEnd(plan, timeline.step);
    return plan.ends()
        && timeOfDay.microsAt(now) >= plan.microsAt(plan.first() + plan.steps(), period);
  }

  /** Whether the time of day is one at which agents may already have acted. */
  boolean isBehind(Schedule plan) {
    return isDated(plan) && dueTime() <= lastActedAt();
  }

  /**
   * Nanoseconds until a plan's first step, which are 0 once that has come. A plan that does not
   * begin with the next frame or before it gives {@link Long#MAX_VALUE}.
   */
  long untilBeginning(Schedule plan, long now) {
    if (isEarly(plan)) return Long.MAX_VALUE;
    if (isDated(plan)) {
      return 1000 * Math.max(0, timeOf(plan, plan.first()) - timeOfDay.microsAt(now));
    }
    boolean beginsNext = plan.first() > 0 && plan.first() == timeline.step;
    return beginsNext ? Math.max(0, timeline.due - now) : 0;
  }

  /** Notes that a frame asked agents to act on a step of this plan. */
  void acted(Schedule plan, long step) {
    if (isDated(plan)) timeline.actedAt = Math.max(timeline.actedAt, timeOf(plan, step));
  }

  /**
   * Takes a checkpoint whose sender's frames were not heard. Steps that are shorter than the time
   * between checkpoints may have been sent after it.
   */
  void allowForStepsAfter(Checkpoint saved) {
    boolean mayHaveActed =
        saved.phase() == RunPhase.RUNNING
            && saved.actedAt() != Checkpoint.NEVER
            && saved.period() < RunCoordinator.CHECKPOINT_INTERVAL;
    perhapsActedAt =
        mayHaveActed
            ? saved.actedAt() + RunCoordinator.CHECKPOINT_INTERVAL / 1000
            : Checkpoint.NEVER;
  }

  /** Counts the steps that may have been sent as sent, so that later checkpoints cover them. */
  void assumeStepsWereSent() {
    timeline.actedAt = lastActedAt();
    perhapsActedAt = Checkpoint.NEVER;
  }

  /** The leader's frames are heard, and show exactly which steps were sent. */
  void trustFrames() {
    perhapsActedAt = Checkpoint.NEVER;
  }

  /**
   * The operator has begun a new run. If the clock is far behind the last step, that is their word
   * that it is right now, and was wrong then.
   */
  void trustClock(long now) {
    if (lastActedAt() - timeOfDay.microsAt(now) <= FAR_BEHIND) return;
    perhapsActedAt = Checkpoint.NEVER;
    timeline.actedAt = timeOfDay.microsAt(now);
  }

  /** Why the next frame's place in the plan leaves nothing to act on, or null if it does not. */
  @Nullable String obstacle(Schedule plan) {
    if (!isBehind(plan))
      return isEarly(plan) ? "the plan begins at " + describe(plan, plan.first()) : null;
    return "the clock has gone back, and no step is repeated: the fleet resumes at "
        + describe(plan, Math.max(timeline.step, plan.first()));
  }

  /** When a plan with a start ended, as a sentence, or null if it has not. */
  @Nullable String ending(Schedule plan) {
    if (!isDated(plan) || !isLate(plan)) return null;
    return "the plan ended at " + describe(plan, plan.first() + plan.steps());
  }

  private String describe(Schedule plan, long step) {
    if (!isDated(plan)) return "step " + step;
    OffsetDateTime start = Objects.requireNonNull(plan.start());
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
        start.plus(Duration.ofNanos(timeline.period).multipliedBy(step)));
  }

  private static boolean isPastEnd(Schedule plan, long step) {
    return step >= plan.first() && plan.lawStep(step) < 0;
  }

  private long lastActedAt() {
    return Math.max(timeline.actedAt, perhapsActedAt);
  }

  private long firstUnusedStep(Schedule plan) {
    return stepAt(plan, lastActedAt()) + 1;
  }

  private long stepAt(Schedule plan, long time) {
    return Math.floorDiv(time - timeOf(plan, 0), period());
  }

  private long timeOf(Schedule plan, long step) {
    return plan.microsAt(step, timeline.period);
  }

  private long period() {
    return timeline.period / 1000;
  }
}
