package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Address;
import dev.formiga.cli.TestFleet.Robot;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.node.BroadcasterNode;
import dev.formiga.fleet.node.OrderPublisher;
import dev.formiga.fleet.node.RunStore;
import dev.formiga.runtime.wire.Order.Verb;
import dev.formiga.testing.Await;
import dev.formiga.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A fleet on several brokers, as deploy/ configures them. */
@Timeout(240)
class ClusterTest {
  @TempDir Path folder;

  private static LinkOptions options(Site site, List<String> urls, String user) throws IOException {
    return LinkOptions.of(Site.FLEET, urls.toArray(String[]::new))
        .withTls(site.options(urls.get(0), user).tls());
  }

  /** The broker that this JVM started for a URL. */
  private ProcessHandle broker(String url) {
    String settings = folder.resolve(Address.parse(url).port() + ".conf").toString();
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").endsWith(settings))
        .findFirst()
        .orElseThrow();
  }

  private void kill(String url) {
    ProcessHandle broker = broker(url);
    broker.destroyForcibly();
    broker.onExit().join();
  }

  @Test
  void twoSitesThatJoinLateKeepAWholeReleaseForAgentsThatJoinLater() throws Exception {
    try (Site site = new Site(folder)) {
      String hub = site.mosquitto();
      Link operator = site.link(hub, "operator");
      int chunks = 1500; // Mosquitto's own queue holds 1,000.
      for (int i = 0; i < chunks; i++) operator.retain("release/k/" + i, new byte[1]).get();
      for (String edge : List.of(site.bridgedTo(hub), site.bridgedTo(hub))) {
        for (String agent : List.of("a1", "a2")) {
          Set<String> heard = ConcurrentHashMap.newKeySet();
          site.link(edge, agent).subscribe("release/#", (topic, m, old) -> heard.add(topic));
          Await.until(agent + " has every chunk", () -> heard.size() == chunks);
        }
      }
    }
  }

  @Test
  void theHubSavesAnOrderAsSoonAsItIsGiven() throws Exception {
    Tools.require("mosquitto_sub");
    try (Site site = new Site(folder)) {
      String hub = site.mosquitto();
      int port = Address.parse(hub).port();
      List<String> command = new ArrayList<>(List.of("sh", Run.ROOT + "/deploy/mosquitto/save.sh"));
      String options = "%d -h localhost -p %d --cafile ca.crt --cert broker.crt --key broker.key";
      command.addAll(List.of(options.formatted(broker(hub).pid(), port).split(" ", -1)));
      Process saver = new ProcessBuilder(command).directory(folder.toFile()).start();
      try {
        site.link(hub, "operator").retain("order", "stand still".getBytes(ISO_8859_1)).get();
        Path store = site.file(port + ".db");
        Await.until("it is saved", () -> Files.exists(store));
        assertTrue(Files.readString(store, ISO_8859_1).contains("stand still"));
      } finally {
        saver.descendants().forEach(ProcessHandle::destroy);
        saver.destroy();
      }
    }
  }

  @Test
  void aFleetMovesOnWhenItsNatsNodeIsKilled() throws Exception {
    try (Site site = new Site(folder);
        TestFleet trial = new TestFleet(folder, 0.1)) {
      List<String> nodes = site.natsCluster();
      for (String node : nodes) site.link(node, "viewer"); // until the cluster has formed
      trial.sensor(options(site, nodes, "sensor"));
      Robot robot = trial.robot(options(site, nodes, "a1"), "a1");
      BroadcasterNode broadcaster = trial.broadcaster(options(site, nodes, "broadcaster"));
      robot.awaitActions(3);
      kill(nodes.get(0));
      robot.awaitActions(10);
      robot.assertEachStepOnceInOrder();
      OrderPublisher.give(
          trial.link(options(site, nodes, "operator")), Verb.STOP, new RunStore(folder, "ward"));
      robot.awaitSafe();
      Await.until("it is stopped", () -> broadcaster.broadcaster().phase() == RunPhase.STOPPED);
    }
  }

  @Test
  void framesReadingsAndOrdersCrossABridge() throws Exception {
    try (Site site = new Site(folder);
        TestFleet trial = new TestFleet(folder, 0.1)) {
      String hub = site.mosquitto();
      String edge = site.bridgedTo(hub);
      trial.sensor(site.options(edge, "sensor"));
      Robot near = trial.robot(options(site, List.of(edge, hub), "a1"), "a1");
      Robot stranded = trial.robot(site.options(edge, "a2"), "a2");
      trial.broadcaster(site.options(hub, "broadcaster"));
      near.awaitActions(3);
      OrderPublisher.give(site.link(hub, "operator"), Verb.PAUSE, new RunStore(folder, "ward"));
      near.awaitSafe();
      OrderPublisher.give(site.link(hub, "operator"), Verb.START, new RunStore(folder, "ward"));
      stranded.awaitActions(2);

      trial.sensor(site.options(hub, "sensor"));
      kill(edge);
      stranded.awaitSafe();
      near.awaitActions(5);
      near.assertEachStepOnceInOrder();
      assertEquals(1, stranded.agents().safe());
    }
  }
}
