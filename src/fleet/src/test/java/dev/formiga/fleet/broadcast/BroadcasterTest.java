package dev.formiga.fleet.broadcast;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Order.Verb;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/**
 * Periods are 100 ms, and a first broadcaster listens for 250 ms, so step t is due at 250 + 100t.
 */
class BroadcasterTest {
  private static final Controller REPEATING = Bus.controller("repeat");

  private Bus bus = new Bus(REPEATING, 1);

  private void assertUnbroken() {
    assertEquals(LongStream.range(0, bus.acts.size()).boxed().toList(), bus.steps());
  }

  private void assertOnTheGrid() {
    assertFalse(bus.last().safe());
    assertEquals((bus.millis - 251) / 100, bus.last().step());
  }

  @Test
  void ticksDoNotDrift() {
    bus.launch();
    bus.run(100_000);
    assertUnbroken();
    bus.acts.forEach(act -> assertEquals(250 + 100 * act.step(), act.millis()));
  }

  @Test
  void sendsNothingToActOnWithoutAFreshReading() {
    bus.reading = null;
    Broadcaster one = bus.launch();
    bus.run(1000);
    for (String bad :
        List.of(
            "x",
            "{\"x\": NaN}",
            "{\"y\": 1}",
            "[1]",
            "{\"x\": 1, \"x\": 0}",
            "{\"x\": 1e999}",
            "{\"x\": ",
            "")) {
      bus.reading = bad;
      bus.run(50);
    }
    assertEquals(List.of(), bus.acts);
    assertEquals(8, one.status().malformed());
    bus.reading = "{\"x\": 1}";
    bus.run(50);
    bus.reading = null;
    bus.run(1000);
    assertEquals(List.of(0L, 1L, 2L), bus.steps());
    assertEquals(new Bus.Act(1750, 3, true), bus.last());
    assertTrue(one.status().blind());
  }

  @Test
  void agentsGoSafeAfterTheLastStepUntilANewRun() {
    bus = new Bus(Bus.controller("stop"), 1);
    bus.cut(runUntilFinished(bus.launch()));
    runUntilFinished(bus.launch());
    assertEquals(50, bus.steps().size());
    bus.order(Verb.START);
    runUntilFinished(bus.launch());
    assertEquals(100, bus.steps().size());
  }

  private Broadcaster runUntilFinished(Broadcaster one) {
    bus.run(7000);
    assertEquals(RunPhase.FINISHED, one.phase());
    assertTrue(bus.last().safe());
    return one;
  }

  @Property(seed = "1", tries = 50)
  void aStandbyTakesOverWithinTwoPeriodsAndNoStepIsLost(
      @ForAll long seed, @ForAll @IntRange(max = 1100) int when) {
    bus = new Bus(REPEATING, seed);
    Broadcaster first = bus.launch();
    bus.run(500);
    Broadcaster second = bus.launch();
    Broadcaster third = bus.launch();
    bus.run(500 + when);
    assertTrue(first.isLeading());
    bus.cut(first);
    bus.run(2000);
    assertUnbroken();
    assertOnTheGrid();
    assertNotEquals(second.isLeading(), third.isLeading());
    for (int i = 1; i < bus.acts.size(); i++)
      assertTrue(bus.acts.get(i).millis() - bus.acts.get(i - 1).millis() < 200);
  }

  @Property(seed = "2", tries = 20)
  void twoThatStartTogetherSettleOnOne(@ForAll long seed) {
    bus = new Bus(REPEATING, seed);
    Broadcaster first = bus.launch();
    Broadcaster second = bus.launch();
    bus.run(3000);
    assertNotEquals(first.isLeading(), second.isLeading());
    assertUnbroken();
  }

  @Test
  void aRestartResumesAtTheStepThatIsDue() {
    Broadcaster first = bus.launch();
    bus.run(2720);
    bus.cut(first);
    bus.run(5000);
    bus.launch();
    bus.run(600);
    assertOnTheGrid();
    assertEquals(bus.steps().stream().distinct().sorted().toList(), bus.steps());
  }

