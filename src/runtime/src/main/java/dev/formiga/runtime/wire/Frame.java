package dev.formiga.runtime.wire;

import dev.formiga.runtime.law.FixedPointCdf;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;

/**
 * One step's message to a whole fleet: a reusable view of its bytes, which docs/wire.md explains.
 * Numbers are little-endian. It serves one thread, and allocates only to grow.
 *
 * <pre>
 * 0      1      2       4     8      12       16         20       24     32       40
 * | 0xF1 | kind | count | run | term | sender | sequence | period | step | digest | 4·count | CRC-32 4 |
 * </pre>
 */
public final class Frame {
  /** What a frame says. The ordinal is the byte on the wire. */
  public enum Kind {
    /** The operator stopped the run. */
    STOPPED,
    /** The operator paused the run. */
    PAUSED,
    /** The run is past its last step. */
    FINISHED,
    /** The run has not begun, for want of a first reading. */
    WAITING,
    /** The run goes on, but this step has nothing to act on. */
    BLIND,
    /** Act on your own state. */
    CLOCK,
    /** Act on this shared state: a 32-bit float for each variable. */
    STATE,
    /** Draw from this distribution: a row of {@link FixedPointCdf}. */
    LAW,
    /** Act on your own state, under this feedback ζ: one 32-bit float. */
    TILT;

    /** Whether it tells agents to take the safe action. */
    @SuppressWarnings("EnumOrdinal") // Agents ask at every step, and compareTo is slower.
    public boolean isIdle() {
      return ordinal() < CLOCK.ordinal();
    }

    /** Whether it says that the run is over for good. */
    public boolean endsRun() {
      return this == STOPPED || this == FINISHED;
    }
  }

  /** The first byte of every frame. */
  private static final int VERSION = 0xF1;

  /** The most values in a payload. */
  public static final int MAX_VALUES = 1024;

  /** The shortest period, in nanoseconds. */
  public static final long MIN_PERIOD = 100_000;

  /** The longest period, in nanoseconds: an hour. */
  public static final long MAX_PERIOD = 3_600_000_000_000L;

  private static final int KIND = 1;
  private static final int COUNT = 2;
  private static final int RUN = 4;
  private static final int TERM = 8;
  private static final int SENDER = 12;
  private static final int SEQUENCE = 16;
  private static final int PERIOD = 20;
  private static final int STEP = 24;
  private static final int DIGEST = 32;
  private static final int PAYLOAD = 40;
  private static final int EMPTY = PAYLOAD + Integer.BYTES;

  private static final Kind[] KINDS = Kind.values();
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final CRC32 crc = new CRC32();
  private byte[] bytes = new byte[EMPTY + 2 * Integer.BYTES];
  private int[] totals = {};

  /** An empty {@link Kind#STOPPED} frame. */
  public Frame() {
    bytes[0] = (byte) VERSION;
  }

  /** What frames call a controller: the first 8 bytes of its digest, as a big-endian number. */
  public static long prefix(String digest) {
    return HexFormat.fromHexDigitsToLong(digest, 0, 2 * Long.BYTES);
  }

  /** Takes a copy of a message. Returns false, with this frame unspecified, if it is malformed. */
  public boolean decode(byte[] message) {
    if (message.length < EMPTY || message[0] != (byte) VERSION) return false;
    if (message[KIND] < 0 || message[KIND] >= KINDS.length) return false;
    int count = countOf(message);
    if (count > MAX_VALUES || message.length != EMPTY + Integer.BYTES * count) return false;
    copy(message, message.length);
    if (get(length() - Integer.BYTES) != checksum()) return false;
    return period() >= MIN_PERIOD && period() <= MAX_PERIOD && step() >= 0 && payloadIsSound();
  }

  /** The message, in a new array. */
  public byte[] encode() {
    set(length() - Integer.BYTES, checksum());
    return Arrays.copyOf(bytes, length());
  }

  /** Becomes a copy of another frame. */
  public void copyFrom(Frame other) {
    copy(other.bytes, other.length());
  }

  /** What the frame says. */
  public Kind kind() {
    return KINDS[bytes[KIND]];
  }

  /** The number of values in the payload. */
  public int count() {
    return countOf(bytes);
  }

  /** The random id of the run, which failover and restarts keep. */
  public int run() {
    return get(RUN);
  }

  /** A number that grows at each takeover. */
  public int term() {
    return get(TERM);
  }

  /** The random id of the broadcaster process. */
  public int sender() {
    return get(SENDER);
  }

  /** The broadcaster's count of periods, sent or not, so it is also its clock. It wraps around. */
  public int sequence() {
    return get(SEQUENCE);
  }

  /** Nanoseconds a step: a whole number of microseconds. */
  public long period() {
    return 1000 * Integer.toUnsignedLong(get(PERIOD));
  }

  /** The step of the run. It keeps counting when a schedule repeats. */
  public long step() {
    return getLong(STEP);
  }

  /** The {@link #prefix} of the controller that the frame is meant for. */
  public long digest() {
    return Long.reverseBytes(getLong(DIGEST));
  }

