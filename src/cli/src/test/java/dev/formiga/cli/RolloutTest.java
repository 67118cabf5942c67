package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.Controller;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

/** Real processes behind the shipped ACL. One controller never pumps, and the other always does. */
class RolloutTest {
  private static final String SCENARIO =
      """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 11}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.8*level + 2*pump, std: 1}}
      swarm: {agents: 2, coupling: shared}
      ideal: {state: uniform, action: %s}
      horizon: 5
      then: repeat
      period: 0.2
      safe_action: none
      """;

  @TempDir Path folder;
  private Site site;
  private String url;

  @Test
  @SuppressWarnings("try") // the broadcaster works by being there
  void theWholeFleetChangesOnOneStepAndAKilledAgentComesBackChanged() throws Exception {
    String never = synthesize("never", "[1, 0]");
    String always = synthesize("always", "[0, 1]");
    Run.formiga("keygen", "-o", file("ours")).succeeded();
    int agentPort = TestBroker.freePort();
    int broadcasterPort = TestBroker.freePort();
    try (Site opened = new Site(folder)) {
      site = opened;
      url = site.mosquitto();
      try (Child one = agent("a1", "--metrics=" + agentPort);
          Child other = agent("a2", "--count=3");
          Child broadcaster =
              start(
                  "broadcaster",
                  "broadcast",
                  file("never.yaml"),
                  "--stale=600",
                  "--metrics=" + broadcasterPort)) {
        Await.until(
            "it lacks readings",
            () -> get(broadcasterPort, "/health").equals("503 no fresh readings\n"));
        Link sensor = site.link(url, "sensor");
        sensor.send(Topics.SENSOR, "{\"level\": 3}".getBytes(UTF_8));
        Await.until("both act", () -> steps(0, one).getCount() * steps(0, other).getCount() > 0);

        Run deployed = operate("deploy", file("always.fpc"), "--key", file("ours.key"), "--wait");
        assertEquals(4, deployed.succeeded().number("agents"));
        Await.until("both pump", () -> steps(1, one).getCount() * steps(1, other).getCount() > 0);
        assertTrue(steps(0, one, other).getMax() < steps(1, one, other).getMin());
        assertEquals("200 ok\n", get(agentPort, "/health"));
        for (int port : List.of(agentPort, broadcasterPort)) {
          assertTrue(
              get(port, "/metrics").contains("formiga_controller{digest=\"" + always + "\"} 1"));
        }
        assertTrue(get(agentPort, "/metrics").contains("_total{verdict=\"foreign\"} 0"));
        assertTrue(get(agentPort, "/").startsWith("404"));
      }
      url = site.mosquitto(); // which has never heard of the release
      try (Child first = agent("a1");
          Child second = start("a1", "agent", "--id=a1", "--state", file("copy"))) {
        Await.until("it is safe", () -> !first.lines().isEmpty() && !second.lines().isEmpty());
        Map<String, Integer> both = Map.of(always, 1, never, 1);
        Await.until(
            "status shows both, and their clash",
            () -> {
              Map<String, Object> status = operate("status").json();
              return status.get("clashes").equals(List.of("a1"))
                  && status.get("controllers").equals(both);
            });
      }
    }
  }

  @Test
  void aBroadcasterNamesItsFlagWhenItRefusesARelease() throws Exception {
    synthesize("never", "[1, 0]");
    Files.writeString(
        file("slow.yaml"), SCENARIO.formatted("[0, 1]").replace("period: 0.2", "period: 0.5"));
    Run.formiga("synthesize", file("slow.yaml"), "-o", file("slow.fpc")).succeeded();
    Run.formiga("keygen", "-o", file("ours")).succeeded();
    try (TestBroker broker = BrokerKind.MOSQUITTO.start(folder);
        Child broadcaster =
            Child.formiga(
                folder,
                broker.reach(
                    "refusing",
                    "broadcast",
                    "--rate=5",
                    "--controller",
                    file("never.fpc"),
                    "--trust",
                    file("ours.pub")))) {
      Await.until("it leads", () -> broadcaster.err().contains("waiting for a first reading"));
      Run.formiga(broker.reach("refusing", "stop")).succeeded();
      Run deploy =
          Run.formiga(
              broker.reach("refusing", "deploy", file("slow.fpc"), "--key", file("ours.key")));
      assertEquals(1, deploy.status(), deploy.err());
      assertTrue(deploy.err().contains("cannot run here: --rate: "), deploy.err());
    }
  }

  @Test
  void optionsThatCannotWorkAreRefused() {
    Run.formiga("keygen", "-o", file("ours")).succeeded();
    String broker = "--broker=tcp://127.0.0.1:" + TestBroker.freePort();
    Run.formiga("agent", broker, "--fleet=x", "--trust", file("ours.pub")).refused("--state");
    Run.formiga("agent", broker, "--fleet=x", "--state", file("s")).refused("--trust");
    Run.formiga("agent", broker, "--fleet=x", "--trust", file("ours.key")).refused("private key");
    Run.formiga("agent", broker, "--fleet=x", "--metrics=70000").refused("--metrics");
  }

  /** The steps at which any of the agents gave its pump this setting. */
  private static IntSummaryStatistics steps(int pump, Child... agents) {
    return Stream.of(agents)
        .flatMap(agent -> agent.lines().stream())
        .map(JSON.std::mapFrom)
        .filter(line -> Map.of("pump", pump).equals(line.get("action")))
        .mapToInt(line -> (Integer) line.get("t"))
        .summaryStatistics();
  }

  private static String get(int port, String path) {
    try {
      var page =
          (HttpURLConnection)
              URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
      try (var body =
          page.getResponseCode() == 200 ? page.getInputStream() : page.getErrorStream()) {
        return page.getResponseCode() + " " + new String(body.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      return e.toString();
    }
  }

  private Child agent(String id, Object... more) throws IOException {
    List<Object> words =
        new ArrayList<>(List.of("agent", "--id", id, "--state", file(id), "--timeout=30"));
    words.addAll(List.of(more));
    return start(id, words.toArray());
  }

  private Child start(String user, Object... command) throws IOException {
    List<Object> words = new ArrayList<>(List.of(command));
    words.addAll(List.of("--controller", file("never.fpc"), "--trust", file("ours.pub")));
    words.addAll(site.arguments(url, user));
    return Child.formiga(folder, words.toArray());
  }

  private Run operate(Object... command) {
    List<Object> words = new ArrayList<>(List.of(command));
    words.addAll(site.arguments(url, "operator"));
    words.add("--json");
    return Run.formiga(words.toArray());
  }

  private String synthesize(String name, String ideal) throws IOException {
    Files.writeString(file(name + ".yaml"), SCENARIO.formatted(ideal));
    Run.formiga("synthesize", file(name + ".yaml"), "-o", file(name + ".fpc")).succeeded();
    return Controller.load(file(name + ".fpc")).digest();
  }

  private Path file(String name) {
    return folder.resolve(name);
  }
}
