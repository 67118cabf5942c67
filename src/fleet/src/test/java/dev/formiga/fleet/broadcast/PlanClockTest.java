package dev.formiga.fleet.broadcast;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeReason;
import dev.formiga.runtime.wire.Order;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Plans with a start, whose steps of 100 ms follow the time of day. */
class PlanClockTest {
  private static final long START = Instant.parse("2027-07-15T00:00:00Z").toEpochMilli();
  private static final Controller TODAY = plan("stop", 50, 0);
  private static final Controller DAILY = plan("repeat", 50, 0);

  private static Controller plan(String then, int horizon, long millisAfterStart) {
    return Bus.controller(
        then, horizon, 0.1, "start: " + Instant.ofEpochMilli(START + millisAfterStart));
  }

  /** A bus whose time begins so many milliseconds after the plan's start. */
  private static Bus bus(Controller controller, long millisAfterStart) {
    Bus bus = new Bus(controller, 1);
    bus.wallOffset = START + millisAfterStart;
    return bus;
  }

  private static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  private static void assertOnTheClock(Bus bus, long since) {
    for (Bus.Act act : bus.acts) {
      if (act.safe() || act.millis() < since) continue;
      assertEquals((act.millis() + bus.wallOffset - START) / 100, act.step(), act.toString());
    }
  }

  private static void assertNoGap(Bus bus) {
    List<Bus.Act> acts = bus.acts.stream().dropWhile(Bus.Act::safe).toList();
    assertEquals(List.of(), acts.stream().filter(Bus.Act::safe).toList());
  }

  @Test
  void theFleetIsStillBeforeTheStartAndAfterTheEnd() {
    Bus bus = bus(TODAY, -1030);
    Broadcaster node = bus.launch();
    bus.run(1000);
    assertEquals(List.of(), bus.steps());
    assertEquals("the plan begins at 2027-07-15T00:00:00Z", node.status().problem());
    bus.run(6000);
    assertEquals(range(0, 50), bus.steps());
    assertEquals(1030, bus.acts.get(0).millis());
    assertOnTheClock(bus, 0);
    assertEquals(SafeReason.FINISHED, bus.safeReason());

    bus.order(Order.Verb.RESTART);
    bus.run(1000);
    assertEquals(range(0, 50), bus.steps());
    assertEquals("the plan ended at 2027-07-15T00:00:05Z", node.status().problem());
  }

  @Test
  void stepsPassWithNoReadingAndThroughAPauseAndAStop() {
    Bus bus = bus(DAILY, 86_400_017);
    bus.reading = null;
    bus.launch();
    bus.run(1000);
    bus.reading = "{\"x\": 0.5}";
    for (Order.Verb verb : List.of(Order.Verb.PAUSE, Order.Verb.STOP)) {
      bus.run(500);
      bus.order(verb);
      bus.run(730);
      assertTrue(bus.last().safe());
      bus.order(Order.Verb.START);
      bus.run(300);
      assertFalse(bus.last().safe());
    }
    assertOnTheClock(bus, 0);
  }

  @Test
  void aStandbyLosesNoStepEvenIfItsClockIsALittleOff() {
    for (long error : new long[] {0, 20, -20, -70}) {
      Bus bus = bus(TODAY, 333);
      Broadcaster leader = bus.launch();
      bus.run(1000);
      Bus.Disk host = new Bus.Disk();
      host.clockError = error;
      bus.launch(TODAY, host);
      bus.run(1000);
      bus.cut(leader);
      bus.run(1000);
      assertNoGap(bus);
      assertEquals(range(bus.steps().get(0), bus.last().step() + 1), bus.steps(), "" + error);
      assertEquals((3333 + error) / 100, bus.last().step());
    }
  }

  @Test
  void aClockThatGoesBackIsWaitedForThroughARestart() {
    Bus bus = bus(DAILY, 10_000);
    Bus.Disk disk = new Bus.Disk();
    Broadcaster node = bus.launch(DAILY, disk);
    bus.run(1950);
    bus.wallOffset -= 5030;
    bus.run(1000);
    assertTrue(bus.last().safe());
    assertTrue(node.status().problem().endsWith("resumes at 2027-07-15T00:00:12Z"));

    bus.cut(node);
    bus.restartBroker(Bus.Retained.NOTHING);
    bus.restartAgent();
    long restart = bus.millis;
    bus.launch(DAILY, disk);
    bus.run(3000);
    assertEquals(119, bus.steps().get(bus.steps().size() - 1));
    bus.run(3000);
    assertFalse(bus.last().safe());
    assertEquals(bus.steps().stream().distinct().sorted().toList(), bus.steps());
    assertOnTheClock(bus, restart);
  }

