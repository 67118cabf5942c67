package dev.formiga.fleet.broadcast;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.guidance.PlainGuidance;
import dev.formiga.fleet.guidance.Reading;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Order;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Broadcasters, a sensor and one agent around a broker in memory, in virtual milliseconds. The
 * agent does not hear orders, so it shows what the frames alone do.
 */
final class Bus {
  static final long MILLI = 1_000_000;

  record Act(long millis, long step, boolean safe) {}

  final List<Act> acts = new ArrayList<>();
  final Controller controller;
  String reading = "{\"x\": 0.5}";
  long millis;

  private final List<Broadcaster> online = new ArrayList<>();
  private final ArrayDeque<Runnable> inFlight = new ArrayDeque<>();
  private final List<Runnable> sensors = new ArrayList<>();
  private final SplittableRandom random;
  private final Receiver receiver;
  private final Agent agent;
  private byte[] checkpoint;
  private Order order;

  Bus(Controller controller, long seed) {
    this.controller = controller;
    random = new SplittableRandom(seed);
    receiver = new Receiver(controller, () -> millis * MILLI, Duration.ZERO);
    agent =
        new Agent(
            receiver,
            Sensor.NONE,
            (step, action, safe) -> acts.add(new Act(millis, step, safe)),
            random.split());
    agent.poll();
    acts.clear();
  }

  /** A controller of 50 steps of 100 ms, for a shared plant. */
  static Controller controller(String then) {
    return Synthesizer.synthesize(
            Scenario.parse(
                """
        plant:
          type: equations
          state: {x: {range: [0, 1], points: 5}}
          action: {u: {values: [0, 1]}}
          next: {x: {mean: u, std: 0.2}}
        swarm: {agents: 4, coupling: shared}
        ideal: {state: uniform}
        horizon: 50
        period: 0.1
        safe_action: {u: 0}
        then: %s
        """
                    .formatted(then)))
        .controller();
  }

  /** A new process, whose steady clock has an origin of its own. */
  Broadcaster launch() {
    long origin = random.nextLong(-1L << 50, 1L << 50);
    Broadcaster.Outlet outlet =
        new Broadcaster.Outlet() {
          @Override
          public void send(byte[] frame) {
            inFlight.add(
                () -> {
                  receiver.receive(frame, false);
                  online.forEach(one -> one.hear(frame));
                });
          }

          @Override
          public void retain(Checkpoint saved) {
            checkpoint = saved.encode();
            inFlight.add(() -> online.forEach(one -> one.hear(Checkpoint.decode(saved.encode()))));
          }
        };
    Broadcaster made =
        new Broadcaster(
            controller,
            PlainGuidance::of,
            Pace.of(0),
            () -> origin + millis * MILLI,
            () -> millis,
            random.split(),
            outlet);
    sensors.add(
        () -> {
          if (online.contains(made))
            made.read(
                Reading.parse(reading.getBytes(StandardCharsets.UTF_8), origin + millis * MILLI));
        });
    connect(made);
    return made;
  }

  void connect(Broadcaster one) {
    online.add(one);
    if (order != null) one.order(order);
    if (checkpoint != null) one.hear(Checkpoint.decode(checkpoint));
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

  void forgetRetained() {
    checkpoint = null;
    order = null;
  }

  void order(Order.Verb verb) {
    order = new Order(verb, "at" + millis);
    online.forEach(one -> one.order(order));
  }

  void run(long duration) {
    for (long end = millis + duration; millis < end; millis++) {
      if (reading != null && millis % 50 == 0) sensors.forEach(Runnable::run);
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
