package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

/** The live page in a browser, on a fleet of real processes. */
class WatchTest {
  private static final String TANK =
      """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 41}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.7*level + 3*pump, std: 0.1}}
      swarm: {agents: 25, coupling: shared}
      ideal: {state: {normal: {level: {mean: 5, std: 0.5}}}}
      horizon: 1
      then: repeat
      period: 0.25
      safe_action: {pump: 0}
      """;

  private final List<AutoCloseable> opened = new ArrayList<>();

  @TempDir private Path folder;

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable part : opened) part.close();
  }

  @Test
  void followsAFleetFromItsFirstFrameToTheLossOfItsBroker() throws Exception {
    Path scenario = Files.writeString(folder.resolve("tank.yaml"), TANK);
    Path file = folder.resolve("tank.fpc");
    Run.formiga("synthesize", scenario, "-o", file).succeeded();
    Controller controller = Controller.load(file);
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder);
        Browser page = new Browser()) {
      Child watch = start(broker, "watch", "--json");
      Await.until("it serves", () -> !watch.lines().isEmpty());
      page.open(URI.create((String) JSON.std.mapFrom(watch.lines().get(0)).get("url")));
      awaitBanner(page, "Connecting…", "No broadcaster");

      start(broker, "agent", "--controller", file, "--count", 25);
      Child broadcaster = start(broker, "broadcast", scenario, "--controller", file);
      awaitBanner(page, "Waiting for a reading");

      Link link = broker.link("tank");
      // A reading that never changed would be taken for a frozen sensor.
      repeat(link, Topics.SENSOR, "{\"level\": 4.5}");
      repeat(link, Topics.SENSOR, "{\"level\": 4.500001}");
      awaitTile(page, "Agents alive", "=== 25");
      awaitTile(page, "Agents safe", "=== 0");
      awaitTile(page, "Overruns", ">= 0");
      double[] chances = new double[2];
      new Decider(controller).probabilities(0, new double[] {4.5}, 0, chances);
      awaitTile(page, "pump=1", "=== " + Math.round(1000 * chances[1]) / 10.0);
      page.await("document.body.innerText.includes('last reading was 4.5')");
      awaitBanner(page, "Running");
      assertTrue(page.text().contains(controller.digest() + " 25 in use"), page.text());
      page.evaluate("getSelection().selectAllChildren(document.querySelector('code'))");
      page.screen(360, true).assertDrawn();

      Run.formiga("stop", "--broker", broker.url(), "--fleet", "tank").succeeded();
      awaitBanner(page, "Stopped");
      assertEquals(controller.digest(), page.evaluate("getSelection().toString()"));

      broadcaster.close();
      awaitBanner(page, "No frames", "No broadcaster");

      broker.stop();
      awaitBanner(page, "No broker");
      awaitTile(page, "Agents alive", "+ '' === 'NaN'");
      page.open(URI.create("about:blank"));
      assertEquals(0, watch.terminate());
    }
  }

  @Test
  void refusesAPortThatIsNone() {
    Run.formiga("watch", "--fleet", "tank", "--port", 70000).refused("--port", "70000");
  }

  private Child start(TestBroker broker, Object... arguments) throws IOException {
    Child child = Child.formiga(folder, broker.reach("tank", arguments));
    opened.add(child);
    return child;
  }

  private void repeat(Link link, String topic, String message) {
    opened.add(new PeriodicTask(topic, 0, 100, () -> link.send(topic, message.getBytes(UTF_8))));
  }

  private static void awaitBanner(Browser page, String... titles) {
    page.await(
        "['%s'].includes(document.querySelector('h2').textContent)"
            .formatted(String.join("', '", titles)));
  }

  private static void awaitTile(Browser page, String label, String comparison) {
    page.await(
        "[...document.querySelectorAll('dt')].some(dt => dt.textContent === '%s' && parseFloat(dt.nextSibling.textContent) %s)"
            .formatted(label, comparison));
  }
}
