package dev.formiga.bench.fleet;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Topics;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.node.BroadcasterNode;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import org.HdrHistogram.AtomicHistogram;
import org.HdrHistogram.Histogram;

/**
 * A large fleet for a long time: {@code fleet.Load [SECONDS [CONNECTIONS [AGENTS [HZ]]]]}, by
 * default 600 500 10000 10. Every agent must act once on every step, or the status is 1. The
 * broadcaster, a sensor and all the agents share this JVM, so one clock times them.
 */
public final class Load {
  private final int steps;
  private final AtomicLongArray sent;
  private final Histogram latency = new AtomicHistogram(60_000_000_000L, 2);
  private final LongAdder actions = new LongAdder();
  private final LongAdder faults = new LongAdder();
  private final List<Agents> groups = new ArrayList<>();
  private final List<Link> links = new ArrayList<>();

  private Load(int steps) {
    this.steps = steps;
    this.sent = new AtomicLongArray(steps);
  }

  /** Runs it. */
  public static void main(String[] arguments) throws Exception {
    int[] given = {600, 500, 10_000, 10};
    for (int i = 0; i < arguments.length; i++) given[i] = Integer.parseInt(arguments[i]);
    boolean whole;
    try (Mosquitto broker = Mosquitto.start(true)) {
      whole =
          new Load(given[0] * given[3])
              .run(LinkOptions.of("load", broker.url()), given[1], given[2], given[3]);
    }
    System.exit(whole ? 0 : 1);
  }

  private boolean run(LinkOptions options, int connections, int agents, int hertz)
      throws IOException {
    Controller controller = Benchmarks.dosing(hertz);
    for (int c = 0; c < connections; c++) join(options, controller, (agents + c) / connections);
    Benchmarks.await("every connection is up", () -> groups.stream().allMatch(Agents::isListening));
    try (Link sensor = Link.open(options);
        Link link = Link.open(options);
        BroadcasterNode node =
            BroadcasterNode.start(
                link,
                controller,
                one -> new TimedSource(PayloadSourceFactory.withoutModel(one)),
                BroadcastTiming.of(0))) {
      Benchmarks.await(
          "the broadcaster leads", () -> node.broadcaster().isLeading() && sensor.isConnected());
      double heapBefore = liveHeap();
      long start = System.nanoTime();
      for (long tick = 0; tick < steps + 2L * hertz; tick++) {
        Benchmarks.sleepUntil(start + tick * 1_000_000_000L / hertz);
        sensor.send(Topics.SENSOR, Benchmarks.READING);
        if (tick % Math.max(1, steps / 10) == 0)
          System.out.printf(
              Locale.ROOT, "%5d s: %10d actions, %s%n", tick / hertz, actions.sum(), resident());
      }
      long missed = (long) agents * steps - actions.sum();
      System.out.printf(
          Locale.ROOT,
          "%d agents, %d connections, %d steps: %d actions missed, %d safe or repeated, %d overruns%n",
          agents,
          connections,
          steps,
          missed,
          faults.sum(),
          node.broadcaster().status().overruns());
      System.out.printf(
          Locale.ROOT, "live heap: %.1f MB before, %.1f MB after%n", heapBefore, liveHeap());
      Benchmarks.print("frame to action", latency);
      return missed == 0 && faults.sum() == 0;
    } finally {
      groups.forEach(Agents::close);
      links.parallelStream().forEach(Link::close);
    }
  }

  private void join(LinkOptions options, Controller controller, int count) {
    Link link = Link.open(options);
    Agents group = new Agents(link, new Receiver(controller));
    for (int i = 0; i < count; i++) group.add(Sensor.NONE, new Counter());
    links.add(link);
    groups.add(group.start());
  }

  private static double liveHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
  }

  private static String resident() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS"))
        .findFirst()
        .orElseThrow()
        .replaceAll("\\s+", " ");
  }

  private final class Counter implements Actuator {
    private long last = -1;

    @Override
    public void apply(long step, double[] action, boolean safe) {
      if (step >= steps || (safe && last < 0)) return;
      if (safe || step <= last) {
        faults.increment();
        return;
      }
      last = step;
      latency.recordValue(System.nanoTime() - sent.get((int) step));
      actions.increment();
    }
  }

  private final class TimedSource implements PayloadSource {
    private final PayloadSource inner;

    TimedSource(PayloadSource inner) {
      this.inner = inner;
    }

    @Override
    public boolean read(Reading reading) {
      return inner.read(reading);
    }

    @Override
    public boolean putPayload(long step, long staleBefore, Frame frame) {
      if (step < steps) sent.set((int) step, System.nanoTime());
      return inner.putPayload(step, staleBefore, frame);
    }
  }
}
