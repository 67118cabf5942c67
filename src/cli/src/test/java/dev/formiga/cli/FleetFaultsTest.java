package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.cli.TestFleet.Robot;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.node.BroadcasterNode;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What breaks fleets, on real brokers. How long a failover takes is tested in virtual time. */
@Timeout(180)
class FleetFaultsTest {
  @TempDir Path folder;
  private TestFleet trial;
  private TestBroker broker;
  private LinkOptions options;

  private void begin(BrokerKind kind, double period) throws Exception {
    trial = new TestFleet(folder, period);
    broker = trial.keep(kind.start(folder));
    options = LinkOptions.of("f", broker.url());
  }

  @AfterEach
  void end() throws Exception {
    if (trial != null) trial.close();
  }

  @ParameterizedTest
  @EnumSource
  void aFleetOutlivesItsBrokersRestart(BrokerKind kind) throws Exception {
    begin(kind, 0.1);
    trial.sensor(options);
    Robot robot = trial.robot(options, "a1");
    trial.broadcaster(options);
    robot.awaitActions(2);
    broker.stop();
    robot.awaitSafe();
    broker.start();
    robot.awaitActions(5); // more than an old reading could serve
    robot.assertEachStepOnceInOrder();
  }

  @ParameterizedTest
  @EnumSource
  void aStandbyAndThenARestartCarryOnTheCount(BrokerKind kind) throws Exception {
    begin(kind, 0.1);
    trial.sensor(options);
    Robot robot = trial.robot(options, "a1");
    BroadcasterNode first = trial.broadcaster(options);
    robot.awaitActions(2);
    BroadcasterNode second = trial.broadcaster(options);
    robot.awaitActions(3);
    first.close();
    robot.awaitActions(4);
    assertTrue(second.broadcaster().isLeading());
    second.close();
    robot.awaitSafe();
    trial.broadcaster(options);
    robot.awaitActions(2);
    robot.assertEachStepOnceInOrder();
  }

  @ParameterizedTest
  @EnumSource
  void theOperatorPausesStopsAndStarts(BrokerKind kind) throws Exception {
    begin(kind, 0.1);
    trial.sensor(options);
    Robot robot = trial.robot(options, "a1");
    BroadcasterNode first = trial.broadcaster(options);
    robot.awaitActions(2);
    order("pause");
    robot.awaitSafe();
    Await.until("it is paused", () -> first.broadcaster().phase() == RunPhase.PAUSED);
    order("start");
    robot.awaitActions(2);
    robot.assertEachStepOnceInOrder();

    first.close();
    // This robot sends no reports, so nobody answers. The order stands all the same.
    Run unanswered =
        Run.formiga("stop", "--broker", broker.url(), "--fleet", options.fleet(), "--json");
    assertEquals(1, unanswered.status());
    assertFalse((Boolean) unanswered.json().get("confirmed"));
    robot.acts().clear();
    BroadcasterNode next = trial.broadcaster(options);
    Await.until("it has sent frames", () -> next.broadcaster().status().frames() > 2);
    assertEquals(RunPhase.STOPPED, next.broadcaster().phase());
    assertEquals("stop", order("pause").json().get("order"));
    assertEquals(List.of(), robot.steps());
    long stoppedAt = next.broadcaster().status().step();
    assertEquals("restart", order("start").json().get("order"));
    robot.awaitActions(1);
    assertTrue(robot.steps().get(0) < stoppedAt, "a new run");
  }

  private Run order(String verb) {
    return Run.formiga(verb, "--broker", broker.url(), "--fleet", "f", "--json").succeeded();
  }
}
