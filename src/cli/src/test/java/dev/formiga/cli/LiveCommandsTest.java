package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Topics;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.node.BroadcasterNode;
import dev.formiga.fleet.node.OrderPublisher;
import dev.formiga.fleet.node.RunStore;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Order.Verb;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import dev.formiga.testing.Workbench;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

@Timeout(120)
class LiveCommandsTest {
  @TempDir Path folder;
  private TestFleet trial;
  private TestBroker broker;

  @BeforeEach
  void begin() throws IOException {
    trial = new TestFleet(folder, 0.1);
    broker = trial.keep(BrokerKind.EMBEDDED.start(folder));
  }

  @AfterEach
  void end() throws Exception {
    trial.close();
  }

  private Object[] onFleet(Object... arguments) {
    return broker.reach("f", arguments);
  }

  private Path synthesize(String name, String yaml) throws IOException {
    Path file = folder.resolve(name + ".fpc");
    Run.formiga("synthesize", Files.writeString(folder.resolve(name + ".yaml"), yaml), "-o", file)
        .succeeded();
    return file;
  }

  @Test
  void agentsWithNoControllerFollowTheLawAndGoSafeOnSigterm() throws Exception {
    Link link = broker.link("f");
    List<String> published = new CopyOnWriteArrayList<>();
    link.subscribe(
        Topics.ACTION,
        (topic, message, retained) ->
            published.addAll(new String(message, StandardCharsets.UTF_8).lines().toList()));
    trial.sensor(link.options());
    Child agent =
        trial.keep(
            Child.formiga(
                folder, onFleet("agent", "--id", "p", "--count", 2, "--timeout", 60, "--publish")));
    Child broadcaster =
        trial.keep(
            Child.formiga(
                folder,
                onFleet(
                    "broadcast",
                    trial.scenario,
                    "--controller",
                    trial.file,
                    "--send",
                    "law",
                    "--stale",
                    60,
                    "--json")));
    Await.until("they act", () -> agent.actions().size() >= 6);
    link.deliver(Topics.SENSOR, new byte[] {'?'}).get();
    Await.until(
        "it is counted", () -> broadcaster.err().contains("Malformed readings skipped: 1."));
    assertEquals(0, broadcaster.terminate());
    assertEquals(1, JSON.std.mapFrom(broadcaster.lines().get(0)).get("malformed"));
    assertEquals(0, agent.terminate());

    for (Map<String, Object> line : agent.actions())
      assertEquals(Map.of("pump", (Integer) line.get("t") % 2), line.get("action"));
    List<String> lines = agent.lines();
    assertTrue(lines.get(lines.size() - 3).contains("\"safe\": false, \"time\": "));
    for (int i = 0; i < 2; i++) {
      String last =
          lines
              .get(lines.size() - 2 + i)
              .replaceAll("\"t\": \\d+", "\"t\": T")
              .replaceAll("\\d{10}\\.\\d{3}", "NOW");
      assertEquals(
          "{\"agent\": \"p-"
              + i
              + "\", \"t\": T, \"action\": {\"pump\": 0}, \"safe\": true, \"time\": NOW, \"reason\": \"shutting down\"}",
          last);
    }
    Await.until(
        "the last line is published", () -> published.contains(lines.get(lines.size() - 1)));
  }

  @Test
  void eachAgentReadsItsOwnStateFromStandardInput() throws Exception {
    Path file =
        synthesize(
            "doors",
            """
        plant:
          type: markov
          states: [shut, open]
          actions: ['pu"sh', wait]
          transitions: {'pu"sh': [[0, 1], [1, 0]], wait: [[1, 0], [0, 1]]}
        ideal: {state: [0, 1]}
        horizon: 1
        then: repeat
        period: 60
        safe_action: none
        """);
    Controller controller = Controller.load(file);
    Child agent =
        trial.keep(
            Child.formiga(
                folder, onFleet("agent", "--controller", file, "--id", "d", "--count", 3)));
    List.of(
            "{\"state\": \"open\"}",
            "{\"agent\": \"d-1\", \"state\": \"shut\"}\r",
            "{\"agent\": \"d-2\", \"state\": \"ajar\"}")
        .forEach(agent::type);
    Await.until("the bad line is named", () -> agent.err().contains("standard input:3"));
    Link link = broker.link("f");
    AtomicInteger step = new AtomicInteger();
    Await.until(
        "they act",
        () ->
            link.send(
                    Topics.FRAME,
                    TestFleet.frame(controller, step.getAndIncrement())
                        .putNothing(Frame.Kind.CLOCK)
                        .encode())
                && agent.actions().size() >= 4);
    for (Map<String, Object> line : agent.actions()) {
      assertEquals(
          Map.of("d-0", "wait", "d-1", "pu\"sh").get(line.get("agent")), line.get("action"));
    }
    assertTrue(
        agent.lines().stream()
            .anyMatch(
                line ->
                    line.startsWith(
                        "{\"agent\": \"d-2\", \"t\": 0, \"action\": null, \"safe\": true")));
  }

