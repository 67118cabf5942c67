package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.StatusReport;
import dev.formiga.agent.status.Vitals;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.wire.Frame;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SwitchoverTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Controller old = Laws.dosing(1);
  private final Controller next = Laws.dosing(2);
  private final Controller smaller = Laws.forAgents(3, 2);
  private final MuteBroadcaster sender = new MuteBroadcaster(old);
  private long now;
  private final ObservedRun run = new ObservedRun(() -> now);
  private final Switchover switchover = sender.switchover(run, PATIENCE, () -> now);

  @BeforeEach
  void stage() {
    sender.lead();
    switchover.stage(next);
  }

  @Test
  void itWaitsForEveryAgentThatTakesItsReleases() {
    consider(agents(99, "0a", next), agents(1, "0a", old));
    assertSame(old, sender.controller());
    consider(agents(99, "0a", next)); // the last one misses this call
    assertSame(old, sender.controller());
    consider(agents(99, "0a", next), agents(1, "0a", next), agents(500, "0b", old));
    assertSame(next, sender.controller());
  }

  @Test
  void inTheEndItLeavesAMinorityBehindButNeverHalf() {
    now += PATIENCE.toNanos();
    consider(agents(50, "0a", next), agents(50, "0a", old));
    assertSame(old, sender.controller());
    consider(agents(51, "0a", next), agents(49, "0a", old));
    assertSame(next, sender.controller());
  }

  @Test
  void aStandbySwitchesWithTheLeaderAndNoSooner() {
    sender.standBy();
    for (Controller named : List.of(old, next)) {
      hear(named, Frame.Kind.CLOCK);
      switchover.switchIfNoRun();
      consider(agents(1, "0a", next));
      switchover.followLeader();
      assertSame(named, sender.controller());
    }
  }

  @Test
  void aStandbyThatTakesOverDuringARolloutStillWaitsForTheAgents() {
    sender.standBy();
    hear(old, Frame.Kind.CLOCK);
    now += 1_000_000_000;
    sender.lead();
    switchover.switchIfNoRun();
    consider(agents(9, "0a", next), agents(1, "0a", old));
    assertSame(old, sender.controller());
    consider(agents(9, "0a", next), agents(1, "0a", next));
    assertSame(next, sender.controller());
  }

  @Test
  void aFirstRunBeginsWithTheNewestReleaseIfThatFits() {
    switchover.switchIfNoRun();
    assertSame(next, sender.controller());
    switchover.stage(smaller);
    switchover.switchIfNoRun();
    assertSame(next, sender.controller());
  }

  @Test
  void aRunThatOnlyTheDiskRemembersHasTheSameGate() {
    run.onRestored(RunPhase.RUNNING);
    switchover.switchIfNoRun();
    assertSame(old, sender.controller());
    assertThrows(IllegalArgumentException.class, () -> switchover.checkTrial(smaller));
  }

  @Test
  void aReleaseThatBeginsLaterWaitsUntilARollbackWithdrawsIt() {
    Controller later = next.beginningAt(10);
    switchover.stage(later);
    consider(agents(1, "0a", later));
    assertSame(old, sender.controller());
    assertSame(later, sender.broadcaster.successor());
    switchover.stage(old);
    assertNull(sender.broadcaster.successor());
    assertSame(old, sender.controller());
  }

  @Test
  void aRollbackBeforeTheSwitchCancelsIt() {
    switchover.stage(old);
    assertFalse(switchover.isWaiting());
  }

  static Stream<Arguments> misfits() {
    Swarm fifty = Laws.dosing(1).swarm();
    Schedule usual = Laws.dosing(1).schedule();
    return Stream.of(
        Arguments.of("fleet size is 2, and the run's is 50", Laws.forAgents(3, 2)),
        Arguments.of("coupling is independent", Laws.of(3, usual, new Swarm(50, false))),
        Arguments.of("horizon is 5", Laws.of(3, new Schedule(5, true, 0.1), fifty)),
        Arguments.of("horizon is infinite", Laws.of(3, new Schedule(0, false, 0.1), fifty)),
        Arguments.of("\"then\" is stop", Laws.of(3, new Schedule(4, false, 0.1), fifty)),
        Arguments.of("period is 0.25 s", Laws.of(3, new Schedule(4, true, 0.25), fifty)),
        Arguments.of("states", Laws.of(3, "y", List.of("off", "on"), 0)),
        Arguments.of("actions", Laws.of(3, "x", List.of("on", "off"), 0)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("misfits")
  void oneThatCannotTakeOverTheRunFailsItsTrialAndIsRefused(String cause, Controller misfit) {
    hear(old, Frame.Kind.PAUSED);
    String failure =
        assertThrows(IllegalArgumentException.class, () -> switchover.checkTrial(misfit))
            .getMessage();
    assertTrue(failure.contains(cause), failure);
    switchover.stage(misfit);
    hear(old, Frame.Kind.STOPPED); // A later stop does not let it in.
    now += PATIENCE.toNanos();
    consider(agents(1, "0a", misfit));
    assertSame(old, sender.controller());
    UpdateStatus reported = switchover.amend(status("0a", misfit));
    assertEquals(reported.release(), reported.refused());
    assertTrue(reported.problem().contains(cause), reported.problem());
  }

  @Test
  void theNumberOfIndependentAgentsDoesNotMatter() {
    assertEquals(
        Optional.empty(),
        Compatibility.conflict(
            Laws.of(1, old.schedule(), new Swarm(50, false)),
            Laws.of(2, old.schedule(), new Swarm(60, false))));
  }

  @Test
  void aStoppedFleetCanBeMovedOnPurpose() {
    hear(old, Frame.Kind.CLOCK);
    hear(old, Frame.Kind.STOPPED);
    switchover.checkTrial(smaller);
    switchover.stage(smaller);
    consider(agents(1, "0a", smaller));
    assertSame(smaller, sender.controller());
  }

  @Test
  void aStartBeforeTheSwitchCancelsThatForGood() {
    hear(old, Frame.Kind.STOPPED);
    switchover.checkTrial(smaller);
    switchover.stage(smaller);
    for (Frame.Kind kind : List.of(Frame.Kind.CLOCK, Frame.Kind.STOPPED)) {
      hear(old, kind);
      consider(agents(1, "0a", smaller));
      assertSame(old, sender.controller());
    }
  }

  private void hear(Controller named, Frame.Kind kind) {
    Frame frame = new Frame().at(1, 1, 1_000_000).meantFor(Frame.prefix(named.digest()));
    frame.putNothing(kind);
    run.onFrame(frame.encode());
  }

  private void consider(ConnectionStatus... connections) {
    switchover.consider(new FleetStatus(List.of(connections)), List.of("0a"));
  }

  private ConnectionStatus agents(int count, String key, Controller holds) {
    Vitals vitals = new Vitals(count, 0, old.digest(), 0, 0);
    return new ConnectionStatus("a" + count, new StatusReport("", 0, vitals, status(key, holds)));
  }

  private static UpdateStatus status(String key, Controller holds) {
    return new UpdateStatus(List.of(key), 1, holds.digest(), -1, 0, 0, "", 1);
  }
}
