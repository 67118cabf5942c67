package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Topics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void faultsApplyLiveAndTheFleetsNameIsLeftFree() throws Exception {
    Path file = write(TANK.replace("period", "  faults: {dead: 0.2}\n  steps: 6\nperiod"));
    try (TestBroker broker = TestBroker.start(TestBroker.Kind.EMBEDDED, folder)) {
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
    }
  }

  @Test
  void aFleetThatIsInUseIsNotDriven() throws Exception {
    try (TestBroker broker = TestBroker.start(TestBroker.Kind.EMBEDDED, folder);
        Link link = broker.link("real")) {
      link.await(Await.PATIENCE)
          .retain(Topics.ORDER, "start 1".getBytes(StandardCharsets.UTF_8))
          .get(40, TimeUnit.SECONDS);
      Run.formiga("simulate", write(TANK), "--live", "--broker", broker.url(), "--fleet", "real")
          .refused("in use");
    }
  }

  @Test
  void thePlantAloneServesABroadcasterAndAgentsElsewhere() throws Exception {
    Path file = write(TANK);
    Path law = folder.resolve("tank.fpc");
    Run.formiga("synthesize", file, "-o", law).succeeded();
    try (TestBroker broker = TestBroker.start(TestBroker.Kind.EMBEDDED, folder);
        Child agents =
            Child.formiga(
                folder,
                broker.reach("f", "agent", "--controller", law, "--count", 50, "--publish"));
        Child unused =
            Child.formiga(folder, broker.reach("f", "broadcast", file, "--controller", law))) {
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
    }
  }
}
