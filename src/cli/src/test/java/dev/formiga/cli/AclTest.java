package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.link.Tls;
import dev.formiga.agent.transport.Transport;
import dev.formiga.testing.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every user publishes on every topic, through the broker configurations that deploy/ ships. */
class AclTest {
  /** Each topic, and the users who may publish there. */
  private static final Map<String, String> WRITERS =
      Map.ofEntries(
          Map.entry("frame", "broadcaster standby"),
          Map.entry("outline", "broadcaster standby"),
          Map.entry("checkpoint", "broadcaster standby"),
          Map.entry("bulletin", "broadcaster standby"),
          Map.entry("sensor", "sensor gateway"),
          Map.entry("status/gateway", "gateway"),
          Map.entry("reference", "operator"),
          Map.entry("order", "operator"),
          Map.entry("release/0a/current", "operator planner"),
          Map.entry("release/0a/file/0b/0", "operator planner"),
          Map.entry("planner", "planner"),
          Map.entry("rollcall", "broadcaster standby operator viewer planner"),
          Map.entry("bulletin/ask", "operator viewer"),
          Map.entry("status/a1", "a1"),
          Map.entry("status/a2", "a2"),
          Map.entry("status/broadcaster", "broadcaster"),
          Map.entry("status/a1/more", ""),
          Map.entry("action", ""));

  @TempDir Path folder;

  @Test
  void mosquittoLetsEachUserWriteOnlyItsOwnTopicsAndAgentsReadOnlyTheirs() throws Exception {
    try (Site site = new Site(folder)) {
      String url = site.mosquitto();
      Set<String> heard = ConcurrentHashMap.newKeySet();
      Link agent = site.link(url, "a1");
      agent.subscribe("#", (topic, message, retained) -> heard.add(topic)).ready().get();
      assertWriters(site, url);

      site.link(url, "operator").send("release/last", new byte[1]);
      Await.until("the agent has heard all", () -> heard.remove("release/last"));
      assertEquals(
          "[frame, order, outline, release/0a/current, release/0a/file/0b/0, rollcall, status/a1]",
          new TreeSet<>(heard).toString());
    }
  }

  @Test
  void soDoesNats() throws Exception {
    try (Site site = new Site(folder)) {
      assertWriters(site, site.natsCluster().get(0));
    }
  }

  @Test
  void mosquittoLetsNobodyInWithoutACertificate() throws Exception {
    try (Site site = new Site(folder)) {
      String url = site.mosquitto();
      assertTrue(site.link(url, "viewer").isConnected());
      LinkOptions named =
          LinkOptions.of(Site.FLEET, url)
              .withTls(Tls.context(site.file("ca.crt"), null, null))
              .withLogin("broadcaster", "");
      try (Link link = Link.open(named)) {
        Await.until("it has been turned away", () -> refusal(link).contains("cannot connect"));
        assertFalse(link.isConnected());
      }
    }
  }

  private static String refusal(Link link) {
    return assertThrows(IOException.class, () -> link.await(Duration.ofMillis(50))).getMessage();
  }

  private static void assertWriters(Site site, String url) throws Exception {
    Set<String> passed = ConcurrentHashMap.newKeySet();
    Transport.Handler note =
        (topic, message, old) -> passed.add(topic + " " + new String(message, UTF_8));
    site.link(url, "viewer").subscribe("#", note).ready().get(40, TimeUnit.SECONDS);

    Set<String> allowed = new TreeSet<>();
    Map<String, String> ownTopic = new HashMap<>();
    WRITERS.forEach(
        (topic, users) -> {
          for (String user : users.isEmpty() ? List.<String>of() : List.of(users.split(" ", -1))) {
            allowed.add(topic + " " + user);
            ownTopic.put(user, topic);
          }
        });
    for (String user : Site.USERS) {
      if (user.equals("simulator")) continue;
      Link link = site.link(url, user);
      for (String topic : WRITERS.keySet()) assertTrue(link.send(topic, user.getBytes(UTF_8)));
      link.send(ownTopic.get(user), "done".getBytes(UTF_8)); // a connection's messages keep order
      Await.until(user + " is done", () -> passed.remove(ownTopic.get(user) + " done"));
    }
    tryAsSimulator(site, url);
    site.link(url, "sensor").send("sensor", "last".getBytes(UTF_8));
    Await.until("the viewer has heard all", () -> passed.remove("sensor last"));
    assertEquals(allowed, new TreeSet<>(passed));
  }

  /** Publishes on every real topic, and checks that the simulated fleet is open to this user. */
  private static void tryAsSimulator(Site site, String url) throws Exception {
    try (Link real = Link.open(site.options(url, "simulator")).await(Await.PATIENCE);
        Link simulated = Link.open(real.options().asSimulated()).await(Await.PATIENCE)) {
      for (String topic : WRITERS.keySet())
        assertTrue(real.send(topic, "simulator".getBytes(UTF_8)));
      Set<String> heard = ConcurrentHashMap.newKeySet();
      simulated.subscribe("#", (topic, message, old) -> heard.add(topic)).ready().get();
      for (String topic : WRITERS.keySet()) assertTrue(simulated.send(topic, new byte[1]));
      Await.until("it hears itself", () -> heard.equals(WRITERS.keySet()));
    }
  }
}
