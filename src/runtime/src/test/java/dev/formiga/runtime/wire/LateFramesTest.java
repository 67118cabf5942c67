package dev.formiga.runtime.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.gate.FrameGate;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Frames leave 100 ms apart, and reach a device whose clock may run at another rate. */
class LateFramesTest {
  private static final long PERIOD = 100_000_000;

  private FrameGate gate = new FrameGate(0);
  private SplittableRandom random = new SplittableRandom(1);
  private double clockRate = 1;
  private double jitter;
  private int sender = 5;
  private int next;
  private double lastArrival;

  /** Sends frames that each take so many periods, in order, and counts those that are fresh. */
  private int freshOf(int frames, double delay) {
    int fresh = 0;
    for (int i = 0; i < frames; i++, next++) {
      lastArrival = Math.max(lastArrival, next + delay + jitter * random.nextDouble());
      Frame frame =
          new Frame().from(1, sender, sender).at(Integer.MAX_VALUE - 50 + next, next, PERIOD);
      long arrival = (long) (lastArrival * clockRate * PERIOD);
      if (gate.admit(frame.putNothing(Frame.Kind.CLOCK), arrival) == FrameVerdict.FRESH) fresh++;
    }
    return fresh;
  }

  private void useDevice(long seed, int driftPerMille) {
    gate = new FrameGate(0);
    random = new SplittableRandom(seed);
    clockRate = 1 + driftPerMille / 1000.0;
    jitter = 0.05;
    next = 0;
    lastArrival = 0;
  }

  @Property(seed = "1", tries = 50)
  void aDriftingClockLosesNoFrame(
      @ForAll long seed, @ForAll @IntRange(min = -50, max = 50) int driftPerMille) {
    useDevice(seed, driftPerMille);
    assertEquals(5000, freshOf(5000, 0));
  }

  @Test
  void aClockThatWandersWithTheTemperatureLosesNoFrame() {
    double time = 0;
    for (int i = 0; i < 20_000; i++) {
      time += PERIOD * (1 + 0.05 * Math.sin(i / 100.0));
      Frame frame = new Frame().from(1, 1, 1).at(i, i, PERIOD).putNothing(Frame.Kind.CLOCK);
      assertEquals(FrameVerdict.FRESH, gate.admit(frame, (long) time), "frame " + i);
    }
  }

  @Property(seed = "2", tries = 50)
  void aGrownDelayIsNeverAcceptedAndItsEndIsSeenAtOnce(
      @ForAll long seed,
      @ForAll @IntRange(min = -40, max = 40) int driftPerMille,
      @ForAll @IntRange(min = 1, max = 200) int healthyFrames,
      @ForAll @IntRange(min = 3, max = 30) int delay) {
    useDevice(seed, driftPerMille);
    freshOf(healthyFrames, 0);
    assertEquals(0, freshOf(20_000, delay));
    freshOf(delay, 0); // the queue drains
    assertEquals(100, freshOf(100, 0));
  }

  @Test
  void aGrowingQueueIsLateForAsLongAsItGrowsAndAfterwards() {
    freshOf(100, 0);
    for (int i = 1; i <= 100; i++) assertEquals(i <= 3 ? 1 : 0, freshOf(1, 0.3 * i), "frame " + i);
    assertEquals(0, freshOf(1000, 30));
  }

  @Test
  void aLongOutageLeavesRoomForAChangeOfRate() {
    freshOf(100, 0);
    next += 36_000;
    assertEquals(100, freshOf(100, 0.03 * 36_000));
  }

  @Test
  void aSlowRoundTripMakesEvenTheFirstFrameLate() {
    gate.roundTrip(2 * PERIOD + 1);
    assertEquals(0, freshOf(1000, 15));
    gate.roundTrip(2 * PERIOD);
    freshOf(15, 0);
    assertEquals(10, freshOf(10, 0));
  }

  @Test
  void aRoundTripFindsADelayThatGrowsAsSlowlyAsDrift() {
    for (int i = 0; i < 1000; i++) {
      gate.roundTrip(i * PERIOD / 50);
      assertEquals(i <= 100 ? 1 : 0, freshOf(1, i / 50.0), "frame " + i);
    }
  }

  @Test
  void aQuickRoundTripClearsOnlyADelayThatASlowOneExplained() {
    freshOf(50, 0);
    gate.roundTrip(15 * PERIOD);
    assertEquals(0, freshOf(50, 15));
    gate.roundTrip(3 * PERIOD / 2);
    freshOf(40, 1.5);
    assertEquals(50, freshOf(50, 1.5));

    assertEquals(0, freshOf(50, 15)); // beyond the broker, where no round trip reaches
    gate.roundTrip(15 * PERIOD);
    freshOf(50, 15);
    gate.roundTrip(0);
    assertEquals(0, freshOf(1000, 15));
  }

  @Test
  void aNewBroadcasterMayKeepAnotherTimeButCannotExcuseADelay() {
    freshOf(50, 0);
    sender++; // it resumed by a time of day that had been set back
    assertTrue(freshOf(50, 10) >= 50 - 24, "it takes at most three windows of eight frames");
    assertEquals(0, freshOf(50, 25));
    sender++;
    assertEquals(0, freshOf(1000, 25));
  }
}
