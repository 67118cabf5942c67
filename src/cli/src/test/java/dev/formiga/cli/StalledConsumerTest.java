package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

/** The agent command prints into a real pipe, which the test stops reading. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StalledConsumerTest {
  @TempDir private Path folder;

  private final int metrics = TestBroker.freePort();
  private TestFleet fleet;
  private TestBroker broker;
  private Child agent;
  private BufferedReader lines;

  @BeforeEach
  void broadcast() throws IOException {
    fleet = new TestFleet(folder, 0.1);
    broker = fleet.keep(BrokerKind.EMBEDDED.start(folder));
    fleet.sensor(LinkOptions.of("f", broker.url()));
    fleet.broadcaster(LinkOptions.of("f", broker.url()));
  }

  @AfterEach
  void end() throws Exception {
    fleet.close();
  }

  private void startAgents(int count) throws IOException {
    Object[] command =
        broker.reach(
            "f", "agent", "--controller", fleet.file, "--count", count, "--metrics", metrics);
    Path err = Files.createFile(folder.resolve("err"));
    Process process = Run.process(List.of(), command).redirectError(err.toFile()).start();
    agent = fleet.keep(new Child(List.of(process), err, err));
    lines = process.inputReader(UTF_8);
    readUntilAnAction();
  }

  private Map<String, Object> readUntilAnAction() throws IOException {
    while (true) {
      Map<String, Object> line = JSON.std.mapFrom(lines.readLine());
      if (line.get("safe").equals(false)) return line;
    }
  }

  private void awaitStall() {
    Await.until("the stall is noticed", () -> agent.err().contains("not being read"));
  }

  private String health() throws IOException {
    URI page = URI.create("http://127.0.0.1:" + metrics + "/health");
    HttpURLConnection call = (HttpURLConnection) page.toURL().openConnection();
    try (var body = call.getResponseCode() == 200 ? call.getInputStream() : call.getErrorStream()) {
      return new String(body.readAllBytes(), UTF_8).strip();
    }
  }

  @Test
  void aConsumerThatWakesReadsTheSafeActionAndThenFreshOnes() throws Exception {
    startAgents(1);
    while (lines.ready()) lines.readLine();
    awaitStall();
    assertEquals("the actions are not being read", health());
    Thread.sleep(600); // The agents' thread looks at the suspension within 250 ms.

    double woke = System.currentTimeMillis() / 1000.0;
    int old = 0;
    Map<String, Object> line = JSON.std.mapFrom(lines.readLine());
    for (;
        !"consumer stalled".equals(line.get("reason"));
        line = JSON.std.mapFrom(lines.readLine())) {
      if (line.get("safe").equals(false)) old++;
    }
    // One step was left unread, and the next may have joined it if its own frame came late.
    assertTrue(old <= 2, old + " old actions");
    assertTrue(((Number) readUntilAnAction().get("time")).doubleValue() >= woke);

    int said = agent.err().length();
    Await.until("it stalls again", () -> agent.err().indexOf("not being read", said) >= 0);
    lines.close();
    assertEquals(1, agent.process().waitFor());
    assertTrue(agent.err().contains("nothing reads the actions any more"), agent.err());
  }

  @Test
  void safeLinesThatDoNotFitInThePipeAreAFailure() throws Exception {
    startAgents(2000);
    awaitStall();
    assertEquals(1, agent.terminate());
    assertTrue(agent.err().contains("the safe action could not be written"), agent.err());
  }
}
