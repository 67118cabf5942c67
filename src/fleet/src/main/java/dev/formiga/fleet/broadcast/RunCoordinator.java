package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Order;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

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

  boolean checkpointWanted;
  long overruns;

  private final RunTimeline timeline;
  private final LeaderElection election;
  private final FrameSender sender;
  private final LongSupplier wallMillis;
  private final RandomGenerator random;
  private final Broadcaster.Outlet outlet;
  private long checkpointDue;

  RunCoordinator(
      RunTimeline timeline,
      LeaderElection election,
      FrameSender sender,
      LongSupplier wallMillis,
      RandomGenerator random,
      Broadcaster.Outlet outlet) {
    this.timeline = timeline;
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
  }

  void onOrder(Order given, long now) {
    orders.add(given, wallMillis.getAsLong());
    checkpointWanted = true;
    if (timeline.hasRun && election.isReady(now)) answerOrders(now);
  }

  void onCheckpoint(Checkpoint heard, long now) {
    long wall = wallMillis.getAsLong();
    Checkpoint own = timeline.checkpoint(election.term, now, wall);
    boolean newTerm = Integer.compareUnsigned(heard.term(), election.term) > 0;
    boolean sameRun = timeline.hasRun && heard.run() == timeline.run;
    boolean later =
        newTerm || (sameRun && !election.ledLast && heard.sequence() - own.sequence() >= 0);
    if (later && !own.isAheadOf(heard)) {
      // Frames keep better time than checkpoints, which go by two hosts' time of day.
      boolean inStep = sameRun && election.hasHeardFrames() && heard.phase() == own.phase();
      if (inStep && own.phase() == RunPhase.RUNNING) timeline.order = heard.order();
      else if (inStep || (!newTerm && election.hasHeardFrames()))
        timeline.adoptRun(heard, now, wall);
      else timeline.resume(heard, now, wall);
      timeline.digest = heard.digest();
    } else if (heard.isAheadOf(own)) {
      timeline.adoptRun(heard, now, wall);
      if (!sameRun) timeline.digest = heard.digest();
      if (own.phase().isLive() && !timeline.isLive()) sender.sendIdleNow();
    }
    election.noteCheckpoint(heard.term(), now);
    Checkpoint merged = timeline.checkpoint(election.term, now, wall);
    // If this one is ahead, the sender or the broker has missed an order or the end of the run.
    if (merged.isAheadOf(heard)) checkpointWanted = true;
    else if (!election.leading) outlet.save(merged);
  }

  /** Takes the lead if its turn has come, and carries out the orders that wait. */
  void update(long now) {
    if (!election.leading && election.maySend(now)) lead(now);
    if (election.leading && claimsRun) {
      timeline.digest = sender.digest;
      claimsRun = false;
      checkpointWanted = true;
    }
    if (checkpointWanted) answerOrders(now);
  }

  /** Has a frame sent if it leads and one is due, and returns whether that was so. */
  boolean sendIfDue(long now, long staleAfter) {
    if (!election.leading || now - timeline.due < 0) return false;
    overruns += timeline.skipOverdue(now, GRACE);
    RunPhase before = timeline.phase;
    sender.sendNext(now - staleAfter);
    if (timeline.phase != before || now - checkpointDue >= 0) retainCheckpoint(now);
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
      if (now - timeline.due >= 0) sender.finishAfterLastStep();
      boolean wasLive = timeline.isLive();
      int run = timeline.run;
      orders.carryOut();
      if (election.leading && timeline.run != run) timeline.digest = sender.digest;
      if (wasLive && !timeline.isLive()) sender.sendIdleNow();
    }
    retainCheckpoint(now);
  }

  private void retainCheckpoint(long now) {
    checkpointWanted = false;
    checkpointDue = now + CHECKPOINT_INTERVAL;
    outlet.retain(timeline.checkpoint(election.term, now, wallMillis.getAsLong()));
  }
}
