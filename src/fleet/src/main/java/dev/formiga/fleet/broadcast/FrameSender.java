package dev.formiga.fleet.broadcast;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.wire.Frame;
import org.jspecify.annotations.Nullable;

/** Fills and sends the frames of a broadcaster that leads, under the controller that it has. */
final class FrameSender {
  private static final FrameGate USUAL_LIMITS = new FrameGate(0);

  Controller controller;

  /** The prefix by which frames name that controller. */
  long digest;

  long period;
  long roundTrip;
  long frames;

  /** Whether the last frame belonged to a run under way, but had nothing to act on. */
  boolean blind;

  /** Why the last frame had nothing to act on, if it lacked more than a fresh reading. */
  @Nullable String problem;

  /** Whether the broker has been given the controller's stub since the last takeover. */
  boolean stubRetained;

  private final RunTimeline timeline;
  private final LeaderElection election;
  private final ReadingFeed feed;
  private final ReadingAges ages;
  private final Broadcaster.Outlet outlet;
  private final Frame frame = new Frame();

  FrameSender(
      Controller controller,
      long period,
      RunTimeline timeline,
      LeaderElection election,
      ReadingFeed feed,
      ReadingAges ages,
      Broadcaster.Outlet outlet) {
    this.timeline = timeline;
    this.election = election;
    this.feed = feed;
    this.ages = ages;
    this.outlet = outlet;
    use(controller, period);
  }

  void use(Controller next, long nextPeriod) {
    controller = next;
    digest = Frame.prefix(next.digest());
    period = nextPeriod;
    stubRetained = false;
  }

  /** Whether its controller is the one that the run is on. */
  boolean hasRunsController() {
    return timeline.hasRun && timeline.digest == digest;
  }

  boolean isLinkSlow() {
    return roundTrip > USUAL_LIMITS.maxRoundTrip(period);
  }

  void finishAfterLastStep() {
    if (timeline.isLive() && hasRunsController() && isPastLastStep()) {
      timeline.phase = RunPhase.FINISHED;
    }
  }

  /** Sends the frame that is due, and moves the timeline on to the next. */
  void sendNext(long staleBefore) {
    if (hasRunsController() || timeline.phase.isOver()) timeline.period = period;
    finishAfterLastStep();
    problem = null;
    if (timeline.isLive() && putPayload(staleBefore)) timeline.phase = RunPhase.RUNNING;
    else frame.putNothing(timeline.phase.idleKind());
    blind = frame.kind() == Frame.Kind.BLIND;
    if (!stubRetained && frame.kind() == Frame.Kind.LAW) {
      outlet.retainStub(controller);
      stubRetained = true;
    }
    send(timeline.sequence);
    timeline.advance(1);
  }

  /** Repeats the last frame's sequence number with an idle kind, which agents take at once. */
  void sendIdleNow() {
    if (!election.leading) return;
    frame.putNothing(timeline.phase.idleKind());
    send(timeline.sequence - 1);
  }

  /** Returns false, and notes any reason, if there is nothing to act on. */
  private boolean putPayload(long staleBefore) {
    problem = obstacle();
    if (problem != null) return false;
    if (feed.sourceFor(timeline.run).putPayload(timeline.step, staleBefore, frame)
        && frame.payloadIsSound()) return true;
    problem = feed.source().problem();
    if (problem == null) problem = ages.problem();
    return false;
  }

  /** What keeps a live run's frame from having anything to act on, whatever the readings. */
  private @Nullable String obstacle() {
    if (isLinkSlow()) return "the round trip to the broker is too long for the period";
    if (timeline.period != period || isPastLastStep()) {
      return "the run under way is on another controller, whose period or horizon differs";
    }
    return feed.canServe(timeline.run) ? null : "the model for the new run is being built";
  }

  private boolean isPastLastStep() {
    return controller.schedule().lawStep(timeline.step) < 0;
  }

  private void send(int sequence) {
    frame
        .from(timeline.run, election.term, election.sender)
        .at(sequence, timeline.step, timeline.period);
    outlet.send(frame.meantFor(digest).encode());
    frames++;
  }
}
