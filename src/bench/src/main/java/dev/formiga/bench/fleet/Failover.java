package dev.formiga.bench.fleet;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Kills the leading broadcaster's process while a fresh one stands by, at 10 Hz: {@code
 * fleet.Failover [TIMES]}, by default 20. It reports what an agent saw.
 */
public final class Failover implements Actuator {
  private static final long SENSOR_PERIOD = 37_000_000; // so that kills fall all over a step

  private final AtomicLong longest = new AtomicLong();
  private final AtomicLong lost = new AtomicLong();
  private final AtomicLong safeActions = new AtomicLong();
  private long lastStep = -1;
  private long lastTime;

  private Failover() {}

  /** Runs it. */
  public static void main(String[] arguments) throws Exception {
    int times = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 20;
    Controller controller = Benchmarks.dosing(10);
    Path file = Files.createTempFile("dosing", ".fpc");
    controller.save(file);
    Failover seen = new Failover();
    try (Mosquitto broker = Mosquitto.start(true);
        Link link = Link.open(LinkOptions.of("failover", broker.url()));
        Agents agents = new Agents(link, new Receiver(controller))) {
      agents.add(Sensor.NONE, seen);
      agents.start();
      Process leader = Commands.start("broadcast", file, broker, "failover");
      sense(link, 70);
      for (int i = 0; i < times; i++) {
        Process standby = Commands.start("broadcast", file, broker, "failover");
        sense(link, 70);
        leader.destroyForcibly();
        leader = standby;
        sense(link, 15);
      }
      System.out.printf(
          Locale.ROOT,
          "%d kills, %d actions: longest gap %.1f ms, %d steps lost, %d falls to the safe action%n",
          times,
          agents.actions(),
          (double) seen.longest.get() / 1e6,
          seen.lost.get(),
          seen.safeActions.get());
    } finally {
      Files.delete(file);
    }
    System.exit(0);
  }

  private static void sense(Link link, int readings) {
    for (int i = 0; i < readings; i++) {
      // A reading that never changed would be taken for a frozen sensor.
      link.send(
          Topics.SENSOR,
          ("{\"level\": " + (5 + i % 100 / 1e4) + "}").getBytes(StandardCharsets.UTF_8));
      Benchmarks.sleepUntil(System.nanoTime() + SENSOR_PERIOD);
    }
  }

  @Override
  public void apply(long step, double[] action, boolean safe) {
    long now = System.nanoTime();
    if (safe) {
      if (lastStep >= 0) safeActions.incrementAndGet();
      return;
    }
    if (lastStep >= 0) {
      longest.accumulateAndGet(now - lastTime, Math::max);
      lost.addAndGet(Math.abs(step - lastStep - 1));
    }
    lastStep = step;
    lastTime = now;
  }
}
