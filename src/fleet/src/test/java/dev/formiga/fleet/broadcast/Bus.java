package dev.formiga.fleet.broadcast;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.node.OrderHistory;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.SafeReason;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;

/** Broadcasters, a sensor and one agent around a broker in memory, in virtual milliseconds. */
final class Bus {
  static final long MILLI = 1_000_000;

  record Act(long millis, long step, boolean safe) {}

  /** What the broker retains. */
  record Retained(Order order, Checkpoint checkpoint) {
    static final Retained NOTHING = new Retained(null, null);
  }

  /**
   * The state folder of one host, which goes forward as a {@link dev.formiga.fleet.node.RunStore}
   * does.
   */
  static final class Disk {
    Checkpoint run;
    Order hold;

    /** Milliseconds by which the time of day on this host is ahead of the others. */
    long clockError;

    void save(Checkpoint next) {
      if (run == null || !run.isAheadOf(next)) run = next;
    }
  }

  private record Host(Disk disk, long clockOrigin) {}

  final List<Act> acts = new ArrayList<>();
  final List<Broadcaster> online = new ArrayList<>();
  final Controller controller;
  Function<Controller, PayloadSource> payloadSources = PayloadSourceFactory::withoutModel;
  String reading = "{\"x\": 0.5}";
  Retained retained = Retained.NOTHING;
  long millis;

  /** What every host's time of day is ahead of {@link #millis}. */
  long wallOffset;

  int tickMillis = 1;

  /** If false, the agent shows what the frames alone do. */
  boolean agentHearsOrders;

  /** The chance that the agent misses a frame. */
  double loss;

  /** Sees each frame just before the agent does. */
  Consumer<Frame> onFrame = frame -> {};

  private final ArrayDeque<Runnable> inFlight = new ArrayDeque<>();
  private final Map<Broadcaster, Host> hosts = new HashMap<>();
  private final SplittableRandom random;
  private Receiver receiver;
  private Agent agent;

  Bus(Controller controller, long seed) {
    this.controller = controller;
    random = new SplittableRandom(seed);
    restartAgent();
    acts.clear();
  }

  /** A controller of 50 steps of 100 ms, for a shared plant. */
  static Controller controller(String then) {
    return controller(then, 50, 0.1);
  }

  static Controller controller(String then, int horizon, double period) {
    return controller(then, horizon, period, "");
  }

  static Controller controller(String then, int horizon, double period, String moreKeys) {
    String yaml =
        """
        plant:
          type: equations
          state: {x: {range: [0, 1], points: 5}}
          action: {u: {values: [0, 1]}}
          next: {x: {mean: u, std: 0.2}}
        swarm: {agents: 4, coupling: shared}
        ideal: {state: uniform}
        horizon: %d
        period: %s
        safe_action: {u: 0}
        then: %s
        """;
    return Synthesizer.synthesize(Scenario.parse(yaml.formatted(horizon, period, then) + moreKeys))
        .controller();
  }

  void restartAgent() {
    receiver = new Receiver(controller, () -> millis * MILLI, Duration.ZERO);
    agent =
        new Agent(
            receiver,
            Sensor.NONE,
            (step, action, safe) -> acts.add(new Act(millis, step, safe)),
            random.split());
    if (agentHearsOrders && retained.order != null) receiver.order(retained.order);
    agent.poll();
  }

  /** Gives the agent a release. */
  void stage(Controller next) {
    receiver.stage(next);
  }

  SafeReason safeReason() {
    return agent.safeReason();
  }

  /** A new process on a new host. */
  Broadcaster launch() {
    return launch(controller, new Disk());
  }

  /** A new process, whose steady clock has an origin of its own. */
  Broadcaster launch(Controller own, Disk disk) {
    long origin = random.nextLong(-1L << 50, 1L << 50);
    Broadcaster.Outlet outlet =
        new Broadcaster.Outlet() {
          @Override
          public void send(byte[] frame) {
            inFlight.add(() -> deliver(frame));
          }

          @Override
          public void retain(Checkpoint saved) {
            disk.save(saved);
            retained = new Retained(retained.order, saved);
            inFlight.add(
                () -> online.forEach(one -> one.onCheckpoint(Checkpoint.decode(saved.encode()))));
          }

          @Override
          public void save(Checkpoint saved) {
            disk.save(saved);
          }
        };
    Broadcaster made =
        new Broadcaster(
            own,
            payloadSources,
            BroadcastTiming.of(0),
            () -> origin + millis * MILLI,
            () -> millis + wallOffset + disk.clockError,
            random.split(),
            outlet);
    hosts.put(made, new Host(disk, origin));
    if (disk.run != null) made.restore(disk.run);
    connect(made);
    return made;
  }

  private void deliver(byte[] message) {
    Frame frame = new Frame();
    frame.decode(message);
    if (loss == 0 || random.nextDouble() >= loss) {
      onFrame.accept(frame);
      receiver.receive(message, false);
    }
    online.forEach(one -> one.onFrame(message));
  }

  void connect(Broadcaster one) {
    online.add(one);
    if (retained.order != null) one.order(retained.order);
    if (retained.checkpoint != null) one.onCheckpoint(retained.checkpoint);
    Disk disk = hosts.get(one).disk;
    if (disk.hold != null) one.savedOrder(disk.hold);
    one.connected();
  }

  /** Cuts one off without telling it. Left so, it is dead; connected again, it was frozen. */
  void cut(Broadcaster one) {
    online.remove(one);
  }

  /** Makes a frozen one run on, unaware that time has passed. */
  void thaw(Broadcaster one) {
    online.add(one);
  }

  /** The broker restarts with what it had saved, and everyone connects again. */
  void restartBroker(Retained saved) {
    List<Broadcaster> clients = List.copyOf(online);
    online.clear();
    inFlight.clear();
    clients.forEach(Broadcaster::disconnected);
    retained = saved;
    clients.forEach(this::connect);
    if (agentHearsOrders && saved.order != null) receiver.order(saved.order);
  }

  /** Gives an order as an operator does. */
  Order order(Order.Verb verb) {
    OrderHistory history = new OrderHistory();
    if (retained.order != null) history.add(retained.order);
    if (retained.checkpoint != null) history.add(retained.checkpoint);
    Order order = history.next(verb, millis);
    publish(order);
    return order;
  }

  void publish(Order order) {
    retained = new Retained(order, retained.checkpoint);
    if (agentHearsOrders) receiver.order(order);
    online.forEach(one -> one.order(order));
  }

  /** Hands one broadcaster a reading now. */
  void read(Broadcaster one, String json) {
    long now = hosts.get(one).clockOrigin + millis * MILLI;
    one.read(Reading.parse(json.getBytes(StandardCharsets.UTF_8), now));
  }

  void run(long duration) {
    for (long end = millis + duration; millis < end; millis += tickMillis) {
      if (reading != null && millis % 50 == 0) online.forEach(one -> read(one, reading));
      for (Broadcaster one : online) {
        if (one.deadline() == 0) one.poll();
      }
      while (!inFlight.isEmpty()) inFlight.remove().run();
      agent.poll();
    }
  }

  Act last() {
    return acts.get(acts.size() - 1);
  }

  List<Long> steps() {
    return acts.stream().filter(act -> !act.safe).map(Act::step).toList();
  }
}