  @Test
  void aNewRunOnOrderTrustsAClockThatWasFarAhead() {
    Bus bus = bus(DAILY, 86_400_000);
    bus.launch();
    bus.run(1000);
    bus.wallOffset -= 86_400_000;
    bus.run(1000);
    assertTrue(bus.last().safe());
    bus.order(Order.Verb.RESTART);
    bus.run(500);
    assertFalse(bus.last().safe());
    assertOnTheClock(bus, 2000);
  }

  @Test
  void aPlanWithALaterStartTakesOverOnItsStepWithNoGap() {
    for (long start : new long[] {3000, 3040, 5000}) {
      Controller next = plan("stop", 30, start);
      Bus bus = bus(TODAY, -500);
      Broadcaster node = bus.launch();
      bus.run(1000);
      bus.stage(next);
      node.useWhenDue(next);
      bus.run(start + 1000);
      List<Long> expected = new ArrayList<>(range(0, (start + 99) / 100));
      expected.addAll(range(0, 15));
      assertEquals(expected, bus.steps());
      assertEquals(start + 500, bus.acts.get(expected.size() - 15).millis());
      assertNoGap(bus);
      assertNull(node.successor());
    }
  }

  @Test
  void aStandbyTakesOverAroundAChangeOfPlanWithNoGap() {
    Controller next = plan("stop", 30, 5000);
    for (long death : new long[] {4750, 4950, 5050, 5150}) {
      Bus bus = bus(TODAY, 0);
      Broadcaster leader = bus.launch();
      bus.run(1000);
      bus.launch();
      bus.run(1000);
      bus.stage(next);
      bus.online.forEach(one -> one.useWhenDue(next));
      bus.run(death - 2000);
      bus.cut(leader);
      bus.run(6000 - death);
      List<Long> expected = new ArrayList<>(range(bus.steps().get(0), 50));
      expected.addAll(range(0, 10));
      assertEquals(expected, bus.steps(), "" + death);
      assertNoGap(bus);
    }
  }

  @Test
  void theRunWaitsBetweenTwoPlansAndForOneThatIsOnItsWay() {
    Controller next = plan("stop", 30, 7000);
    Bus bus = bus(TODAY, 4000);
    Broadcaster node = bus.launch();
    node.expectSuccessor(true);
    bus.run(1500);
    assertTrue(node.status().problem().contains("do not hold the next"));
    bus.stage(next);
    node.useWhenDue(next);
    bus.run(1000);
    assertEquals(SafeReason.BEFORE_START, bus.safeReason());
    bus.acts.clear();
    bus.run(1000);
    assertEquals(range(0, 5), bus.steps());
  }

  @Test
  void aPlanWithNoStartTakesOverAtItsFirstStep() {
    Controller first = Bus.controller("stop");
    Controller next = Bus.controller("stop", 20, 0.1).beginningAt(50);
    Bus bus = new Bus(first, 1);
    Broadcaster node = bus.launch();
    bus.onFrame = frame -> assertEquals(frame.step() < 50, node.successor() != null);
    bus.stage(next);
    node.useWhenDue(next);
    bus.run(8000);
    assertEquals(range(0, 70), bus.steps());
    assertEquals(RunPhase.FINISHED, node.phase());
  }

  /** The frames alone must keep the rules, so that they hold for an agent that has just started. */
  @Test
  void noScheduleOfJumpsRestartsAndOrdersRepeatsAStep() {
    for (long seed = 0; seed < 150; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      String context = "seed " + seed;
      Bus bus = new Bus(DAILY, seed);
      bus.tickMillis = 10;
      bus.wallOffset = START + 10 * random.nextLong(-100, 10_000);
      long[] latest = {-1};
      bus.onFrame =
          frame -> {
            if (frame.kind().isIdle()) return;
            assertTrue(frame.step() > latest[0], context);
            assertEquals((bus.millis + bus.wallOffset - START) / 100, frame.step(), context);
            latest[0] = frame.step();
          };
      List<Bus.Disk> disks = List.of(new Bus.Disk(), new Bus.Disk());
      Broadcaster[] nodes = {bus.launch(DAILY, disks.get(0)), null};
      bus.run(500);
      nodes[1] = bus.launch(DAILY, disks.get(1));
      for (int event = 0; event < 12; event++) {
        bus.run(10 * random.nextLong(1, 100));
        int host = random.nextInt(2);
        switch (random.nextInt(6)) {
          case 0, 1 -> bus.wallOffset += 10 * random.nextLong(-150, 150);
          case 2 -> bus.order(random.nextBoolean() ? Order.Verb.PAUSE : Order.Verb.STOP);
          case 3 -> bus.order(Order.Verb.START);
          default -> {
            bus.cut(nodes[host]);
            bus.run(10 * random.nextLong(50));
            nodes[host] = bus.launch(DAILY, disks.get(host));
          }
        }
      }
      bus.order(Order.Verb.START);
      bus.run(Math.max(0, START + 100 * latest[0] - bus.millis - bus.wallOffset) + 4000);
      assertFalse(bus.last().safe(), context);
      assertEquals(latest[0], bus.last().step(), context);
    }
  }
}
