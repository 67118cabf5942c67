package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;
import java.util.function.BooleanSupplier;

/** Whether a broadcaster leads or stands by, and when it may take over from the one that leads. */
final class LeaderElection {
  /** The random id of this process. */
  final int sender;

  /** The highest term that it has heard of, or 0 until there is a run. */
  int term;

  boolean connected;
  boolean leading;

  /** Whether nobody else has been heard since it last led. */
  boolean ledLast;

  long takeovers;

  private final RunTimeline timeline;
  private final BooleanSupplier isPreferred;
  private FrameGate gate = new FrameGate(0);
  private long readyAt;
  private long listensUntil;
  private boolean heardFrames;

  /** Whether all that it knows of the run is from its own disk. */
  private boolean onlyRestored;

  LeaderElection(int sender, RunTimeline timeline, BooleanSupplier isPreferred) {
    this.sender = sender;
    this.timeline = timeline;
    this.isPreferred = isPreferred;
  }

  void restore(int savedTerm) {
    term = savedTerm;
    onlyRestored = true;
  }

  /** Listens for what the broker has retained, and for the leader if there should be one. */
  void connect(long now, long retainedWait) {
    connected = true;
    readyAt = now + retainedWait;
    boolean expectsLeader = term != 0 && !ledLast && !onlyRestored;
    listensUntil = readyAt + (expectsLeader ? takeoverDelay() : 0);
  }

  /** When it has had the time to hear what the broker retains. */
  long readyAt() {
    return readyAt;
  }

  boolean isReady(long now) {
    return connected && now - readyAt >= 0;
  }

  /**
   * Whether the times of its ticks come from frames, its own or another's, not from a checkpoint.
   */
  boolean hasHeardFrames() {
    return heardFrames || takeovers > 0;
  }

  void disconnect() {
    connected = false;
    leading = false;
  }

  /** Whether it leads, or has heard nobody for long enough to begin. */
  boolean maySend(long now) {
    return isReady(now) && (leading || now - listensUntil >= 0);
  }

  /** When it next sends or takes over. */
  long nextTurn() {
    return leading ? timeline.due : listensUntil - readyAt > 0 ? listensUntil : readyAt;
  }

  /** Stands by behind a frame's sender if that is the leader, and returns whether it did. */
  boolean follow(Frame frame, long now) {
    if (frame.sender() == sender || (leading && !yieldsTo(frame))) return false;
    FrameVerdict verdict = gate.admit(frame, now);
    boolean admitted = verdict == FrameVerdict.FRESH || verdict == FrameVerdict.LATE;
    if (!admitted && !leading) return false;
    heardFrames = true;
    timeline.follow(frame, admitted ? gate.due() : now);
    standBy(frame.term(), now);
    return true;
  }

  /** A broadcaster that has just begun a run of its own must not displace a run under way. */
  private boolean yieldsTo(Frame frame) {
    boolean newcomer = frame.run() != timeline.run && timeline.sequence - frame.sequence() > 2;
    if (newcomer && frame.term() == term) term++;
    return frame.outranks(term, sender);
  }

  /** Stands by if a checkpoint is of a later term, or is the first sign of another broadcaster. */
  void noteCheckpoint(int itsTerm, long now) {
    if (onlyRestored || isNewTerm(itsTerm)) standBy(itsTerm, now);
  }

  /** Whether a term is later than any that it has heard of. */
  boolean isNewTerm(int other) {
    return Integer.compareUnsigned(other, term) > 0;
  }

  /** Lets it take the lead at once, whoever has it. */
  void stopWaiting(long now) {
    listensUntil = now;
  }

  /**
   * A standby with another controller than the run's waits longer, so the right one comes first.
   */
  private long takeoverDelay() {
    return BroadcastTiming.takeoverDelay(timeline.period) * (isPreferred.getAsBoolean() ? 1 : 2);
  }

  private void standBy(int leadersTerm, long now) {
    onlyRestored = false;
    if (isNewTerm(leadersTerm)) term = leadersTerm;
    leading = false;
    ledLast = false;
    long until = now + takeoverDelay();
    if (until - listensUntil > 0) listensUntil = until;
  }

  /** Begins to lead, in a new term unless the last was its own. */
  void takeLead() {
    takeovers++;
    onlyRestored = false;
    if (!ledLast) term++;
    leading = true;
    ledLast = true;
    gate = new FrameGate(0);
  }
}
