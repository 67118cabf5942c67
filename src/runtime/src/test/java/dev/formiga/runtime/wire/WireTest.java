package dev.formiga.runtime.wire;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.law.FixedPointCdf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WireTest {
  private static final long PERIOD = 100_000_000;

  private final FrameGate gate = new FrameGate(0);

  private static Frame frame(int sequence, long step) {
    return new Frame().from(1, 1, 5).at(sequence, step, PERIOD).putNothing(Frame.Kind.CLOCK);
  }

  private FrameVerdict admit(int step, long arrival) {
    return gate.admit(frame(step, step), arrival);
  }

  @Test
  void theBytesAreThoseOfTheManual() {
    ByteBuffer wanted = ByteBuffer.allocate(48).order(ByteOrder.LITTLE_ENDIAN);
    wanted
        .put((byte) 0xF1)
        .put((byte) 6)
        .putShort((short) 1)
        .putInt(-2)
        .putInt(3)
        .putInt(4)
        .putInt(5);
    wanted
        .putInt(100_000)
        .putLong(1L << 40)
        .put(HexFormat.of().parseHex("f123456789abcdef"))
        .putFloat(3.25f);
    CRC32 crc = new CRC32();
    crc.update(wanted.array(), 0, 44);
    wanted.putInt((int) crc.getValue());
    Frame frame =
        new Frame()
            .from(-2, 3, 4)
            .at(5, 1L << 40, PERIOD)
            .meantFor(Frame.prefix("f123456789abcdef00"));
    assertArrayEquals(wanted.array(), frame.putState(3.25).encode());
  }

  @Test
  void everyFlippedBitAndEveryOtherLengthIsMalformed() {
    byte[] good = frame(1, 1).putState(1, 2, 3).encode();
    Frame view = new Frame();
    for (int bit = 0; bit < 8 * good.length; bit++) {
      byte[] bad = good.clone();
      bad[bit / 8] ^= (byte) (1 << bit % 8);
      assertFalse(view.decode(bad), "bit " + bit);
    }
    for (int length = 0; length < 2 * good.length; length++) {
      assertEquals(length == good.length, view.decode(Arrays.copyOf(good, length)));
    }
  }

  @Test
  void aLawFrameNeverPicksAnActionWithNoChance() {
    Frame frame = new Frame().putLaw(0, 0.25, 0, 0.75 - 1e-7, 0);
    assertEquals(1, frame.pick(0));
    assertEquals(1, frame.pick(FixedPointCdf.ONE / 4 - 1));
    assertEquals(3, frame.pick(FixedPointCdf.ONE / 4));
    assertEquals(3, frame.pick(FixedPointCdf.ONE - 1));
  }

  @Test
  void twoStragglersMakeNoSteadyDelay() {
    admit(0, 0);
    assertEquals(FrameVerdict.LATE, admit(1, 6 * PERIOD));
    assertEquals(FrameVerdict.LATE, admit(21, 26 * PERIOD));
  }

  @Test
  void followsOneBroadcasterAtATime() {
    admit(0, 0);
    assertEquals(FrameVerdict.RIVAL, gate.admit(frame(1, 1).from(1, 1, 4), PERIOD));
    assertEquals(FrameVerdict.FRESH, gate.admit(frame(1, 1).from(1, 2, 4), PERIOD));
    assertEquals(FrameVerdict.RIVAL, admit(2, 2 * PERIOD));
    assertEquals(FrameVerdict.RIVAL, admit(3, 3 * PERIOD));
    assertEquals(
        FrameVerdict.FRESH, admit(4, 4 * PERIOD)); // the other has been silent for the timeout
  }

  @Test
  void aRunThatIsOverHasNoMoreSteps() {
    for (Frame.Kind end : List.of(Frame.Kind.STOPPED, Frame.Kind.FINISHED)) {
      FrameGate own = new FrameGate(0);
      own.admit(frame(0, 0), 0);
      own.admit(frame(1, 1).putNothing(end), PERIOD);
      assertEquals(FrameVerdict.REPEATED, own.admit(frame(2, 2).from(1, 2, 6), 2 * PERIOD));
      assertEquals(FrameVerdict.FRESH, own.admit(frame(3, 0).from(2, 2, 6), 3 * PERIOD));
    }
  }

  @Test
  void anOldRunsFramesDoNotComeBack() {
    admit(7, 0);
    assertEquals(FrameVerdict.FRESH, gate.admit(frame(0, 0).from(2, 1, 9), PERIOD));
    assertEquals(FrameVerdict.REPEATED, admit(7, 50 * PERIOD));
  }

  @Property(seed = "1")
  void stepsOnlyGoForwardHoweverFramesAreShuffled(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    FrameGate shuffled = new FrameGate(0);
    int last = -1;
    for (int tick = 5; tick < 200; tick++) {
      int step = tick - random.nextInt(5);
      Frame frame = frame(step, step).from(1, 1 + random.nextInt(2), random.nextInt(2));
      if (shuffled.admit(frame, tick * PERIOD) != FrameVerdict.FRESH) continue;
      assertTrue(step > last);
      last = step;
    }
    assertTrue(last > 100);
  }
}
