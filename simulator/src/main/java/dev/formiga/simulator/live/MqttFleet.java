package dev.formiga.simulator.live;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.FleetModel;
import dev.formiga.simulator.fleet.LastBroadcast;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.fleet.VirtualBroadcaster;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/**
 * The plant's side of a live run. It publishes a reading, and waits for the step's frame and the
 * agents' actions. Steps follow the broadcaster's frames, or the local clock when no frame comes.
 */
public final class MqttFleet {
  /** How long a live run waits for the broker before it gives up. */
  public static final int PATIENCE_SECONDS = 15;

  public static final Duration PATIENCE = Duration.ofSeconds(PATIENCE_SECONDS);

  private static final long MIN_WAIT = 40_000_000;
  private static final long REPEAT_FIRST_READING = 30_000_000;
  private static final int MAX_QUEUED = 1024;

  /**
   * The agents of one class, wherever they run. Those of the first class come with the broadcaster.
   */
  public interface Participants {
    /**
     * Takes the run and the blocks that the agents' actions go into. It is called before the start,
     * and again whenever an event or a new plan has changed them.
     */
    void attach(RunContext run, SensorModel sensorModel, List<ActionBlock> actionBlocks);

    /** Starts the broadcaster and the agents. */
    void start() throws IOException;

    /**
     * Gives agents their own plants' states before a step's frame. It may be called twice for a
     * step.
     */
    void prepare(StepContext step);

    /** Whether a frame begins the run. */
    boolean begins(Frame frame);

    /**
     * Whether the fleet runs in other processes, so that the plant waits for it without a limit.
     */
    boolean isElsewhere();

    /** Copies the agents' actions into the blocks, waiting for them no later than the deadline. */
    void awaitActions(StepContext step, SentFrames frames, long deadline)
        throws InterruptedException;
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Received(byte[] bytes, Frame frame, long time) {}

  private TrialContext context;
  private final Link link;
  private final Participants fleet;
  private final BlockingDeque<Received> frames = new LinkedBlockingDeque<>(MAX_QUEUED);
  private final List<Participants> classes = new ArrayList<>();
  private SentFrames sent = new SentFrames(List.of());
  private long deadline;
  private int firstSequence;
  private long period;
  private long due;

  private MqttFleet(TrialContext context, Link link, Participants fleet) {
    this.context = context;
    this.link = link;
    this.fleet = fleet;
  }

  /** Adds a class to its run's live fleet, and returns what makes its agents act. */
  public static FleetModel join(
      RunContext run,
      SensorModel sensorModel,
      List<ActionBlock> actionBlocks,
      Link link,
      Participants agents) {
    MqttFleet plant = run.common(MqttFleet.class, () -> new MqttFleet(run.context(), link, agents));
    plant.classes.add(agents);
    agents.attach(run, sensorModel, actionBlocks);
    return new FleetModel() {
      @Override
      public double act(StepContext step, @Nullable Map<String, ?> reading) {
        double zeta = plant.act(step, reading, run.context().agentClass);
        LastBroadcast.of(run).hear(plant.sent);
        return zeta;
      }

      @Override
      public void continueIn(RunContext next, SensorModel sensors, List<ActionBlock> blocks) {
        if (next.context().agentClass == 0) plant.context = next.context();
        agents.attach(next, sensors, blocks);
      }
    };
  }

  /** The first class waits for the step's frame. Then each waits for its own agents' actions. */
  private double act(StepContext step, @Nullable Map<String, ?> reading, int agentClass) {
    try {
      if (agentClass == 0) awaitFrame(step, reading);
      classes.get(agentClass).awaitActions(step, sent, deadline);
      return sent.sent().isEmpty() ? Double.NaN : sent.frame().zeta();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("the live run was interrupted"));
    }
  }

  private void awaitFrame(StepContext step, @Nullable Map<String, ?> reading)
      throws IOException, InterruptedException {
    Received received = step.t == 0 ? begin(step, reading) : next(step, reading);
    if (received != null) due = received.time;
    sent =
        new SentFrames(
            received != null && !context.faults.outage().covers(step.t)
                ? List.of(
                    new SentFrames.Sent(
                        received.bytes, step.t * VirtualBroadcaster.period(context)))
                : List.of());
    deadline = due + Math.max(period / 2, MIN_WAIT / 2);
    due += period;
  }

  private Received begin(StepContext step, @Nullable Map<String, ?> reading)
      throws IOException, InterruptedException {
    Subscription subscription = link.subscribeLive(Topics.FRAME, this::onFrame);
    Waits.await(
        subscription.ready(),
        PATIENCE_SECONDS,
        "the broker did not let the plant listen to frames");
    // The first class starts the broadcaster, so it goes last, when all the others are listening.
    for (int c = classes.size() - 1; c >= 0; c--) classes.get(c).start();
    for (long start = System.nanoTime();
        fleet.isElsewhere()
            || System.nanoTime() - start
                < PATIENCE.toNanos() + 2 * VirtualBroadcaster.period(context); ) {
      publish(step, reading);
      Received received = frames.poll(REPEAT_FIRST_READING, TimeUnit.NANOSECONDS);
      for (; received != null; received = frames.poll()) {
        if (!fleet.begins(received.frame)) continue;
        firstSequence = received.frame.sequence() - (int) received.frame.step();
        period = received.frame.period();
        return received;
      }
    }
    throw new IOException(
        "the run did not begin. Check that the first state is within the law's axes, and that the broker passes readings and frames");
  }

  /** Waits for this step's frame, and returns null once it is three quarters of a period late. */
  private @Nullable Received next(StepContext step, @Nullable Map<String, ?> reading)
      throws InterruptedException {
    publish(step, reading);
    long latest = due + Math.max(period * 3 / 4, MIN_WAIT);
    while (true) {
      Received received = frames.poll(latest - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (received == null) return null;
      int ahead = received.frame.sequence() - firstSequence - step.t;
      if (ahead == 0) return received;
      if (ahead > 0) {
        frames.offerFirst(received);
        return null;
      }
    }
  }

  private void publish(StepContext step, @Nullable Map<String, ?> reading) {
    classes.forEach(agents -> agents.prepare(step));
    if (reading != null) link.send(Topics.SENSOR, JSON.std.asBytes(reading));
    double reference =
        context.objective.hasLiveReference
            ? context.objective.reference(context.timeline.move(step.t))
            : Double.NaN;
    if (!Double.isNaN(reference)) {
      link.send(Topics.REFERENCE, JSON.std.asBytes(Map.of(Topics.REFERENCE, reference)));
    }
  }

  private void onFrame(byte[] message) {
    Frame frame = new Frame();
    if (frame.decode(message)) frames.offer(new Received(message, frame, System.nanoTime()));
  }
}
