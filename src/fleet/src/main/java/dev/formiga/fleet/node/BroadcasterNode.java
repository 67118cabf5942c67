package dev.formiga.fleet.node;

import dev.formiga.agent.threads.DutyCycleThread;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.Checkpoint;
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

/** A {@link Broadcaster} on a transport, with a thread that keeps its time. */
public final class BroadcasterNode implements AutoCloseable {
  private final Transport transport;
  private final Broadcaster broadcaster;
  private final TransportOutlet outlet = new TransportOutlet();
  private final DutyCycleThread dutyCycle =
      new DutyCycleThread("formiga-broadcaster", this::poll, () -> {});
  private final List<Subscription> subscriptions = new ArrayList<>();
  private final List<RunStore> stores = new ArrayList<>();
  private @Nullable CheckpointSaver saver;
  private @Nullable ControllerPoll controllerPoll;
  private volatile boolean closed;

  /**
   * A broadcaster that waits for {@link #start}. The transport stays the caller's to close.
   *
   * @param payloadSources makes the payload source of each run and controller
   * @throws dev.formiga.control.io.InputException if the controller does not suit them or the
   *     timing
   */
  public BroadcasterNode(
      Transport transport,
      Controller controller,
      Function<Controller, PayloadSource> payloadSources,
      BroadcastTiming timing) {
    this.transport = transport;
    this.broadcaster =
        new Broadcaster(
            controller,
            payloadSources,
            timing,
            System::nanoTime,
            System::currentTimeMillis,
            new SecureRandom(),
            outlet);
  }

  /** Makes a broadcaster and starts it. */
  public static BroadcasterNode start(
      Transport transport,
      Controller controller,
      Function<Controller, PayloadSource> payloadSources,
      BroadcastTiming timing) {
    return new BroadcasterNode(transport, controller, payloadSources, timing).start();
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
   * Each time that it connects, carries out any stop or pause that was saved in a store meanwhile.
   * Call it before the start.
   */
  public void obeyHoldsIn(RunStore store) {
    stores.add(store);
  }

  /** Listens for a leader, and leads if there is none. */
  public BroadcasterNode start() {
    dutyCycle.start();
    controllerPoll = new ControllerPoll(broadcaster, transport);
    subscriptions.add(
        transport.subscribe(Topics.ORDER, (topic, message, retained) -> onOrder(message)));
    subscriptions.add(
        transport.subscribe(
            Topics.CHECKPOINT, (topic, message, retained) -> onCheckpoint(message)));
    subscriptions.add(
        transport.subscribe(Topics.REFERENCE, (topic, message, retained) -> onReference(message)));
    subscriptions.add(transport.subscribeLive(Topics.SENSOR, this::onReading));
    subscriptions.add(transport.subscribeLive(Topics.FRAME, broadcaster::onFrame));
    // It must not lead before it can hear a stop or another leader.
    var unused =
        CompletableFuture.allOf(
                subscriptions.stream()
                    .map(Subscription::ready)
                    .toArray(CompletableFuture<?>[]::new))
            .thenRun(
                () -> {
                  if (!closed) transport.addListener(outlet);
                });
    return this;
  }

  /** The broadcaster that its thread polls. */
  public Broadcaster broadcaster() {
    return broadcaster;
  }

  /** Whether its thread runs. */
  public boolean isAlive() {
    return dutyCycle.isAlive();
  }

  /** Stops sending, which leaves the run to a standby or sends the agents to their safe action. */
  @Override
  public void close() {
    closed = true;
    dutyCycle.close();
    transport.removeListener(outlet);
    broadcaster.disconnected();
    subscriptions.forEach(Subscription::close);
    if (controllerPoll != null) controllerPoll.close();
    if (saver != null) saver.close();
  }

  private long poll() {
    if (!broadcaster.roundTrip(transport.roundTrip())) transport.measureRoundTrip();
    broadcaster.poll();
    return broadcaster.deadline();
  }

  private void onReading(byte[] message) {
    broadcaster.read(Reading.parse(message, System.nanoTime()));
  }

  private void onOrder(byte[] message) {
    Order order = Order.decode(message);
    if (order == null) return;
    broadcaster.order(order);
    dutyCycle.wake();
  }

  private void onCheckpoint(byte[] message) {
    Checkpoint saved = Checkpoint.decode(message);
    if (saved == null) return;
    broadcaster.onCheckpoint(saved);
    dutyCycle.wake();
  }

  private void publish(Checkpoint checkpoint) {
    // If this checkpoint is lost, the next one replaces it.
    var unused = transport.retain(Topics.CHECKPOINT, checkpoint.encode());
  }

  private void onReference(byte[] message) {
    Reading reading = Reading.parse(message, 0);
    broadcaster.reference(reading == null ? Double.NaN : reading.number(Topics.REFERENCE));
  }

  private final class TransportOutlet implements Broadcaster.Outlet, Transport.ConnectionListener {
    @Override
    public void send(byte[] frame) {
      transport.send(Topics.FRAME, frame);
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
        var unused = transport.retain(Topics.OUTLINE, ControllerStub.of(controller).encode());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void connected() {
      for (RunStore store : stores) store.holds().forEach(broadcaster::savedOrder);
      broadcaster.connected();
      dutyCycle.wake();
    }

    @Override
    public void disconnected() {
      broadcaster.disconnected();
    }
  }
}
