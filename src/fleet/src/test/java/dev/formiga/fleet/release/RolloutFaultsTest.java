package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.release.Updater;
import dev.formiga.agent.status.StatusReport;
import dev.formiga.agent.status.Vitals;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent, a broadcaster and an operator around one broker, in virtual time. */
class RolloutFaultsTest {
  private final SigningKey key = SigningKey.generate();
  private final List<String> keyIds = List.of(key.trusted().id());
  private final Depot depot = new Depot();
  private final Controller first = Laws.dosing(1);
  private final Controller second = Laws.dosing(2);
  private final Controller misfit = Laws.forAgents(3, 2);
  @TempDir Path folder;
  private long now;
  private long wall = 1000;
  private Device device;
  private MuteBroadcaster sender;
  private ObservedRun run;
  private Switchover switchover;
  private Updater broadcaster;

  @BeforeEach
  void runTheFirstRelease() throws IOException {
    device = new Device(folder.resolve("agent"), key.trusted());
    startBroadcaster("broadcaster", null);
    deploy(first);
    assertFleetRuns(first);
  }

  @AfterEach
  void stop() throws IOException {
    device.close();
    broadcaster.close();
  }

  @Test
  void deployReleasesNothingThatTheBroadcasterRefuses() {
    Set<String> topics = Set.copyOf(depot.retained.keySet());
    String failure = assertThrows(IOException.class, () -> deploy(misfit)).getMessage();
    assertTrue(failure.contains("fleet size") && failure.contains("Nothing was released"), failure);
    assertEquals(topics, depot.retained.keySet());
    assertEquals(first.digest(), device.afterSilence());
  }

  @Test
  void aRefusedReleaseChangesNothingThroughSilenceAndRestarts() throws IOException {
    deploy(second);
    assertFleetRuns(second);
    releaseUnchecked(misfit);
    for (String state : List.of("broadcaster", "empty")) {
      assertTrue(status().problem().contains("fleet size"), status().problem());
      device.afterSilence();
      assertFleetRuns(second);
      restartAgent("agent");
      device.afterSilence();
      assertFleetRuns(second);
      broadcaster.close();
      startBroadcaster(state, second);
      assertFleetRuns(second);
    }
    deploy(first);
    assertFleetRuns(first);
    assertEquals("", status().problem());
  }

  @Test
  void aRollbackPassesOverAReleaseThatWasRefused() throws IOException {
    releaseUnchecked(misfit);
    assertThrows(IOException.class, () -> deploy(Laws.forAgents(4, 3)));
    deploy(second);
    assertFleetRuns(second);
    publisher().rollBack(new Canaries(this::pollFleet, 0, Duration.ofSeconds(5), () -> now));
    assertFleetRuns(first);
  }

  @Test
  void aSilentAgentKeepsItsSafeActionUntilFramesNameAnother() throws IOException {
    Controller pumping = Laws.of(4, "x", List.of("off", "on"), 1);
    releaseUnchecked(pumping);
    assertEquals(first.digest(), device.afterSilence());
    restartAgent("agent");
    assertEquals(first.digest(), device.afterSilence());
    assertEquals(FrameVerdict.FRESH, device.hearFrameFor(pumping.digest()));
  }

  @Test
  void aLateJoinerFetchesWhatTheFleetRunsInPlaceOfARefusedRelease() throws IOException {
    releaseUnchecked(misfit);
    restartAgent("newcomer");
    assertEquals(FrameVerdict.FOREIGN, device.hearFrameFor(first.digest()));
    assertFleetRuns(first);
    restartAgent("newcomer");
    assertEquals(first.digest(), device.runs());
  }

  @Test
  void framesCannotTakeAnAgentBackToAnEarlierRelease() throws IOException {
    deploy(second);
    assertFleetRuns(second);
    for (int life = 0; life < 2; life++) {
      assertEquals(FrameVerdict.FOREIGN, device.hearFrameFor(first.digest()));
      depot.serve(device.updater);
      assertEquals(FrameVerdict.FOREIGN, device.hearFrameFor(first.digest()));
      restartAgent("agent");
    }
  }

  @Test
  void aStandbyWithAnOldFileJoinsTheRunAndNotTheRollout() throws IOException {
    deploy(second);
    assertFleetRuns(second);
    releaseUnchecked(Laws.dosing(5));
    broadcaster.close();
    startBroadcaster("standby", second);
    assertEquals(second.digest(), sender.controller().digest());
  }

