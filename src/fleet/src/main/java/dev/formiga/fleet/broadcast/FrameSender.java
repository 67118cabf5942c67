package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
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
  byte[] lastFrame = new byte[0];

  /** Whether the last frame belonged to a run under way, but had nothing to act on. */
  boolean blind;

  /** Why the last frame had nothing to act on, if it lacked more than a fresh reading. */
  @Nullable String problem;

  /** Whether a plan that ends is to be followed by another, so that the run does not finish. */
  boolean expectsSuccessor;

  /** Whether the broker has been given the controller's stub since the last takeover. */
  boolean stubRetained;

  final StepListeners listeners = new StepListeners();

  private final RunTimeline timeline;
  private final PlanClock planClock;
  private final LeaderElection election;
  private final ReadingFeed feed;
  private final ReadingAges ages;
  private final Broadcaster.Outlet outlet;
  private final Frame frame = new Frame();

  /** The source that was asked for the payload of the frame being sent, or null if none was. */
  private @Nullable PayloadSource asked;

  FrameSender(
      Controller controller,
      long period,
      RunTimeline timeline,
      PlanClock planClock,
      LeaderElection election,
      ReadingFeed feed,
      ReadingAges ages,
      Broadcaster.Outlet outlet) {
    this.timeline = timeline;
    this.planClock = planClock;
    this.election = election;
    this.feed = feed;
    this.ages = ages;
    this.outlet = outlet;
    this.controller = controller;
    this.digest = Frame.prefix(controller.digest());
    this.period = period;
  }

  void use(PreparedController next) {
    controller = next.controller();
    digest = next.digest();
    period = next.period();
    stubRetained = false;
    feed.replace(next.source());
  }

  /** Gives the next frame its period, and its place in the controller's plan. */
  void placeNextFrame(long now) {
    if (hasRunsController() || timeline.phase.isOver()) timeline.period = period;
    if (timeline.period == period) planClock.place(controller.schedule(), now);
  }

  /** Whether its controller is the one that the run is on. */
  boolean hasRunsController() {
    return timeline.hasRun && timeline.digest == digest;
  }

  boolean isLinkSlow() {
    return roundTrip > USUAL_LIMITS.maxRoundTrip(period);
  }

  void finishAfterLastStep() {
    if (timeline.isLive() && hasRunsController() && isPastLastStep() && !expectsSuccessor) {
      timeline.phase = RunPhase.FINISHED;
    }
  }

  /** Sends the frame that is due, and moves the timeline on to the next. */
  void sendNext(long staleBefore) {
    finishAfterLastStep();
    Schedule plan = controller.schedule();
    asked = null;
    problem = timeline.phase == RunPhase.FINISHED ? planClock.ending(plan) : null;
    // The steps of a plan with a start pass whether or not there has been a reading.
    boolean dated = timeline.isLive() && planClock.isDated(plan);
    boolean early = dated && planClock.isEarly(plan) && !planClock.isBehind(plan);
    if (dated && !early) timeline.phase = RunPhase.RUNNING;
    if (timeline.isLive() && putPayload(staleBefore)) {
      timeline.phase = RunPhase.RUNNING;
      planClock.acted(plan, timeline.step);
    } else {
      frame.putNothing(early ? Frame.Kind.WAITING : timeline.phase.idleKind());
    }
    blind = timeline.phase == RunPhase.RUNNING && frame.kind().isIdle();
    if (!stubRetained && frame.kind() == Frame.Kind.LAW) {
      outlet.retainStub(controller);
      stubRetained = true;
    }
    send(timeline.sequence);
    listeners.sent(planClock.dueTime(), timeline.phase, controller, frame, asked, staleBefore);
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
    asked = feed.sourceFor(timeline.run, timeline.sequence, timeline.step);
    if (asked.putPayload(timeline.step, staleBefore, frame) && frame.payloadIsSound()) return true;
    problem = feed.source().problem();
    if (problem == null) problem = ages.problem();
    return false;
  }

  /** What keeps a live run's frame from having anything to act on, whatever the readings. */
  private @Nullable String obstacle() {
    if (isLinkSlow()) return "the round trip to the broker is too long for the period";
    if (expectsSuccessor && isPastLastStep()) {
      return "the plan has ended, and the agents do not hold the next one yet";
    }
    if (timeline.period != period || isPastLastStep()) {
      return "the run under way is on another controller, whose period or horizon differs";
    }
    String outOfPlace = planClock.obstacle(controller.schedule());
    if (outOfPlace != null) return outOfPlace;
    return feed.canServe(timeline.run) ? null : "the model for the new run is being built";
  }

  private boolean isPastLastStep() {
    return planClock.isLate(controller.schedule());
  }

  private void send(int sequence) {
    frame
        .from(timeline.run, election.term, election.sender)
        .at(sequence, timeline.step, timeline.period);
    lastFrame = frame.meantFor(digest).encode();
    outlet.send(lastFrame);
    frames++;
  }
}
