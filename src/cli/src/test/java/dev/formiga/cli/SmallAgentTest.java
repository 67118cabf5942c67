package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import dev.formiga.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent in Python that shares nothing with Formiga but docs/wire.md. */
class SmallAgentTest {
  private static final Path SCRIPT = Run.ROOT.resolve("docs/small_agent.py");
  private static final String DIGEST = "0123456789abcdef";
  private static final long MINUTE = 60_000_000_000L; // a period that no busy machine makes late

  @TempDir Path folder;
  private Link link;
  private int probes;

  @Test
  void itFollowsTheFramesThatItShouldAndNoOthers() throws Exception {
    assertTrue(Files.readAllLines(SCRIPT).size() <= 30);
    try (TestBroker broker = BrokerKind.MOSQUITTO.start(folder)) {
      link = broker.link("ward");
      link.retain(Topics.FRAME, frame(1, 999_999).putLaw(0, 1).encode()).get();
      try (Child agent = start(broker)) {
        Await.until("it listens", () -> probe(agent));
        send(frame(2, 0).putLaw(0, 1));
        send(frame(2, 0).putLaw(1, 0)); // repeated
        send(frame(2, 2).putLaw(1, 0));
        send(frame(2, 1).putLaw(0, 1)); // out of order
        send(frame(2, 3).meantFor(5).putLaw(0, 1));
        send(frame(9, 3).from(9, 0, 1).putLaw(0, 1)); // a rival
        byte[] damaged = frame(2, 3).putLaw(0, 1).encode();
        damaged[41] ^= 1;
        link.deliver(Topics.FRAME, damaged).join();
        send(frame(2, 2).putNothing(Frame.Kind.STOPPED));
        Await.until("it has stopped", () -> last(agent).equals("safe"));
        List<String> lines =
            agent.lines().stream().filter(line -> !line.matches("\\d{4} off")).toList();
        assertEquals(List.of("safe", "0 on", "2 off", "safe"), lines);

        drawsAtTheLawsRate(agent);
        send(frame(4, 0).at(0, 7, 10_000_000).putLaw(0, 1));
        Await.until(
            "its watchdog fires",
            () -> agent.lines().contains("7 on") && last(agent).equals("safe"));
        send(
            frame(4, 0)
                .at(1, 8, 10_000_000)
                .putLaw(0, 1)); // due 10 ms after, but over 100 ms have passed
        send(frame(5, 9).putLaw(0, 1));
        Await.until("it resumes", () -> last(agent).equals("9 on"));
        assertTrue(agent.lines().stream().noneMatch("8 on"::equals));
      }
    }
  }

  private void drawsAtTheLawsRate(Child agent) {
    int before = agent.lines().size();
    int n = 400;
    for (int i = 0; i < n; i++) send(frame(3, 100 + i).putLaw(0.7, 0.3));
    Await.until("it has drawn", () -> agent.lines().size() == before + n);
    long on = agent.lines().stream().skip(before).filter(line -> line.endsWith("on")).count();
    // on ~ Binomial(n, 0.3), which misses 5σ for under 1 run in 10⁶.
    assertEquals(0.3 * n, (double) on, 5 * Math.sqrt(n * 0.3 * 0.7));
  }

  private Child start(TestBroker broker) throws Exception {
    String options = " -h 127.0.0.1 -p " + broker.port() + " -t formiga/ward/frame -R -F %x";
    return Child.start(
        folder,
        new ProcessBuilder((Tools.require("mosquitto_sub") + options).split(" ", -1)),
        new ProcessBuilder(Tools.require("python3").toString(), SCRIPT.toString(), DIGEST));
  }

  private boolean probe(Child agent) {
    send(frame(1, 1000 + probes++).putLaw(1, 0));
    return agent.lines().size() > 1;
  }

  private static String last(Child agent) {
    List<String> lines = agent.lines();
    return lines.get(lines.size() - 1);
  }

  private static Frame frame(int run, int step) {
    return new Frame().from(run, 1, 7).at(step, step, MINUTE).meantFor(Frame.prefix(DIGEST));
  }

  private void send(Frame frame) {
    // Of a burst of frames, send() would keep only the newest.
    link.deliver(Topics.FRAME, frame.encode()).join();
  }
}