  /** Up to two releases or rollbacks reach the agent between its answer and the decision. */
  @Test
  void releasesInQuickSuccessionCostNoFrame() throws IOException {
    SplittableRandom random = new SplittableRandom(13);
    int switches = 0;
    for (int round = 0; round < 25; round++) {
      releaseUnchecked(Laws.dosing(100 + round));
      FleetStatus answers = pollFleet();
      for (int more = random.nextInt(3); more > 0; more--) {
        if (more == 1 && random.nextBoolean()) publisher().rollBack(Depot.noCanaries());
        else publisher().deploy(Depot.upload(folder, Laws.dosing(1000 * more + round)));
        depot.serve(device.updater);
        assertEquals(FrameVerdict.FRESH, sendFrame());
      }
      Controller before = sender.controller();
      switchover.consider(answers, keyIds);
      if (!before.digest().equals(sender.controller().digest())) switches++;
      assertEquals(FrameVerdict.FRESH, sendFrame(), "round " + round);
    }
    assertEquals(25, switches);
  }

  @Test
  void aClockThatWasAheadBlocksNothingAfterTheBrokerForgets() throws IOException {
    wall += Duration.ofDays(3650).toMillis();
    deploy(second);
    assertFleetRuns(second);
    depot.retained.clear();
    wall = 2000;
    Controller third = Laws.dosing(6);
    releaseUnchecked(third);
    assertTrue(device.updater.status().problem().contains("Deploy again"));
    deploy(third);
    assertFleetRuns(third);
    assertEquals("", device.updater.status().problem());
  }

  @Test
  void aFalseReportCannotUseUpTheNumbers() throws IOException {
    UpdateStatus wild = new UpdateStatus(keyIds, Long.MAX_VALUE, "", -1, 0, 0, "", 0);
    FleetStatus fleetStatus =
        new FleetStatus(List.of(connection("a1", new Vitals(1, 0, "", 0, 0), wild)));
    Release release =
        publisher()
            .deploy(
                Depot.upload(folder, second),
                new Canaries(() -> fleetStatus, 0, Duration.ZERO, () -> now));
    assertTrue(release.number() < 1L << 46);
  }

  /** Starts it with the first controller's file. It hears the run that is on {@code inUse}. */
  private void startBroadcaster(String state, Controller inUse) throws IOException {
    sender = new MuteBroadcaster(first);
    run = new ObservedRun(() -> now);
    switchover = sender.switchover(run, Duration.ofSeconds(60), () -> now);
    broadcaster =
        new Updater(Device.FLEET, null, List.of(key.trusted()), folder.resolve(state), switchover);
    if (inUse != null) run.onFrame(frameFor(inUse));
    depot.serve(broadcaster);
    switchover.switchIfNoRun();
    switchover.followLeader();
    sender.lead();
  }

  private void restartAgent(String state) throws IOException {
    device.close();
    device = new Device(folder.resolve(state), key.trusted());
    depot.serve(device.updater);
  }

  private void assertFleetRuns(Controller controller) {
    switchover.consider(pollFleet(), keyIds);
    assertEquals(controller.digest(), sender.controller().digest());
    assertEquals(FrameVerdict.FRESH, sendFrame());
    assertEquals(controller.digest(), device.runs());
  }

  private FrameVerdict sendFrame() {
    run.onFrame(frameFor(sender.controller()));
    return device.hearFrameFor(sender.controller().digest());
  }

  private static byte[] frameFor(Controller controller) {
    Frame frame = new Frame().at(1, 1, 100_000_000).meantFor(Frame.prefix(controller.digest()));
    frame.putNothing(Frame.Kind.CLOCK);
    return frame.encode();
  }

  private void deploy(Controller controller) throws IOException {
    Canaries broadcasters = new Canaries(this::pollFleet, 0, Duration.ofSeconds(5), () -> now);
    publisher().deploy(Depot.upload(folder, controller), broadcasters);
  }

  /** Releases it as deploy does when no broadcaster answers. */
  private void releaseUnchecked(Controller controller) throws IOException {
    publisher().deploy(Depot.upload(folder, controller));
    pollFleet();
  }

  private FleetStatus pollFleet() {
    now += 1_000_000_000;
    depot.serve(device.updater);
    depot.serve(broadcaster);
    List<ConnectionStatus> connections = new ArrayList<>();
    connections.add(connection("a1", Vitals.of(device.receiver, 1, 0), device.updater.status()));
    connections.add(
        connection("b1", new Vitals(0, 0, sender.controller().digest(), -1, 0), status()));
    return new FleetStatus(connections);
  }

  private UpdateStatus status() {
    return switchover.amend(broadcaster.status());
  }

  private static ConnectionStatus connection(String id, Vitals vitals, UpdateStatus status) {
    return new ConnectionStatus(id, new StatusReport("", 0, vitals, status));
  }

  private ReleasePublisher publisher() {
    return new ReleasePublisher(depot, Device.FLEET, key, () -> wall);
  }
}
