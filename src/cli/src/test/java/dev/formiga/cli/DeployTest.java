package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.Updates;
import dev.formiga.agent.status.Reporting;
import dev.formiga.agent.status.Vitals;
import dev.formiga.fleet.release.BrokerRetainedStore;
import dev.formiga.fleet.release.ReleasePublisher;
import dev.formiga.fleet.release.Upload;
import dev.formiga.runtime.Receiver;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The operator's commands against an embedded agent, on each kind of broker. */
class DeployTest {
  private static final String SCENARIO =
      """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: %d}}
        action: {%s: {values: [0, 1]}}
        next: {level: {mean: 0.8*level + 2*%2$s, std: 0.1}}
      ideal: {state: {normal: {level: {mean: 5 + sin(t), std: 1}}}}
      horizon: 200
      period: 0.1
      %s
      """;

  @TempDir static Path shared;
  @TempDir Path folder;

  @BeforeAll
  static void makeKeysAndControllers() throws IOException {
    for (String key : List.of("ours", "other")) {
      Run.formiga("keygen", "-o", shared.resolve(key)).succeeded();
    }
    synthesize("large", 2000, "pump", "safe_action: {pump: 0}");
    synthesize("small", 11, "pump", "safe_action: {pump: 0}");
    synthesize("valve", 11, "valve", "safe_action: {valve: 0}");
    synthesize("unsafe", 11, "pump", "");
    assertTrue(Files.size(shared.resolve("large.fpc")) > 1 << 20, "it would fit one NATS message");
  }

  @ParameterizedTest
  @EnumSource
  void aLateJoinerCatchesUpAndFollowsARollback(BrokerKind kind) throws Exception {
    try (TestBroker broker = kind.start(folder)) {
      List<Object> reach = List.of("--broker", broker.url(), "--fleet", Site.FLEET);
      LinkOptions options = LinkOptions.of(Site.FLEET, broker.url());
      deployAndRollBack(reach, options, options);
    }
  }

  @Test
  void alsoBehindABridgeWithTheShippedAcl() throws Exception {
    try (Site site = new Site(folder)) {
      String hub = site.mosquitto();
      deployAndRollBack(
          site.arguments(hub, "operator"),
          site.options(hub, "operator"),
          site.options(site.bridgedTo(hub), "a1"));
    }
  }

  @Test
  void alsoAcrossTheShippedNatsCluster() throws Exception {
    try (Site site = new Site(folder)) {
      List<String> nodes = site.natsCluster();
      for (String node : nodes) site.link(node, "viewer"); // which waits for the election
      deployAndRollBack(
          site.arguments(nodes.get(0), "operator"),
          site.options(nodes.get(0), "operator"),
          site.options(nodes.get(1), "a1"));
    }
  }

  @Test
  void canariesStopAControllerThatTheDeviceCannotServe() throws Exception {
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder);
        Device device = new Device(LinkOptions.of(Site.FLEET, broker.url()))) {
      List<Object> reach = List.of("--broker", broker.url(), "--fleet", Site.FLEET);
      deploy(reach, "small", "ours").succeeded();
      device.awaitRunning("small");
      Run failed = deploy(reach, "valve", "ours", "--canary", 10);
      assertEquals(1, failed.status());
      assertTrue(failed.err().contains("its actions are not those in use"), failed.err());
      device.awaitRunning("small");
      assertEquals(5, deploy(reach, "large", "ours", "--canary", 10, "--wait").number("agents"));
    }
  }

  @Test
  void badInputIsRefusedBeforeAnyBrokerIsAsked() throws IOException {
    List<Object> reach = List.of("--broker=tcp://127.0.0.1:" + TestBroker.freePort(), "--fleet=x");
    deploy(reach, "unsafe", "ours").refused("unsafe.fpc", "safe_action");
    deploy(reach, "small", "missing").refused("missing.key", "no such file");
    deploy(reach, "small", "ours", "--canary", 0).refused("--canary");
    deploy(reach, "small", "ours", "--timeout", "NaN").refused("--timeout");
    formiga(reach, "rollback", "--key", shared.resolve("ours.pub")).refused("public key");
    Run.formiga("keygen", "-o", shared.resolve("ours")).refused("never overwritten");
  }

  private void deployAndRollBack(List<Object> reach, LinkOptions operator, LinkOptions agents)
      throws Exception {
    publish(operator, "large", "ours");
    publish(operator, "valve", "other");
    try (Device device = new Device(agents)) {
      device.awaitRunning("large");
      publish(operator, "small", "ours");
      device.awaitRunning("small");
      formiga(reach, "rollback", "--key", shared.resolve("ours.key")).succeeded();
      device.awaitRunning("large");
      Await.until(
          "status sees it",
          () ->
              Map.of(digest("large"), 5)
                  .equals(formiga(reach, "status").json().get("controllers")));
    }
  }

  /** Does what the command does, without the seconds that its roll call takes. */
  private static void publish(LinkOptions operator, String name, String keyName) throws Exception {
    SigningKey key = SigningKey.load(shared.resolve(keyName + ".key"));
    try (Link link = Link.open(operator).await(Duration.ofSeconds(30))) {
      BrokerRetainedStore shelf = new BrokerRetainedStore(link, key.trusted().id());
      new ReleasePublisher(shelf, Site.FLEET, key, System::currentTimeMillis)
          .deploy(new Upload(shared.resolve(name + ".fpc")));
    }
  }

  /** What a Java program needs in order to take deployments. */
  private final class Device implements AutoCloseable {
    private final Receiver receiver = new Receiver(null);
    private final Link link;
    private final Updates updates;
    private final Reporting reporting;

    Device(LinkOptions options) throws IOException {
      List<TrustedKey> keys = List.of(TrustedKey.load(shared.resolve("ours.pub")));
      link = Link.open(options);
      updates =
          new Updates(options, "a1", keys, folder.resolve("state"), new ReceiverHost(receiver));
      reporting = new Reporting(link, "a1", () -> Vitals.of(receiver, 5, 5), updates::standing);
    }

    void awaitRunning(String name) {
      String digest = digest(name);
      Await.until("it runs " + name, () -> Vitals.of(receiver, 5, 5).controller().equals(digest));
    }

    @Override
    public void close() throws IOException {
      reporting.close();
      updates.close();
      link.close();
    }
  }

  private static Run deploy(List<Object> reach, String name, String key, Object... more) {
    List<Object> arguments = new ArrayList<>(List.of(more));
    arguments.addAll(reach);
    return formiga(
        arguments, "deploy", shared.resolve(name + ".fpc"), "--key", shared.resolve(key + ".key"));
  }

  private static Run formiga(List<Object> options, Object... command) {
    List<Object> arguments = new ArrayList<>(List.of(command));
    arguments.addAll(options);
    arguments.add("--json");
    return Run.formiga(arguments.toArray());
  }

  private static String digest(String name) {
    return (String)
        Run.formiga("inspect", shared.resolve(name + ".fpc"), "--json").json().get("digest");
  }

  private static void synthesize(String name, int points, String action, String safe)
      throws IOException {
    Path file = shared.resolve(name + ".yaml");
    Files.writeString(file, SCENARIO.formatted(points, action, safe));
    Run.formiga("synthesize", file, "-o", shared.resolve(name + ".fpc")).succeeded();
  }
}
