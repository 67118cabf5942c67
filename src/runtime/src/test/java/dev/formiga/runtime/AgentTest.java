package dev.formiga.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;
import java.lang.management.ManagementFactory;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/** The duty cycle on a virtual clock. The law takes action 0 at even steps and 1 at odd ones. */
class AgentTest {
  private static final long PERIOD = 100_000_000;
  private static final SafeAction OFF = new SafeAction.Fixed(List.of(0.0));

  private final List<String> log = new ArrayList<>();
  private final Actuator actuator =
      new Actuator() {
        @Override
        public void apply(long step, double[] action, boolean safe) {
          log.add((safe ? "safe " : step + ":") + (int) action[0]);
        }

        @Override
        public void release(long step) {
          log.add("release");
        }
      };
  private long now = -7_000_000_000L; // a steady clock may be negative
  private Controller controller;
  private Receiver receiver;
  private Agent agent;

  static TableLaw law(int... totals) {
    List<IntBuffer> blocks = new ArrayList<>();
    int[] blockOfStep = new int[totals.length];
    for (int t = 0; t < totals.length; t++) {
      blockOfStep[t] = t;
      blocks.add(IntBuffer.wrap(new int[] {totals[t], totals[t]}));
    }
    return new TableLaw(
        new ProductSpace(List.of(Axis.range("x", 0, 1, 2))),
        new NamedSpace("action", List.of("off", "on")),
        2,
        blockOfStep,
        blocks);
  }

  static Controller alternating(SafeAction safe) {
    return new Controller(
        law(FixedPointCdf.ONE, 0), new Schedule(2, true, 0.1), new Swarm(1, true), safe, null);
  }

  private void start(SafeAction safe, Sensor sensor) {
    controller = alternating(safe);
    receiver = new Receiver(controller, () -> now, Duration.ZERO);
    agent = new Agent(receiver, sensor, actuator, new SplittableRandom(1));
    agent.poll();
  }

  private Frame frame(int step) {
    return new Frame()
        .from(1, 1, 1)
        .at(step, step, PERIOD)
        .meantFor(Frame.prefix(controller.digest()))
        .putState(0.5);
  }

  /** Polls only by the deadlines that the agent gives, as its thread would. */
  private void pass(long nanos) {
    long end = now + nanos;
    while (now + agent.deadline() <= end) {
      now += agent.deadline();
      agent.poll();
    }
    now = end;
  }

  private FrameVerdict deliver(Frame frame) {
    FrameVerdict verdict = receiver.receive(frame.encode(), false);
    agent.poll();
    return verdict;
  }

  private void play(int... steps) {
    for (int step : steps) {
      deliver(frame(step));
      pass(PERIOD);
    }
  }

  private void assertLog(String wanted) {
    assertEquals(wanted, String.join(", ", log));
  }

  @Test
  void goesSafeAfterThreePeriodsAndResumesByItself() {
    start(OFF, Sensor.NONE);
    play(0, 1);
    pass(2 * PERIOD - 1);
    assertLog("safe 0, 0:0, 1:1");
    pass(1);
    assertLog("safe 0, 0:0, 1:1, safe 0");
    pass(7 * PERIOD);
    play(11);
    assertLog("safe 0, 0:0, 1:1, safe 0, 11:1");
    assertEquals(9, receiver.missed());
  }

  @Test
  void ignoresWhatItCannotTrust() {
    start(OFF, Sensor.NONE);
    play(4, 5);
    assertEquals(FrameVerdict.RETAINED, receiver.receive(frame(6).encode(), true));
    assertEquals(FrameVerdict.REPEATED, deliver(frame(5)));
    assertEquals(FrameVerdict.REPEATED, deliver(frame(3)));
    assertEquals(FrameVerdict.FOREIGN, deliver(frame(6).meantFor(9)));
    assertEquals(FrameVerdict.MALFORMED, deliver(frame(6).putState(0.5, 0.5)));
    assertEquals(FrameVerdict.MALFORMED, deliver(frame(6).putState(Double.NaN)));
    assertEquals(FrameVerdict.MALFORMED, deliver(frame(6).putLaw(0.2, 0.3, 0.5)));
    assertEquals(FrameVerdict.RIVAL, deliver(frame(6).from(2, 1, 0)));
    assertLog("safe 0, 4:0, 5:1");
  }

  @Test
  void actsOnlyOnTheNewestOfAQueue() {
    start(OFF, Sensor.NONE);
    play(0);
    pass(9 * PERIOD + PERIOD / 2);
    for (int step = 1; step < 10; step++) assertEquals(FrameVerdict.LATE, deliver(frame(step)));
    assertEquals(FrameVerdict.FRESH, deliver(frame(10)));
    assertLog("safe 0, 0:0, safe 0, 10:0");
  }

  @Test
  void skipsAFrameThatWentStaleWhileItWasBusy() {
    start(OFF, Sensor.NONE);
    receiver.receive(frame(1).encode(), false);
    now += 2 * PERIOD;
    agent.poll();
    assertLog("safe 0");
  }

