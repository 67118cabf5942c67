package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Order;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a broadcaster's view of the run in agreement with the operator's orders and with other
 * broadcasters' checkpoints. It begins runs, takes the lead, and publishes checkpoints of its own.
 */
final class RunCoordinator {
  static final long CHECKPOINT_INTERVAL = 1_000_000_000;

  /** A tick this late is still sent, since agents still take it; a later one is an overrun. */
  private static final long GRACE = 40_000_000;

  final OrderQueue orders;

  /** Whether the run moves to this broadcaster's controller as soon as this broadcaster leads. */
  boolean claimsRun;

  /** The prefix of the controller that the leader's frames name. */
  long leadersDigest;

  /** The controller that takes over the run when its plan begins, if there is one. */
  @Nullable PreparedController successor;

  boolean checkpointWanted;
  long overruns;

  private final RunTimeline timeline;
  private final PlanClock planClock;
  private final LeaderElection election;
  private final FrameSender sender;
  private final LongSupplier wallMillis;
  private final RandomGenerator random;
  private final Broadcaster.Outlet outlet;
  private long checkpointDue;

  /** The {@link Checkpoint#actedAt} of the last checkpoint that it published. */
  private long publishedActedAt = Checkpoint.NEVER;

  RunCoordinator(
      RunTimeline timeline,
      PlanClock planClock,
      LeaderElection election,
      FrameSender sender,
      LongSupplier wallMillis,
      RandomGenerator random,
      Broadcaster.Outlet outlet) {
    this.timeline = timeline;
    this.planClock = planClock;
    this.election = election;
    this.sender = sender;
    this.wallMillis = wallMillis;
    this.random = random;
    this.outlet = outlet;
    orders = new OrderQueue(timeline);
    leadersDigest = sender.digest;
  }

  void restore(Checkpoint saved, long now) {
    timeline.resume(saved, now, wallMillis.getAsLong());
    timeline.digest = saved.digest();
    election.restore(saved.term());
    planClock.allowForStepsAfter(saved);
  }

  /** Has frames name another controller, to which the run moves when this broadcaster leads. */
  void use(PreparedController next) {
    if (successor != null && successor.digest() == next.digest()) successor = null;
    sender.use(next);
    claimsRun = true;
  }

  void onOrder(Order given, long now) {
    orders.add(given, wallMillis.getAsLong());
    checkpointWanted = true;
    if (timeline.hasRun && election.isReady(now)) answerOrders(now);
  }

  /** Learns what it can from a checkpoint, and answers if that one has missed something. */
  void onCheckpoint(Checkpoint heard, long now) {
    long wall = wallMillis.getAsLong();
    Checkpoint own = timeline.checkpoint(election.term, now, wall);
    if (!own.isAheadOf(heard)) learnFrom(heard, own, now, wall);
    election.noteCheckpoint(heard.term(), now);
    Checkpoint merged = timeline.checkpoint(election.term, now, wall);
    // If this one is ahead, the sender or the broker has missed an order or the end of the run.
    if (merged.isAheadOf(heard)) checkpointWanted = true;
    else if (!election.leading) outlet.save(merged);
  }

  /** Takes in a checkpoint that has missed no order, and no beginning or end of the run. */
  private void learnFrom(Checkpoint heard, Checkpoint own, long now, long wall) {
    boolean sameRun = timeline.hasRun && heard.run() == timeline.run;
    if (sameRun) timeline.actedAt = Math.max(timeline.actedAt, heard.actedAt());
    if (!election.hasHeardFrames()) planClock.allowForStepsAfter(heard);
    boolean laterInRun = sameRun && !election.ledLast && heard.sequence() - own.sequence() >= 0;
    if (election.isNewTerm(heard.term()) || laterInRun) {
      followLeader(heard, sameRun && heard.phase() == own.phase(), now, wall);
    } else if (heard.isAheadOf(own)) {
      // It is not the leader's latest, but it knows of an order or an end that this one missed.
      timeline.adoptRun(heard, now, wall);
      if (!sameRun) timeline.digest = heard.digest();
      if (own.phase().isLive() && !timeline.isLive()) sender.sendIdleNow();
    }
  }