  @Test
  void aFrozenLeaderYieldsToItsSuccessor() {
    Broadcaster first = bus.launch();
    bus.run(500);
    Broadcaster second = bus.launch();
    bus.run(1000);
    bus.cut(first);
    bus.run(1000);
    bus.thaw(first);
    bus.run(1000);
    assertTrue(second.isLeading());
    assertFalse(first.isLeading());
    assertUnbroken();
  }

  @Test
  void anOverrunSkipsStepsRatherThanCatchingUp() {
    Broadcaster one = bus.launch();
    bus.run(1000);
    bus.cut(one);
    bus.run(1000);
    bus.thaw(one);
    bus.run(1000);
    assertEquals(9, one.status().overruns());
    assertOnTheGrid();
  }

  @Test
  void neitherAStandbyNorARestartUndoesAStop() {
    Broadcaster first = bus.launch();
    bus.run(500);
    Broadcaster second = bus.launch();
    bus.run(520);
    bus.order(Verb.STOP);
    bus.run(1);
    Bus.Act stop = bus.last();
    assertEquals(new Bus.Act(1020, 8, true), stop);
    bus.cut(first);
    bus.run(1000);
    bus.restartBroker(Bus.Retained.NOTHING);
    bus.run(1000);
    bus.cut(second);
    bus.launch();
    bus.run(1000);
    assertEquals(stop, bus.last());
    bus.order(Verb.START);
    bus.run(100);
    assertEquals(List.of(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 0L), bus.steps());
  }

  @Test
  void aPauseHoldsTheStepThroughARestartAndAnOldStartBeginsNothing() {
    Broadcaster one = bus.launch();
    bus.run(1020);
    bus.order(Verb.PAUSE);
    bus.run(1000);
    bus.cut(one);
    one = bus.launch();
    bus.run(3000);
    assertTrue(bus.last().safe());
    bus.order(Verb.START);
    bus.run(500);
    assertEquals(LongStream.range(0, 13).boxed().toList(), bus.steps());
    bus.order(Verb.RESTART);
    bus.run(1000);
    bus.cut(one);
    bus.launch();
    bus.run(1000);
    assertEquals(19, bus.last().step());
  }

  @Property(seed = "3", tries = 100)
  void crashesFreezesAndReconnectionsNeverRepeatAStep(@ForAll long seed) {
    bus = new Bus(REPEATING, seed);
    SplittableRandom random = new SplittableRandom(seed);
    List<Broadcaster> up = new ArrayList<>(List.of(bus.launch()));
    bus.run(400);
    for (int event = 0; event < 30; event++) {
      if (up.isEmpty() || (up.size() < 3 && random.nextBoolean())) up.add(bus.launch());
      Broadcaster one = up.remove(random.nextInt(up.size()));
      bus.run(random.nextInt(400));
      bus.cut(one);
      int fate = random.nextInt(3);
      if (fate == 0) one.disconnected();
      bus.run(random.nextInt(600));
      if (fate == 0) bus.connect(one);
      if (fate == 1) bus.thaw(one);
      if (fate < 2) up.add(one);
    }
    up.add(bus.launch());
    bus.run(3000);
    assertEquals(1, up.stream().filter(Broadcaster::isLeading).count());
    assertEquals(bus.steps().stream().distinct().sorted().toList(), bus.steps());
    assertFalse(bus.last().safe());
    // One that heard only a late frame before it took over keeps that lag, but none runs ahead.
    assertTrue(bus.last().step() <= (bus.millis - 250) / 100);
  }

  @Test
  void aRunUnderWayResumesFromTheDiskWhenTheBrokerHasLostIt() {
    Bus.Disk disk = new Bus.Disk();
    bus.cut(runFor(bus.launch(REPEATING, disk), 2000));
    bus.restartBroker(Bus.Retained.NOTHING);
    bus.run(3000);
    runFor(bus.launch(REPEATING, disk), 600);
    assertOnTheGrid();
  }