  /** Whether this frame's sender takes precedence over another broadcaster. */
  public boolean outranks(int otherTerm, int otherSender) {
    int byTerm = Integer.compareUnsigned(term(), otherTerm);
    return byTerm != 0 ? byTerm > 0 : Integer.compareUnsigned(sender(), otherSender) > 0;
  }

  /** A coordinate of a {@link Kind#STATE} frame. */
  public double value(int index) {
    return Float.intBitsToFloat(total(index));
  }

  /** The feedback ζ of a {@link Kind#TILT} frame, and 0 for any other. */
  public double zeta() {
    return kind() == Kind.TILT ? value(0) : 0;
  }

  /** An action's probability in a {@link Kind#LAW} frame. */
  public double probability(int action) {
    int upper = action == count() ? FixedPointCdf.ONE : total(action);
    return (upper - (action == 0 ? 0 : total(action - 1))) / (double) FixedPointCdf.ONE;
  }

  /** The action that a {@link FixedPointCdf#draw} picks from a {@link Kind#LAW} frame. */
  public int pick(int draw) {
    int action = 0;
    for (int i = count() - 1; i >= 0; i--) action += total(i) <= draw ? 1 : 0;
    return action;
  }

  /** Sets the run, the term and the sender. */
  public Frame from(int run, int term, int sender) {
    set(RUN, run);
    set(TERM, term);
    set(SENDER, sender);
    return this;
  }

  /** Sets the sequence number, the step, and the period in nanoseconds. */
  public Frame at(int sequence, long step, long period) {
    set(SEQUENCE, sequence);
    set(PERIOD, (int) (period / 1000));
    setLong(STEP, step);
    return this;
  }

  /** Names the controller, by its {@link #prefix}. */
  public Frame meantFor(long digest) {
    setLong(DIGEST, Long.reverseBytes(digest));
    return this;
  }

  /** Carries no payload: an idle kind, or {@link Kind#CLOCK}. */
  public Frame putNothing(Kind kind) {
    return begin(kind, 0);
  }

  /** Carries a shared plant's state. */
  public Frame putState(double... state) {
    begin(Kind.STATE, state.length);
    for (int i = 0; i < state.length; i++) put(i, Float.floatToIntBits((float) state[i]));
    return this;
  }

  /** Carries the feedback ζ. */
  public Frame putTilt(double zeta) {
    begin(Kind.TILT, 1).put(0, Float.floatToIntBits((float) zeta));
    return this;
  }

  /** Carries the probability of each action. They sum to 1, and a 0 stays exactly 0. */
  public Frame putLaw(double... probabilities) {
    int count = probabilities.length - 1;
    begin(Kind.LAW, count);
    if (totals.length < count) totals = new int[count];
    FixedPointCdf.fill(probabilities, probabilities.length, totals, 0, count);
    for (int u = 0; u < count; u++) put(u, totals[u]);
    return this;
  }

  /** Whether the payload fits the kind: its numbers are finite, or its totals a distribution. */
  public boolean payloadIsSound() {
    Kind kind = kind();
    if (kind == Kind.TILT && count() != 1) return false;
    if (kind.compareTo(Kind.CLOCK) <= 0) return count() == 0;
    for (int i = 0; i < count(); i++) {
      boolean sound =
          kind == Kind.LAW
              ? total(i) >= (i == 0 ? 0 : total(i - 1)) && total(i) <= FixedPointCdf.ONE
              : Double.isFinite(value(i));
      if (!sound) return false;
    }
    return true;
  }

  private Frame begin(Kind kind, int count) {
    if (count > MAX_VALUES) {
      throw new IllegalArgumentException("a frame holds at most " + MAX_VALUES + " values");
    }
    @SuppressWarnings("EnumOrdinal") // the wire format is defined by it
    int code = kind.ordinal();
    set(0, VERSION | code << 8 | count << 16);
    if (bytes.length < length()) bytes = Arrays.copyOf(bytes, length());
    return this;
  }

  private void copy(byte[] source, int length) {
    if (bytes.length < length) bytes = new byte[length];
    System.arraycopy(source, 0, bytes, 0, length);
  }

  private static int countOf(byte[] message) {
    return (message[COUNT] & 0xFF) | (message[COUNT + 1] & 0xFF) << 8;
  }

  private int length() {
    return EMPTY + Integer.BYTES * count();
  }

  private int checksum() {
    crc.reset();
    crc.update(bytes, 0, length() - Integer.BYTES);
    return (int) crc.getValue();
  }

  private int total(int index) {
    return get(PAYLOAD + Integer.BYTES * index);
  }

  private void put(int index, int bits) {
    set(PAYLOAD + Integer.BYTES * index, bits);
  }

  private int get(int offset) {
    return (int) INT.get(bytes, offset);
  }

  private void set(int offset, int value) {
    INT.set(bytes, offset, value);
  }

  private long getLong(int offset) {
    return Integer.toUnsignedLong(get(offset)) | (long) get(offset + Integer.BYTES) << 32;
  }

  private void setLong(int offset, long value) {
    set(offset, (int) value);
    set(offset + Integer.BYTES, (int) (value >>> 32));
  }
}
