package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Topics;
import dev.formiga.cli.TestFleet.Act;
import dev.formiga.cli.TestFleet.Robot;
import dev.formiga.fleet.broadcast.MqttBroadcaster;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.runtime.wire.FrameVerdict;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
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

  private void begin(TestBroker.Kind kind, double period) throws Exception {
    trial = new TestFleet(folder, period);
    broker = trial.keep(TestBroker.start(kind, folder));
    options = LinkOptions.of("f", broker.url());
  }

  @AfterEach
  void end() throws Exception {
    if (trial != null) trial.close();
  }

  @ParameterizedTest
  @EnumSource
  void aMissedRepeatedOrRetainedFrameLeavesAnAgentInStep(TestBroker.Kind kind) throws Exception {
    begin(kind, 0.1);
    Link link = trial.link(options);
    link.retain(Topics.FRAME, TestFleet.frame(trial.controller, 3).encode()).get();
    Robot robot = trial.robot(options, "a1");
    Await.until(
        "the stored frame comes",
        () -> robot.agents().receiver().count(FrameVerdict.RETAINED) == 1);
    for (int step : new int[] {4, 6, 7, 7, 8}) {
      link.send(Topics.FRAME, TestFleet.frame(trial.controller, step).encode());
      Await.until("it acts", () -> robot.steps().contains((long) step));
    }
    robot.agents().close();
    assertEquals(
        List.of(
            new Act(0, 0, true),
            new Act(4, 0, false),
            new Act(6, 0, false),
            new Act(7, 1, false),
            new Act(8, 0, false),
            new Act(8, 0, true)),
        robot.acts());
  }

  @ParameterizedTest
  @EnumSource
  void twoAgentsDrawDifferentNumbers(TestBroker.Kind kind) throws Exception {
    begin(kind, 0.1);
    Link link = trial.link(options);
    Robot one = trial.robot(options, "a1");
    Robot other = trial.robot(options, "a2");
    for (int step = 0; step < 200; step++) {
      int acts = step + 2; // after the first, safe one
      link.send(Topics.FRAME, TestFleet.frame(trial.controller, step).putLaw(0.5, 0.5).encode());
      Await.until("both act", () -> one.acts().size() == acts && other.acts().size() == acts);
    }
    long agreed =
        IntStream.rangeClosed(1, 200)
            .filter(i -> one.acts().get(i).equals(other.acts().get(i)))
            .count();
    // Binomial(200, ½) has σ = 7.07, so 29 is 4.1σ: one seed in 30,000 would miss it.
    assertEquals(100, (double) agreed, 29);
  }

  @ParameterizedTest
  @EnumSource
  void aFleetOutlivesItsBrokersRestart(TestBroker.Kind kind) throws Exception {
    begin(kind, 0.1);
    trial.sensor(options);
    Robot robot = trial.robot(options, "a1");
    trial.station(options);
    robot.awaitActions(2);
    broker.stop();
    robot.awaitSafe();
    broker.start();
    robot.awaitActions(5); // more than an old reading could serve
    robot.assertEachStepOnceInOrder();
  }

  @ParameterizedTest
  @EnumSource
  void aStandbyAndThenARestartCarryOnTheCount(TestBroker.Kind kind) throws Exception {
    begin(kind, 0.1);
    trial.sensor(options);
    Robot robot = trial.robot(options, "a1");
    MqttBroadcaster first = trial.station(options);
    robot.awaitActions(2);
    MqttBroadcaster second = trial.station(options);
    robot.awaitActions(3);
    first.close();
    robot.awaitActions(4);
    assertTrue(second.broadcaster().isLeading());
    second.close();
    robot.awaitSafe();
    trial.station(options);
    robot.awaitActions(2);
    robot.assertEachStepOnceInOrder();
  }

  @ParameterizedTest
  @EnumSource
  void theOperatorPausesStopsAndStarts(TestBroker.Kind kind) throws Exception {
    begin(kind, 0.1);
    trial.sensor(options);
    Robot robot = trial.robot(options, "a1");
    MqttBroadcaster first = trial.station(options);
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
    MqttBroadcaster next = trial.station(options);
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

  /** A busy machine can stall any process for a period, but a slow start would spoil every try. */
  @ParameterizedTest
  @EnumSource
  void coldProcessesSkipNoneOfTheirFirstHundredSteps(TestBroker.Kind kind) throws Exception {
    begin(kind, 0.02);
    int span = 0;
    for (int attempt = 0; attempt < 8 && span != 99; attempt++) {
      String fleet = "cold" + attempt;
      trial.sensor(LinkOptions.of(fleet, broker.url()));
      try (Child agent =
              Child.formiga(
                  folder,
                  "agent",
                  "--controller",
                  trial.file,
                  "--broker",
                  broker.url(),
                  "--fleet",
                  fleet);
          Child unused =
              Child.formiga(
                  folder,
                  "broadcast",
                  trial.scenario,
                  "--controller",
                  trial.file,
                  "--broker",
                  broker.url(),
                  "--fleet",
                  fleet)) {
        Await.until(
            "it has acted", () -> agent.lines().size() > 100 && agent.actions().size() >= 100);
        span =
            (Integer) agent.actions().get(99).get("t") - (Integer) agent.actions().get(0).get("t");
      }
    }
    assertEquals(99, span);
  }
}