  @Test
  void aStateThatIsUnknownStaleOrFarOutsideGivesTheSafeAction() {
    start(OFF, Sensor.NONE);
    LatestState state = new LatestState(receiver);
    agent = new Agent(receiver, state, actuator, new SplittableRandom(1));
    double[] states = {1, Double.NaN, 1.05, 50, 0};
    for (int step = 0; step < 10; step++) {
      if (step < states.length) state.set(states[step]);
      deliver(frame(step).putNothing(Frame.Kind.CLOCK));
      pass(PERIOD);
    }
    assertLog("safe 0, 0:0, safe 0, 2:0, safe 0, 4:0, 5:1, 6:0, 7:1, safe 0");
  }

  @Test
  void aSensorThatThrowsGivesTheSafeActionFirst() {
    boolean[] broken = {false};
    start(
        OFF,
        state -> {
          if (broken[0]) throw new IllegalStateException("unplugged");
          state[0] = 0;
          return true;
        });
    deliver(frame(1).putNothing(Frame.Kind.CLOCK));
    pass(PERIOD);
    broken[0] = true;
    assertThrows(IllegalStateException.class, () -> deliver(frame(2).putNothing(Frame.Kind.CLOCK)));
    assertLog("safe 0, 1:1, safe 0");
  }

  @Test
  void suspendsAndStopsAtOnce() {
    start(new SafeAction.None(), Sensor.NONE);
    play(0);
    receiver.suspend(SafeReason.STOPPED);
    agent.poll();
    play(1);
    receiver.suspend(null);
    play(2);
    agent.stop();
    play(3);
    assertLog("release, 0:0, release, 2:0, release");
  }

  @Test
  void aNominalAgentKeepsItsOwnTime() {
    start(
        new SafeAction.Nominal(law(0)),
        state -> {
          state[0] = 0;
          return true;
        });
    play(0);
    pass(4 * PERIOD);
    play(5);
    assertLog("safe 1, 0:0, safe 1, safe 1, safe 1, safe 1, 5:1");
  }

  @Test
  void switchesControllerOnTheFrameThatNamesIt() {
    start(OFF, Sensor.NONE);
    play(0);
    Controller next =
        new Controller(law(0, 0), controller.schedule(), controller.swarm(), OFF, null);
    receiver.stage(next);
    play(1, 2);
    assertSame(controller, receiver.controller());
    controller = next;
    play(3, 4);
    assertLog("safe 0, 0:0, 1:1, 2:0, 3:1, 4:1");
  }

  @Test
  void anOutlineServesLawFramesAndNoOthers() throws Exception {
    controller = alternating(OFF);
    receiver = new Receiver(null, () -> now, Duration.ZERO);
    agent = new Agent(receiver, Sensor.NONE, actuator, new SplittableRandom(1));
    assertEquals(FrameVerdict.FOREIGN, deliver(frame(0).putLaw(0, 1)));
    receiver.stage(ControllerStub.decode("outline", ControllerStub.of(controller).encode()));
    deliver(frame(2).putLaw(0, 1));
    pass(PERIOD);
    play(3);
    assertLog("2:1, safe 0");
    assertThrows(
        ControllerFormatException.class, () -> ControllerStub.decode("outline", new byte[3]));
  }

  @Test
  void refusesAControllerWithNoSafeAction() {
    assertThrows(
        IllegalArgumentException.class, () -> new Receiver(alternating(new SafeAction.Unset())));
  }

  @Test
  void streamsRepeatOnlyForTheSameSeedAndId() {
    RandomGenerator first = RandomStreams.replay(1, "a1");
    long drawn = first.nextLong();
    assertEquals(drawn, RandomStreams.replay(1, "a1").nextLong());
    assertNotEquals(drawn, RandomStreams.replay(1, "a2").nextLong());
    assertNotEquals(drawn, RandomStreams.replay(2, "a1").nextLong());
    assertNotEquals(
        RandomStreams.distinct("a1").nextLong(), RandomStreams.distinct("a1").nextLong());
  }

  @Test
  void aStepAllocatesNothing() {
    start(OFF, Sensor.NONE);
    agent = new Agent(receiver, Sensor.NONE, (step, action, safe) -> {}, new SplittableRandom(1));
    int steps = 100_000;
    byte[][] frames = new byte[steps][];
    for (int i = 0; i < steps; i++)
      frames[i] = (i % 2 == 0 ? frame(i) : frame(i).putLaw(0.5, 0.5)).encode();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = 0;
    for (int i = 0; i < steps; i++, now += PERIOD) {
      if (i == steps / 10) before = threads.getCurrentThreadAllocatedBytes();
      receiver.receive(frames[i], false);
      agent.poll();
    }
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    assertEquals(steps, agent.actions());
    // An object has 16 bytes or more, so this is under one in 160 steps: the JVM's own, as it
    // compiles.
    assertTrue(bytes < steps / 10, bytes + " bytes");
  }
}