  @Test
  void aStartForARunThatNobodyRemembersLeavesTheFleetStill() {
    bus.cut(runFor(bus.launch(), 1000));
    Order resume = bus.order(Verb.START);
    bus.restartBroker(new Bus.Retained(resume, null));
    Broadcaster fresh = runFor(bus.launch(), 2000);
    assertEquals(8, bus.steps().size());
    assertTrue(fresh.status().problem().contains("record"));
    bus.order(Verb.START);
    bus.run(200);
    assertFalse(bus.last().safe());
  }

  @Test
  void aRetainedStopWithNoNumberWinsOverAStartFromAClockThatWasAhead() {
    Broadcaster first = bus.launch();
    bus.publish(new Order(Verb.RESTART, 99_000_000));
    bus.cut(runFor(first, 1000));
    bus.publish(new Order(Verb.STOP, 0));
    assertEquals(RunPhase.STOPPED, runFor(bus.launch(), 2000).phase());
    assertEquals(8, bus.steps().size());
  }

  @Test
  void aStopWithNoNumberIsObeyedAndAStartWithNoneIsNot() {
    bus.launch();
    bus.run(1000);
    bus.order(Verb.START);
    bus.publish(new Order(Verb.STOP, 0));
    bus.publish(new Order(Verb.START, 0));
    bus.run(1000);
    assertEquals(8, bus.steps().size());
    bus.order(Verb.START);
    bus.run(200);
    assertFalse(bus.last().safe());
  }

  @Test
  void aStandbyWithAnotherControllerNeitherKeepsTheLeadNorChangesTheRun() {
    Broadcaster first = runFor(bus.launch(), 500);
    Broadcaster wrong = runFor(bus.launch(Bus.controller("stop", 3, 0.25), new Bus.Disk()), 1000);
    assertEquals("the leader has another controller", wrong.status().problem());
    bus.cut(first);
    bus.run(2000);
    assertTrue(wrong.isLeading());
    Broadcaster right = runFor(bus.launch(), 1000);
    assertTrue(right.isLeading());
    assertFalse(wrong.isLeading());
    assertOnTheGrid();
    bus.launch();
    bus.run(1000);
    int before = bus.steps().size();
    bus.cut(right);
    bus.run(1000);
    assertEquals(before + 10, bus.steps().size());
  }

  @Test
  void aStandbyThatTheAgentsPreferTakesTheLead() {
    Broadcaster wrong = runFor(bus.launch(Bus.controller("repeat", 3, 0.1), new Bus.Disk()), 500);
    Broadcaster right = runFor(bus.launch(), 2000);
    assertTrue(wrong.isLeading());
    right.claimRun(right.digest(), right.otherDigest());
    bus.run(3000);
    assertFalse(wrong.isLeading());
    assertOnTheGrid();
  }

  @Test
  void aNewRunsModelIsBuiltOutsideTheLock() {
    List<Boolean> locked = new ArrayList<>();
    bus.payloadSources =
        controller -> {
          locked.add(bus.online.stream().anyMatch(Thread::holdsLock));
          return PayloadSourceFactory.withoutModel(controller);
        };
    runFor(bus.launch(), 1000);
    bus.order(Verb.RESTART);
    bus.run(1000);
    assertEquals(List.of(false, false), locked);
    assertEquals(9, bus.last().step());
  }

  private Broadcaster runFor(Broadcaster one, long millis) {
    bus.run(millis);
    return one;
  }

  @Test
  void aDamagedCheckpointIsIgnored() {
    for (String bad :
        List.of(
            "",
            "1 1 RUNNING 1 1 1 0 00 ",
            "1 1 FLYING 1 1 1 100000000 00 ",
            "1 1 RUNNING 1 -1 1 100000000 00 ")) {
      assertNull(Checkpoint.decode(bad.getBytes(StandardCharsets.UTF_8)), bad);
    }
  }
}