  /**
   * Takes the run from the leader's latest checkpoint. Frames keep better time than checkpoints,
   * which go by two hosts' time of day, so it keeps the ticks and the step that frames have given.
   *
   * @param agrees whether the checkpoint has the run and the phase that this broadcaster has
   */
  private void followLeader(Checkpoint heard, boolean agrees, long now, long wall) {
    boolean keepsTicks = election.hasHeardFrames() && (agrees || !election.isNewTerm(heard.term()));
    if (!keepsTicks) timeline.resume(heard, now, wall);
    else if (agrees && heard.phase() == RunPhase.RUNNING) timeline.order = heard.order();
    else timeline.adoptRun(heard, now, wall);
    timeline.digest = heard.digest();
  }

  /** Takes the lead if its turn has come, and carries out the orders that wait. */
  void update(long now) {
    planClock.measure();
    if (!election.leading && election.maySend(now)) lead(now);
    if (election.leading) followPlan(now);
    if (checkpointWanted) answerOrders(now);
  }

  /** Nanoseconds until the successor takes over, if that is no later than the next frame. */
  long untilSuccession(long now) {
    if (successor == null || !election.leading) return Long.MAX_VALUE;
    // A successor takes over from a plan that has ended, so that the run waits and does not finish.
    if (now - timeline.due >= 0 && planClock.isLate(sender.controller.schedule())) return 0;
    return planClock.untilBeginning(successor.controller().schedule(), now);
  }

  /**
   * Moves the run to the plan whose turn it is, and gives the next frame its place in that plan.
   */
  private void followPlan(long now) {
    if (claimsRun) moveRunToOwnController();
    sender.placeNextFrame(now);
    if (successor == null || untilSuccession(now) > 0) return;
    use(successor);
    moveRunToOwnController();
    sender.placeNextFrame(now);
  }

  private void moveRunToOwnController() {
    timeline.digest = sender.digest;
    leadersDigest = sender.digest;
    claimsRun = false;
    checkpointWanted = true;
  }

  /** Has a frame sent if it leads and one is due, and returns whether that was so. */
  boolean sendIfDue(long now, long staleAfter) {
    if (!election.leading || now - timeline.due < 0) return false;
    overruns += timeline.skipOverdue(now, GRACE);
    followPlan(now);
    if (now - timeline.due < 0) return false;
    RunPhase before = timeline.phase;
    sender.sendNext(now - staleAfter);
    boolean isLongStep = timeline.period >= CHECKPOINT_INTERVAL;
    // Whoever resumes allows for only one interval of steps after the last checkpoint.
    boolean beyondAllowance = timeline.actedAt - publishedActedAt >= CHECKPOINT_INTERVAL / 1000;
    if (timeline.phase != before || isLongStep || beyondAllowance || now - checkpointDue >= 0) {
      retainCheckpoint(now);
    }
    return true;
  }

  private void lead(long now) {
    if (!timeline.hasRun) {
      timeline.begin(random.nextInt());
      if (orders.beginsWithStart()) timeline.phase = RunPhase.STOPPED; // The order names the run.
      timeline.due = now;
      timeline.period = sender.period;
      timeline.digest = sender.digest;
    }
    timeline.skipOverdue(now, election.ledLast ? 0 : GRACE);
    election.takeLead();
    leadersDigest = sender.digest;
    sender.stubRetained = false;
    checkpointWanted = true;
  }

  /** Carries out the orders that wait, and tells everyone where the run then stands. */
  private void answerOrders(long now) {
    if (!orders.isEmpty()) {
      long skipped = timeline.skipOverdue(now, GRACE);
      if (election.leading) overruns += skipped;
      if (now - timeline.due >= 0 && successor == null) sender.finishAfterLastStep();
      boolean wasLive = timeline.isLive();
      int run = timeline.run;
      orders.carryOut();
      if (election.leading && timeline.run != run) timeline.digest = sender.digest;
      if (timeline.run != run) planClock.trustClock(now);
      if (wasLive && !timeline.isLive()) sender.sendIdleNow();
    }
    retainCheckpoint(now);
  }

  private void retainCheckpoint(long now) {
    checkpointWanted = false;
    checkpointDue = now + CHECKPOINT_INTERVAL;
    // A standby of a running fleet may yet hear the leader's frames, which would settle the doubt.
    if (election.leading || timeline.phase != RunPhase.RUNNING) planClock.assumeStepsWereSent();
    publishedActedAt = timeline.actedAt;
    outlet.retain(timeline.checkpoint(election.term, now, wallMillis.getAsLong()));
  }
}
