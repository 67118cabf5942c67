package dev.formiga.simulator.live;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Subscription;
import dev.formiga.agent.link.Topics;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.LiveTrial;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.FleetModel;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.fleet.VirtualBroadcaster;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/**
 * The plant's side of a live run. It publishes a reading, waits for the step's frame and for the
 * agents' answers, and moves. It keeps the broadcaster's time, and its own when no frame comes.
 */
public final class MqttFleet implements FleetModel {
  private static final long LEAST_WAIT = 40_000_000;
  private static final long REPEAT_FIRST_READING = 30_000_000;
  private static final int MOST_QUEUED = 1024;

  /** The broadcaster and the agents, wherever they run. */
  public interface Fleet {
    /** Sets the fleet to work on these actuators. */
    void start(RunContext site, SensorModel senses, List<ActionBlock> squads) throws IOException;

    /** Comes before a step's frame, and shows agents their own plants. It may be called again. */
    void prepare(StepContext stage);

    /** Whether a frame begins the run. */
    boolean begins(Frame frame);

    /** Whether the wait for that frame has no end. */
    boolean isElsewhere();

    /** Fills the actuators, waiting for agents no later than the deadline. */
    void settle(StepContext stage, SentFrames cue, long deadline) throws InterruptedException;
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Heard(byte[] bytes, Frame frame, long time) {}

  private final TrialContext world;
  private final Link link;
  private final Fleet fleet;
  private final BlockingDeque<Heard> frames = new LinkedBlockingDeque<>(MOST_QUEUED);
  private final RunContext site;
  private final SensorModel senses;
  private final List<ActionBlock> squads;
  private int firstSequence;
  private long period;
  private long due;

  public MqttFleet(
      RunContext site, SensorModel senses, List<ActionBlock> squads, Link link, Fleet fleet) {
    this.site = site;
    this.senses = senses;
    this.squads = squads;
    this.link = link;
    this.fleet = fleet;
    world = site.world();
  }

  @Override
  public double act(StepContext stage, @Nullable Map<String, ?> reading) {
    try {
      Heard heard = stage.t == 0 ? begin(stage, reading) : next(stage, reading);
      if (heard != null) due = heard.time;
      boolean passes = heard != null && !world.faults.outage().covers(stage.t);
      SentFrames cue =
          new SentFrames(
              heard != null && passes
                  ? List.of(
                      new SentFrames.Sent(heard.bytes, stage.t * VirtualBroadcaster.period(world)))
                  : List.of());
      fleet.settle(stage, cue, due + Math.max(period / 2, LEAST_WAIT / 2));
      due += period;
      return passes ? cue.frame().zeta() : Double.NaN;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("the live run was interrupted"));
    }
  }

  private Heard begin(StepContext stage, @Nullable Map<String, ?> reading)
      throws IOException, InterruptedException {
    Subscription subscription =
        link.subscribe(Topics.FRAME, 0, (topic, message, retained) -> hear(message, retained));
    Waits.reply(
        subscription.ready(),
        LiveTrial.PATIENCE_SECONDS,
        "the broker did not let the plant listen to frames");
    fleet.start(site, senses, squads);
    for (long start = System.nanoTime();
        fleet.isElsewhere()
            || System.nanoTime() - start
                < LiveTrial.PATIENCE.toNanos() + 2 * VirtualBroadcaster.period(world); ) {
      publish(stage, reading);
      Heard heard = frames.poll(REPEAT_FIRST_READING, TimeUnit.NANOSECONDS);
      for (; heard != null; heard = frames.poll()) {
        if (!fleet.begins(heard.frame)) continue;
        firstSequence = heard.frame.sequence() - (int) heard.frame.step();
        period = heard.frame.period();
        return heard;
      }
    }
    throw new IOException(
        "the run did not begin. Check that the first state is within the law's axes, and that the broker passes readings and frames");
  }

  /** The frame of a later step, or null if it is not there three quarters of a period late. */
  private @Nullable Heard next(StepContext stage, @Nullable Map<String, ?> reading)
      throws InterruptedException {
    publish(stage, reading);
    long deadline = due + Math.max(period * 3 / 4, LEAST_WAIT);
    while (true) {
      Heard heard = frames.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (heard == null) return null;
      int ahead = heard.frame.sequence() - firstSequence - stage.t;
      if (ahead == 0) return heard;
      if (ahead > 0) {
        frames.offerFirst(heard);
        return null;
      }
    }
  }

  private void publish(StepContext stage, @Nullable Map<String, ?> reading) {
    fleet.prepare(stage);
    if (reading != null) link.send(Topics.SENSOR, JSON.std.asBytes(reading));
    if (world.signal != null && world.hasLiveReference()) {
      link.send(
          Topics.REFERENCE,
          JSON.std.asBytes(Map.of(Topics.REFERENCE, world.signal.at(stage.t + 1L))));
    }
  }

  private void hear(byte[] message, boolean retained) {
    Frame frame = new Frame();
    if (!retained && frame.decode(message))
      frames.offer(new Heard(message, frame, System.nanoTime()));
  }
}
