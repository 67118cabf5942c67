package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Topics;
import dev.formiga.cli.simulate.SimulateCommandTest;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real time on a busy machine may miss steps, so these ask only that the loop is closed. */
class LiveTrialTest {
  /** With no control the level falls to 0.1; the law holds it near 5. */
  private static final String TANK =
      SimulateCommandTest.TANK.replace("level < 2", "level < -9") + "period: 0.1\n";

  private static final double CONTROLLED = 2;

  @TempDir private Path folder;

  private Path write(String yaml) throws IOException {
    return Files.writeString(folder.resolve("tank.yaml"), yaml);
  }

  @Test
  void theDemoClosesTheLoopAndWritesItsReport() throws IOException {
    Path report = folder.resolve("demo.html");
    Run run = Run.formiga("demo", "--json", "--report", report);
    assertEquals(200, run.number("agents"), run.err());
    assertTrue(run.number("actions") > 0.5 * 200 * run.number("steps"), run.out());
    assertTrue(run.number("level_rms") < CONTROLLED, run.out());
    assertTrue(Files.readString(report).contains("overdose"));
  }

  @Test
  void independentAgentsReadTheirOwnPlants() throws IOException {
    Run run =
        Run.formiga("simulate", write(TANK.replace(", coupling: shared", "")), "--live", "--json")
            .succeeded();
    assertEquals("live", run.json().get("engine"));
    assertTrue(run.number("level_rms") < CONTROLLED, run.out());
  }

  @Test
  void faultsApplyLiveAndTheRealFleetOfThatNameIsLeftAlone() throws Exception {
    Path file = write(TANK.replace("period", "  faults: {dead: 0.2}\n  steps: 6\nperiod"));
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder)) {
      Link real = broker.link("mine");
      real.retain(Topics.ORDER, "stop 1".getBytes(StandardCharsets.UTF_8))
          .get(40, TimeUnit.SECONDS);
      List<String> heard = listen(real);
      Await.until("the real fleet's order is heard", () -> heard.remove(Topics.ORDER));
      for (int i = 0; i < 2; i++) {
        double idle =
            Run.formiga(
                    "simulate",
                    file,
                    "--live",
                    "--broker",
                    broker.url(),
                    "--fleet",
                    "mine",
                    "--json")
                .succeeded()
                .number("idle_share");
        assertTrue(idle > 0.199 && idle < 1, "idle share " + idle);
      }
      assertHeardNothing(real, heard);
    }
  }

  /** The first plan ends at step 8 and never lights a lamp, so any light comes from a later one. */
  @ParameterizedTest
  @ValueSource(strings = {"", "faults: {repeat: 0.1},"})
  void aLiveFleetFeelsEventsAndTakesNewPlans(String faults) throws IOException {
    String lamps =
        """
        plant:
          type: equations
          constants: {price: 50}
          state: {lit: {values: [0, 1]}, kind: {values: [0, 1]}}
          action: {light: {values: [0, 1]}}
          next: {lit: light, kind: kind}
        swarm: {agents: 40}
        cost: price*light
        initial: {forbid: lit > 0}
        outputs: {shining: lit, second: kind}
        horizon: 8
        period: 0.1
        safe_action: {light: 0}
        replan: {every: 2}
        simulation: {%s steps: 14, events: [
          {at: 0, remove: {where: kind == 1}}, {at: 3, set: {plant.constants.price: -50}}]}
        """;
    Run run =
        Run.formiga("simulate", write(lamps.formatted(faults)), "--live", "--json").succeeded();
    assertEquals(0, run.number("second_peak"), run.out());
    assertTrue(run.number("shining_peak") > 0 && run.number("shining_peak") < 40, run.out());
  }

  @Test
  void itsBroadcasterAnswersTheRollCall() throws Exception {
    Path endless = write(TANK.replaceFirst("horizon: \\w+", "horizon: infinite"));
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder);
        Child trial = Child.formiga(folder, broker.reach("seen", "simulate", endless, "--live"))) {
      Await.until(
          "status lists one broadcaster",
          () ->
              Run.formiga(broker.reach("seen", "status", "--simulated", "--json"))
                          .json()
                          .get("broadcasters")
                      instanceof List<?> listed
                  && listed.size() == 1);
      assertEquals("", trial.err());
    }
  }

  @Test
  void aSimulatedFleetThatIsInUseIsNotDriven() throws Exception {
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder);
        Link link = Link.open(LinkOptions.of("busy", broker.url()).asSimulated())) {
      link.await(Await.PATIENCE)
          .retain(Topics.ORDER, "start 1".getBytes(StandardCharsets.UTF_8))
          .get(40, TimeUnit.SECONDS);
      Run.formiga("simulate", write(TANK), "--live", "--broker", broker.url(), "--fleet", "busy")
          .refused("in use");
    }
  }

  @Test
  void thePlantAloneServesABroadcasterAndAgentsElsewhere() throws Exception {
    Path file = write(TANK);
    Path law = folder.resolve("tank.fpc");
    Run.formiga("synthesize", file, "-o", law).succeeded();
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder);
        Child agents =
            Child.formiga(
                folder,
                broker.reach(
                    "f", "agent", "--controller", law, "--count", 50, "--simulated", "--publish"));
        Child unused =
            Child.formiga(
                folder, broker.reach("f", "broadcast", file, "--controller", law, "--simulated"))) {
      Link real = broker.link("f");
      List<String> heard = listen(real);
      Await.until("the agents have started", () -> !agents.lines().isEmpty());
      Run run =
          CompletableFuture.supplyAsync(
                  () ->
                      Run.formiga(
                          broker.reach(
                              "f",
                              "simulate",
                              file,
                              "--controller",
                              law,
                              "--plant-only",
                              "--json")))
              .get(60, TimeUnit.SECONDS)
              .succeeded();
      assertTrue(run.number("level_rms") < CONTROLLED, run.out());
      assertHeardNothing(real, heard);
    }
  }

  /** Collects the topic of every message that a fleet's members could hear from now on. */
  private static List<String> listen(Link link) throws Exception {
    List<String> topics = new CopyOnWriteArrayList<>();
    link.subscribe("#", (topic, message, retained) -> topics.add(topic))
        .ready()
        .get(40, TimeUnit.SECONDS);
    return topics;
  }

  /** A last message of our own shows that the listener works, and that nothing is still to come. */
  private static void assertHeardNothing(Link link, List<String> heard) {
    link.send("last", new byte[1]);
    Await.until("the last message is back", () -> heard.contains("last"));
    assertEquals(List.of("last"), heard);
  }
}
