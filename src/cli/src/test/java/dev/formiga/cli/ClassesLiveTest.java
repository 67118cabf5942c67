package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands of a mixed fleet under a limit, through a real Mosquitto. */
class ClassesLiveTest {
  /** Left alone, the fleet draws 2,000 kW. */
  private static final String FLEET =
      """
      horizon: infinite
      period: 0.05
      swarm:
        classes:
          lamps:
            agents: 1000
            scenario:
              plant: {type: markov, states: [one], actions: [dark, lit], transitions: {dark: [[1]], lit: [[1]]}}
              outputs: {power: action}
              safe_action: dark
          pumps:
            agents: 1000
            scenario:
              plant: {type: markov, states: [one], actions: [rest, run], transitions: {rest: [[1]], run: [[1]]}}
              outputs: {power: 3*action}
              safe_action: rest
      objective: {type: limit, output: power, total: true, max: 1900}
      """;

  @Test
  void anAgentTakesItsClassAndTheBroadcasterAnswersTheMetersTotal(@TempDir Path folder)
      throws Exception {
    Path scenario = Files.writeString(folder.resolve("fleet.yaml"), FLEET);
    Path law = folder.resolve("fleet.fpc");
    Run.formiga("synthesize", scenario, "-o", law).succeeded();
    try (TestBroker broker = BrokerKind.MOSQUITTO.start(folder);
        Child pumps =
            Child.formiga(
                folder,
                broker.reach(
                    "mixed",
                    "agent",
                    "--controller",
                    law,
                    "--class",
                    "pumps",
                    "--count",
                    3,
                    "--timeout",
                    600));
        Child broadcaster =
            Child.formiga(folder, broker.reach("mixed", "broadcast", "--controller", law))) {
      pumps.type("{\"state\": \"one\"}");
      Link link = broker.link("mixed");
      AtomicBoolean isMetered = new AtomicBoolean();
      AtomicBoolean isHeldDown = new AtomicBoolean();
      AtomicInteger total = new AtomicInteger(2100);
      link.subscribe(
          Topics.FRAME,
          (topic, message, retained) -> {
            Frame frame = new Frame();
            if (frame.decode(message) && frame.kind() == Frame.Kind.TILT && frame.value(0) < 0)
              isHeldDown.set(true);
            if (isMetered.get())
              link.send(
                  Topics.SENSOR, ("{\"power\": " + total.addAndGet(10) + "}").getBytes(UTF_8));
          });
      Await.until(
          "it misses its meter", () -> broadcaster.err().contains("there is no fresh reading"));
      Await.until("a pump runs", () -> pumps.actions().toString().contains("run"));
      assertFalse(isHeldDown.get());
      isMetered.set(true);
      Await.until("the tilt is against the excess", isHeldDown::get);
      String status = Run.formiga(broker.reach("mixed", "status")).succeeded().out();
      assertTrue(status.contains("3 are of the class pumps"), status);
    }
  }
}