  @Test
  void aSavedStopOutlastsBothBrokerAndBroadcaster() throws Exception {
    RunStore kept = new RunStore(folder.resolve("broadcaster"), "f");
    RunStore operators = new RunStore(folder.resolve("operator"), "f");
    for (int life = 0; life < 2; life++) {
      broker.stop();
      Link link = broker.start().link("f");
      try (BroadcasterNode broadcaster =
          new BroadcasterNode(
              link, trial.controller, PayloadSourceFactory::withoutModel, BroadcastTiming.of(0))) {
        broadcaster.keepStateIn(kept);
        broadcaster.start();
        Await.until("it leads", broadcaster.broadcaster()::isLeading);
        if (life == 0) assertNull(OrderPublisher.give(link, Verb.STOP, operators).problem());
        assertEquals(RunPhase.STOPPED, broadcaster.broadcaster().phase());
        if (life == 0) continue;
        assertEquals(
            RunPhase.WAITING, OrderPublisher.give(link, Verb.START, operators).run().phase());
      }
    }
  }

  @Test
  void aStopIsNumberedAboveAStartFromAClockThatWasAhead() throws Exception {
    Link link = broker.link("f");
    link.retain(Topics.ORDER, new Order(Verb.RESTART, 99_000_000_000_000L).encode()).get();
    try (BroadcasterNode broadcaster =
        BroadcasterNode.start(
            link, trial.controller, PayloadSourceFactory::withoutModel, BroadcastTiming.of(0))) {
      Await.until("it leads", broadcaster.broadcaster()::isLeading);
      assertNull(OrderPublisher.give(link, Verb.STOP, new RunStore(folder, "f")).problem());
      assertEquals(RunPhase.STOPPED, broadcaster.broadcaster().phase());
    }
  }

  @Test
  void aStopThatNobodyHearsOrSavesFailsAndStillStands() throws Exception {
    for (String command : List.of("stop", "status")) {
      Run unheard = Run.formiga(command, "--broker", broker.url(), "--fleet", "f");
      assertEquals(1, unheard.status());
      assertTrue(unheard.err().contains("no agent"), unheard.err());
    }
    Link link = broker.link("f");
    try (BroadcasterNode broadcaster =
        new BroadcasterNode(
            link, trial.controller, PayloadSourceFactory::withoutModel, BroadcastTiming.of(0))) {
      broadcaster.keepStateIn(new RunStore(Files.createFile(folder.resolve("file")), "f"));
      broadcaster.start();
      Await.until("it is stopped", () -> broadcaster.broadcaster().phase() == RunPhase.STOPPED);
      Run unsaved = Run.formiga("stop", "--broker", broker.url(), "--fleet", "f");
      assertEquals(1, unsaved.status());
      assertTrue(unsaved.err().contains("could not save"), unsaved.err());
    }
  }

  @Test
  void theBrokerCommandServesClientsWithNoId() throws Exception {
    Child own = trial.keep(Child.formiga(folder, "broker", "--port", 0, "--json"));
    Await.until("it listens", () -> !own.lines().isEmpty());
    Map<String, Object> said = JSON.std.mapFrom(own.lines().get(0));
    trial.link(LinkOptions.of("f", (String) said.get("url")));
    Run.formiga("broker", "--port", said.get("port")).refused("--port", "cannot listen");
    new Workbench(folder)
        .run("mosquitto_pub", "-h 127.0.0.1 -p " + said.get("port") + " -t a -m b -q 1");
    assertEquals(0, own.terminate());
  }

  @Test
  void refusesWhatMayNotRunLive() throws IOException {
    String yaml = Files.readString(trial.scenario);
    Path unsafe = synthesize("unsafe", yaml.replace("safe_action: {pump: 0}", ""));
    Run.formiga(onFleet("agent", "--controller", unsafe)).refused("unsafe.fpc", "safe_action");
    broadcast(unsafe).refused("unsafe.fpc", "safe_action");
    broadcast(synthesize("wide", yaml.replace("range: [0, 1]", "range: [0, 2]")))
        .refused("trial.yaml:", "other states");
    broadcast(synthesize("slow", yaml.replace("period: 0.1", "period: 1")))
        .refused("trial.yaml:", "period of 1 s");
    Path apart = synthesize("apart", yaml.replace("shared", "independent"));
    broadcast(apart).refused("independent agents");
    Run.formiga(
            onFleet(
                "broadcast", folder.resolve("apart.yaml"), "--controller", apart, "--send", "law"))
        .refused("--send law");
    for (String rate : List.of("20", "0", "NaN")) {
      Run.formiga(onFleet("broadcast", trial.scenario, "--controller", trial.file, "--rate", rate))
          .refused("--rate");
    }
    Run.formiga(onFleet("agent", "--controller", trial.file, "--timeout", 0.05))
        .refused("--timeout");
    Run.formiga(onFleet("agent", "--count", 0)).refused("--count");
  }

  private Run broadcast(Path controller) {
    return Run.formiga(onFleet("broadcast", trial.scenario, "--controller", controller));
  }

  @Test
  void namesCannotEscapeTheirTopics() {
    for (String name : List.of("a/b", "+", "#", "", "a.b", "a b", "$SYS", "x".repeat(65))) {
      Run.formiga("stop", "--broker", broker.url(), "--fleet=" + name).refused("--fleet");
      Run.formiga(onFleet("agent", "--id=" + name)).refused("--id");
    }
  }

  @Test
  void aPasswordInAUrlIsRefusedAndNotShown() {
    Run run =
        Run.formiga(
            "stop", "--fleet", "f", "--broker", broker.url().replace("//", "//me:hunter2@"));
    run.refused("--broker", "--username");
    assertFalse(run.err().contains("hunter2"));
  }
}
