package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Gate;
import dev.formiga.runtime.wire.Verdict;

/** Whether a broadcaster leads or stands by, and when it may take over from the one that leads. */
final class Seat {
  /** The random id of this process. */
  final int sender;

  /** The highest heard of; 0 until there is a run. */
  int term;

  boolean connected;
  boolean leading;

  /** Whether nobody else has been heard since it last led. */
  boolean ledLast;

  long takeovers;

  private final Timeline timeline;
  private Gate gate = new Gate(0);
  private long listensUntil;

  Seat(int sender, Timeline timeline) {
    this.sender = sender;
    this.timeline = timeline;
  }

  /** Listens for what the broker has retained, and for the leader if there should be one. */
  void connect(long now, long settle) {
    connected = true;
    boolean expectsLeader = term != 0 && !ledLast;
    listensUntil = now + settle + (expectsLeader ? Pace.patience(timeline.period) : 0);
  }

  void disconnect() {
    connected = false;
    leading = false;
  }

  /** Whether it leads, or has heard nobody for long enough to begin. */
  boolean maySend(long now) {
    return connected && (leading || now - listensUntil >= 0);
  }

  /** When it next sends or takes over. */
  long nextTurn() {
    return leading ? timeline.due : listensUntil;
  }

  /** Stands by behind a frame's sender if that is the leader, and returns whether it did. */
  boolean follow(Frame frame, long now) {
    if (frame.sender() == sender || (leading && !yieldsTo(frame))) return false;
    Verdict verdict = gate.admit(frame, now);
    boolean admitted = verdict == Verdict.FRESH || verdict == Verdict.LATE;
    if (!admitted && !leading) return false;
    timeline.follow(frame, admitted ? gate.due() : now);
    standBy(frame.term(), now);
    return true;
  }

  /** A newcomer that began a run of its own must not displace one that was under way. */
  private boolean yieldsTo(Frame frame) {
    boolean newcomer = frame.run() != timeline.run && timeline.sequence - frame.sequence() > 2;
    if (newcomer && frame.term() == term) term++;
    return frame.outranks(term, sender);
  }

  void standBy(int leadersTerm, long now) {
    if (Integer.compareUnsigned(leadersTerm, term) > 0) term = leadersTerm;
    leading = false;
    ledLast = false;
    long until = now + Pace.patience(timeline.period);
    if (until - listensUntil > 0) listensUntil = until;
  }

  /** Begins to lead, in a new term unless the last was its own. */
  void take() {
    takeovers++;
    if (!ledLast) term++;
    leading = true;
    ledLast = true;
    gate = new Gate(0);
  }
}
