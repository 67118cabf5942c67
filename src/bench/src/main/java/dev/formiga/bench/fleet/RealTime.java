package dev.formiga.bench.fleet;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Topics;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Frame;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttException;

/**
 * Latency at 1,000 Hz: {@code fleet.RealTime [SECONDS]}, by default 60, after 3 of warm-up. An
 * agent, a tuned Paho subscriber, and Paho and Mosquitto on their defaults take turns of 200 ms at
 * getting the same frames from a Paho publisher. Each also publishes once a turn.
 */
public final class RealTime {
  private static final long PERIOD = 1_000_000;
  private static final int TURN = 200;
  private static final int WARM_UP = 3000;

  private final Controller controller;
  private final AtomicLongArray sent;
  private final Histogram inAgent = histogram();
  private volatile long arrival;

  private interface Reply {
    void publish() throws MqttException;
  }

  private record Subscriber(
      String name, MqttAsyncClient publisher, String topic, Reply reply, Histogram latency) {}

  private RealTime(Controller controller, int ticks) {
    this.controller = controller;
    this.sent = new AtomicLongArray(ticks);
  }

  /** Runs it. */
  public static void main(String[] arguments) throws Exception {
    int seconds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 60;
    RealTime bench = new RealTime(Benchmarks.dosing(1000), WARM_UP + 1000 * seconds);
    try (Mosquitto tuned = Mosquitto.start(true);
        Mosquitto plain = Mosquitto.start(false)) {
      bench.compare(
          List.of(
              bench.ours(tuned),
              bench.bare("tuned Paho", tuned, true),
              bench.bare("defaults", plain, false)));
    }
    bench.readingToFrame();
    System.exit(0);
  }

  private Subscriber ours(Mosquitto broker) throws MqttException {
    Histogram latency = histogram();
    Link link = Link.open(LinkOptions.of("ours", broker.url()));
    link.subscribe(Topics.FRAME, (topic, message, retained) -> arrival = System.nanoTime());
    Agents agents = new Agents(link, new Receiver(controller));
    agents.add(
        Sensor.NONE,
        (step, action, safe) -> {
          long now = System.nanoTime();
          if (safe || step < WARM_UP) return;
          latency.recordValue(now - sent.get((int) step));
          inAgent.recordValue(Math.max(0, now - arrival));
        });
    Benchmarks.await("the agent listens", agents.start()::isListening);
    return new Subscriber(
        "Formiga",
        BarePaho.connect(broker.url(), true),
        link.options().prefix() + Topics.FRAME,
        () -> link.send(Topics.ACTION, Benchmarks.READING),
        latency);
  }

  private Subscriber bare(String name, Mosquitto broker, boolean tuned) throws MqttException {
    Histogram latency = histogram();
    MqttAsyncClient client = BarePaho.connect(broker.url(), tuned);
    Frame frame = new Frame();
    client
        .subscribe(
            "bare/frame",
            0,
            (topic, message) -> {
              long now = System.nanoTime();
              if (frame.decode(message.getPayload()) && frame.step() >= WARM_UP)
                latency.recordValue(now - sent.get((int) frame.step()));
            })
        .waitForCompletion(10_000);
    return new Subscriber(
        name,
        BarePaho.connect(broker.url(), tuned),
        "bare/frame",
        () -> client.publish("bare/action", Benchmarks.READING, 0, false),
        latency);
  }

  private void compare(List<Subscriber> subscribers) throws MqttException {
    Frame frame = new Frame().from(1, 1, 1).meantFor(Frame.prefix(controller.digest())).putState(5);
    long start = System.nanoTime();
    for (int tick = 0; tick < sent.length(); tick++) {
      Subscriber one = subscribers.get(tick / TURN % subscribers.size());
      byte[] message = frame.at(tick, tick, PERIOD).encode();
      Benchmarks.sleepUntil(start + tick * PERIOD);
      sent.set(tick, System.nanoTime());
      one.publisher.publish(one.topic, message, 0, false);
      if (tick % TURN == TURN / 4) one.reply.publish();
    }
    Benchmarks.sleepUntil(System.nanoTime() + 100 * PERIOD);
    double ours = (double) subscribers.get(0).latency.getValueAtPercentile(99);
    for (Subscriber one : subscribers) {
      double ratio = (double) one.latency.getValueAtPercentile(99) / ours;
      Benchmarks.print(
          String.format(Locale.ROOT, "%s, from publishing (p99 x %.2f)", one.name, ratio),
          one.latency);
    }
    Benchmarks.print("frame's arrival to action", inAgent);
  }

  /** The work alone: a reading arrives just as a tick is due, and the frame goes nowhere. */
  private void readingToFrame() {
    long[] clock = {0};
    long[] departure = {0};
    Broadcaster.Outlet outlet =
        new Broadcaster.Outlet() {
          @Override
          public void send(byte[] frame) {
            departure[0] = System.nanoTime();
          }

          @Override
          public void retain(Checkpoint checkpoint) {}
        };
    Broadcaster broadcaster =
        new Broadcaster(
            controller,
            PayloadSourceFactory::withoutModel,
            new BroadcastTiming(0, Duration.ZERO, Duration.ZERO),
            () -> clock[0],
            () -> 0,
            new SplittableRandom(1),
            outlet);
    broadcaster.connected();
    Histogram work = histogram();
    long start = System.nanoTime();
    for (int tick = 0; tick < 2 * WARM_UP; tick++, clock[0] += PERIOD) {
      Benchmarks.sleepUntil(start + clock[0]);
      long arrived = System.nanoTime();
      broadcaster.read(Reading.parse(Benchmarks.READING, clock[0]));
      if (broadcaster.poll() == 1 && tick >= WARM_UP) work.recordValue(departure[0] - arrived);
    }
    Benchmarks.print("reading's arrival to frame, less the wait", work);
  }

  private static Histogram histogram() {
    return new AtomicHistogram(60_000_000_000L, 3);
  }
}
