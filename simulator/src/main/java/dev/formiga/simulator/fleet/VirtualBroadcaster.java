package dev.formiga.simulator.fleet;

import dev.formiga.control.feedback.Concern;
import dev.formiga.control.model.Faults;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.run.RunContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The real broadcaster on a virtual clock, with its outages and restarts. Step t is at t periods.
 */
public final class VirtualBroadcaster {
  private static final BroadcastTiming TIMING =
      new BroadcastTiming(0, Duration.ZERO, Duration.ZERO).simulated();

  private final RunContext run;
  private TrialContext context;
  private final Function<Controller, PayloadSource> payloadSources;
  private final RandomGenerator random;
  private final long period;
  private final List<SentFrames.Sent> sent = new ArrayList<>();
  private @Nullable Broadcaster broadcaster;
  private @Nullable Checkpoint retained;
  private boolean connected;
  private long now;

  private int lastStep = -1;
  private SentFrames lastFrames = new SentFrames(List.of());

  /** The one broadcaster of all the classes in a run. */
  public static VirtualBroadcaster of(RunContext run) {
    return run.common(VirtualBroadcaster.class, () -> new VirtualBroadcaster(run));
  }

  private VirtualBroadcaster(RunContext run) {
    this.run = run;
    context = run.context();
    random = run.noise(TrialStreams.Use.BROADCASTER, 0);
    payloadSources =
        controller -> context.broadcaster.payloadSources.create(controller, random.nextLong());
    period = period(context);
  }

  /**
   * Goes on in another context, and names its controller from the next frame on. Every class calls
   * this, but only the first one's context is used.
   */
  public void continueIn(TrialContext next) {
    if (next.agentClass > 0) return;
    boolean isNewPlan =
        !next.controller.broadcast.digest().equals(context.controller.broadcast.digest());
    context = next;
    if (isNewPlan && broadcaster != null) broadcaster.use(next.controller.broadcast);
  }

  /** The period, in nanoseconds. */
  public static long period(TrialContext context) {
    return TIMING.period(context.controller.fitted);
  }

  /**
   * Hands over a step's reading, if there is one, and returns what was sent in that step. Each
   * class asks in turn. The first has the fleet's reading, and the others get the same frames.
   */
  public SentFrames step(int t, @Nullable Map<String, ?> reading) {
    if (t != lastStep) lastFrames = send(t, reading);
    lastStep = t;
    LastBroadcast.of(run).hear(lastFrames);
    return lastFrames;
  }

  private SentFrames send(int t, @Nullable Map<String, ?> reading) {
    Faults faults = context.faults;
    now = t * period;
    sent.clear();
    if (broadcaster == null || t == faults.restart()) {
      broadcaster = start();
      connected = false;
    }
    boolean down = faults.outage().covers(t);
    // The run begins at step 0 even if no agent receives it, so that its steps stay the plant's.
    if (!down || t == 0) serve(broadcaster, t, reading);
    if (!down && context.broadcaster.hasFeedback) {
      Concern concern = Belief.concernOf(broadcaster.status().belief());
      if (concern != null) run.measurements().concerns.add(concern, run.number(), t);
    }
    if (!down) return new SentFrames(List.copyOf(sent));
    broadcaster.disconnected();
    connected = false;
    return new SentFrames(List.of());
  }

  private void serve(Broadcaster node, int t, @Nullable Map<String, ?> reading) {
    if (!connected) {
      node.connected();
      if (retained != null) node.onCheckpoint(retained);
      connected = true;
    }
    if (reading != null) node.read(new Reading(reading, now));
    if (context.objective.hasLiveReference)
      node.reference(context.objective.reference(context.timeline.move(t)));
    long late = now + period / 2;
    pollAll(node);
    if (node.isLeading()) return;
    now = late; // A new process takes the lead now, if it has received no other's frames.
    pollAll(node);
  }

  private static void pollAll(Broadcaster node) {
    for (int frames = 1; frames > 0; ) frames = node.poll();
  }

  private Broadcaster start() {
    Broadcaster.Outlet outlet =
        new Broadcaster.Outlet() {
          @Override
          public void send(byte[] frame) {
            sent.add(new SentFrames.Sent(frame, now));
          }

          @Override
          public void retain(Checkpoint checkpoint) {
            retained = checkpoint;
          }
        };
    return new Broadcaster(
        context.controller.broadcast,
        payloadSources,
        TIMING,
        () -> now,
        () -> now / 1_000_000,
        random,
        outlet);
  }
}
