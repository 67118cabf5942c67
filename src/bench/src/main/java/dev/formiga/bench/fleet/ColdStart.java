package dev.formiga.bench.fleet;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.RandomStreams;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import tools.jackson.jr.ob.JSON;

/**
 * Starts a fresh agent and a fresh broadcaster at 50 Hz, and counts the steps that are skipped
 * among the agent's first hundred actions: {@code fleet.ColdStart [TIMES]}, by default 10.
 */
public final class ColdStart {
  private static final int ACTIONS = 100;

  private ColdStart() {}

  /** Prints the number of skipped steps for each start. */
  public static void main(String[] arguments) throws Exception {
    int times = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 10;
    Path file = Files.createTempFile("dosing", ".fpc");
    Benchmarks.dosing(50).save(file);
    try (Mosquitto broker = Mosquitto.start(true)) {
      for (int i = 1; i <= times; i++) {
        System.out.println("start " + i + ": " + skippedSteps(broker, file) + " steps skipped");
      }
    } finally {
      Files.delete(file);
    }
  }

  private static int skippedSteps(Mosquitto broker, Path controller) throws IOException {
    // A fleet's name is new each time, so that no broadcaster resumes a saved run.
    String fleet = "cold-" + RandomStreams.newId();
    Process agent = Commands.start("agent", controller, broker, fleet);
    Process broadcaster = Commands.start("broadcast", controller, broker, fleet);
    try (Link sensor = Link.open(LinkOptions.of(fleet, broker.url()));
        PeriodicTask unused =
            new PeriodicTask("sensor", 10, () -> sensor.send(Topics.SENSOR, reading()))) {
      int[] steps =
          agent
              .inputReader(StandardCharsets.UTF_8)
              .lines()
              .map(JSON.std::mapFrom)
              .filter(line -> Boolean.FALSE.equals(line.get("safe")))
              .limit(ACTIONS)
              .mapToInt(line -> (Integer) Objects.requireNonNull(line.get("t")))
              .toArray();
      if (steps.length < ACTIONS) throw new IOException("the agent ended early");
      return steps[ACTIONS - 1] - steps[0] - (ACTIONS - 1);
    } finally {
      agent.destroyForcibly();
      broadcaster.destroyForcibly();
    }
  }

  /** The level varies, because a reading that never changed would be taken for a frozen sensor. */
  private static byte[] reading() {
    double level = 5 + ThreadLocalRandom.current().nextDouble(0.01);
    return ("{\"level\": " + level + "}").getBytes(StandardCharsets.UTF_8);
  }
}
