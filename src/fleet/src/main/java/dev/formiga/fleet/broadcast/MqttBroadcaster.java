package dev.formiga.fleet.broadcast;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.threads.DutyCycleThread;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.ControllerStub;
import dev.formiga.runtime.wire.Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link Broadcaster} on a link, with a thread that keeps its time. */
public final class MqttBroadcaster implements AutoCloseable {
  private final Link link;
  private final Broadcaster broadcaster;
  private final LinkOutlet wiring = new LinkOutlet();
  private final DutyCycleThread pump =
      new DutyCycleThread("formiga-broadcaster", this::poll, () -> {});
  private final List<Subscription> subscriptions = new ArrayList<>();
  private final List<RunStore> stores = new ArrayList<>();
  private @Nullable CheckpointSaver saver;
  private @Nullable ControllerPoll controllerPoll;
  private volatile boolean closed;

  /**
   * A station that waits for {@link #start}. The link stays the caller's to close.
   *
   * @param guidances makes the guidance of each run and controller
   * @throws dev.formiga.control.io.InputException if the controller does not suit them or the pace
   */
  public MqttBroadcaster(
      Link link,
      Controller controller,
      Function<Controller, PayloadSource> guidances,
      BroadcastTiming pace) {
    this.link = link;
    this.broadcaster =
        new Broadcaster(
            controller,
            guidances,
            pace,
            System::nanoTime,
            System::currentTimeMillis,
            new SecureRandom(),
            wiring);
  }

  /** Makes a station and starts it. */
  public static MqttBroadcaster start(
      Link link,
      Controller controller,
      Function<Controller, PayloadSource> guidances,
      BroadcastTiming pace) {
    return new MqttBroadcaster(link, controller, guidances, pace).start();
  }

  /**
   * Resumes from what a store holds, and saves there where the run stands, so that a stop or the
   * end of a run outlasts a broker that forgets it. Call it once, before the start.
   */
  public void keepStateIn(RunStore store) {
    Checkpoint saved = store.checkpoint();
    if (saved != null) broadcaster.restore(saved);
    obeyHoldsIn(store);
    saver = new CheckpointSaver(store, this::publish, broadcaster::saveProblem);
  }

  /**
   * Each time that it connects, obeys any stop or pause that was saved in a store meanwhile. Call
   * it before the start.
   */
  public void obeyHoldsIn(RunStore store) {
    stores.add(store);
  }

  /** Listens for a leader, and leads if there is none. */
  public MqttBroadcaster start() {
    pump.start();
    controllerPoll = new ControllerPoll(broadcaster, link);
    subscriptions.add(link.subscribe(Topics.ORDER, (topic, message, retained) -> order(message)));
    subscriptions.add(
        link.subscribe(Topics.CHECKPOINT, (topic, message, retained) -> checkpoint(message)));
    subscriptions.add(
        link.subscribe(Topics.REFERENCE, (topic, message, retained) -> reference(message)));
    subscriptions.add(link.subscribe(Topics.SENSOR, this::live));
    subscriptions.add(link.subscribe(Topics.FRAME, this::live));
    // It must not lead before it can hear a stop or another leader.
    var unused =
        CompletableFuture.allOf(
                subscriptions.stream()
                    .map(Subscription::ready)
                    .toArray(CompletableFuture<?>[]::new))
            .thenRun(
                () -> {
                  if (!closed) link.addListener(wiring);
                });
    return this;
  }

  /** What it runs. */
  public Broadcaster broadcaster() {
    return broadcaster;
  }

  /** Whether its thread runs. */
  public boolean isAlive() {
    return pump.isAlive();
  }

  /** Falls silent, which leaves the run to a standby or sends the agents to their safe action. */
  @Override
  public void close() {
    closed = true;
    pump.close();
    link.removeListener(wiring);
    broadcaster.disconnected();
    subscriptions.forEach(Subscription::close);
    if (controllerPoll != null) controllerPoll.close();
    if (saver != null) saver.close();
  }

  private long poll() {
    if (!broadcaster.roundTrip(link.roundTrip())) link.measureRoundTrip();
    broadcaster.poll();
    return broadcaster.deadline();
  }

  private void live(String topic, byte[] message, boolean retained) {
    if (retained) return; // its age is unknown
    if (topic.equals(Topics.FRAME)) broadcaster.hear(message);
    else broadcaster.read(Reading.parse(message, System.nanoTime()));
  }

  private void order(byte[] message) {
    Order order = Order.decode(message);
    if (order == null) return;
    broadcaster.order(order);
    pump.wake();
  }

  private void checkpoint(byte[] message) {
    Checkpoint saved = Checkpoint.decode(message);
    if (saved == null) return;
    broadcaster.hear(saved);
    pump.wake();
  }

  private void publish(Checkpoint checkpoint) {
    var unused =
        link.retain(Topics.CHECKPOINT, checkpoint.encode()); // The next makes up for a loss.
  }

  private void reference(byte[] message) {
    Reading reading = Reading.parse(message, 0);
    broadcaster.reference(reading == null ? Double.NaN : reading.number(Topics.REFERENCE));
  }

  private final class LinkOutlet implements Broadcaster.Outlet, Transport.Listener {
    @Override
    public void send(byte[] frame) {
      link.send(Topics.FRAME, frame);
    }

    @Override
    public void retain(Checkpoint checkpoint) {
      if (saver == null) publish(checkpoint);
      else saver.submit(checkpoint, true);
    }

    @Override
    public void save(Checkpoint checkpoint) {
      if (saver != null) saver.submit(checkpoint, false);
    }

    @Override
    public void runSlowTask(Runnable task) {
      Thread thread = new Thread(task, "formiga-model");
      thread.setDaemon(true);
      thread.start();
    }

    @Override
    public void retainStub(Controller controller) {
      try {
        var unused = link.retain(Topics.OUTLINE, ControllerStub.of(controller).encode());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void connected() {
      for (RunStore store : stores) store.holds().forEach(broadcaster::savedOrder);
      broadcaster.connected();
      pump.wake();
    }

    @Override
    public void disconnected() {
      broadcaster.disconnected();
    }
  }
}
