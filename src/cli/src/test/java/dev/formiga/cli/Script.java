package dev.formiga.cli;

import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.SafeReason;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.runtime.wire.Frame;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** A seeded, troubled stream of frames in the form that replay.c reads, and Java's answer to it. */
final class Script implements Sensor, Actuator {
  static final int ACT = 1;
  static final int SAFE = 2;
  static final int RELEASE = 3;

  private static final int POLL = 0;
  private static final int RECEIVE = 1;
  private static final int RETAINED = 2;
  private static final int HALT = 3;
  private static final int GO = 4;
  private static final int SLOW_ROUND_TRIP = 5;
  private static final int QUICK_ROUND_TRIP = 6;
  private static final int END = 7;
  private static final byte[] NOTHING = {};

  /** For each call of the actuator: the event's number, the outcome, the step and the action. */
  final List<double[]> expected = new ArrayList<>();

  final Receiver receiver;

  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 23).order(ByteOrder.LITTLE_ENDIAN);
  private final List<byte[]> sent = new ArrayList<>();
  private final Controller controller;
  private final SplittableRandom dice;
  private final Agent agent;
  private final boolean[] blocked;
  private double[] state;
  private int events;
  private long micros = (1L << 32) - 2_000_000; // the device's clock soon wraps around
  private long tick = micros;
  private long period = 100_000;
  private long lag;
  private boolean slowLink;
  private double clockRate = 1;
  private int run = 7;
  private int term = 1;
  private int sender = 9;
  private int sequence = Integer.MAX_VALUE - 20;
  private long step;

  Script(Controller controller, int ticks, long seed) {
    this.controller = controller;
    this.dice = new SplittableRandom(seed);
    this.blocked = new boolean[controller.actions().size()];
    this.receiver = new Receiver(controller, () -> 1000 * micros, Duration.ZERO);
    this.agent = new Agent(receiver, this, this, new Xorshift());
    bytes.putInt((int) micros);
    event(POLL, NOTHING);
    for (int i = 0; i < ticks; i++) tick();
    bytes.put((byte) END);
  }

  byte[] bytes() {
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  long count(int outcome) {
    return expected.stream().filter(call -> call[1] == outcome).count();
  }

  @Override
  public void apply(long at, double[] action, boolean safe) {
    double[] call = {events, safe ? SAFE : ACT, (int) at};
    call = Arrays.copyOf(call, 3 + action.length);
    System.arraycopy(action, 0, call, 3, action.length);
    expected.add(call);
  }

  @Override
  public void release(long at) {
    expected.add(new double[] {events, RELEASE, (int) at});
  }

  @Override
  public boolean read(double[] into, boolean[] blockedNow) {
    System.arraycopy(blocked, 0, blockedNow, 0, blocked.length);
    return read(into);
  }

  @Override
  public boolean read(double[] into) {
    if (state != null) System.arraycopy(state, 0, into, 0, into.length);
    return state != null;
  }

  private void tick() {
    upheaval();
    tick += (long) (period * clockRate);
    micros = Math.max(micros, tick + lag + dice.nextLong(period / 4));
    byte[] message = fill(frame()).encode();
    sent.add(message);
    if (!oneIn(10)) event(oneIn(40) ? RETAINED : RECEIVE, oneIn(30) ? damage(message) : message);
    if (oneIn(15)) event(RECEIVE, sent.get(Math.max(0, sent.size() - 1 - dice.nextInt(40))));
    if (oneIn(40)) event(RECEIVE, frame().putNothing(Frame.Kind.PAUSED).encode());
    if (oneIn(40)) event(RECEIVE, fill(frame().meantFor(5)).encode());
    if (oneIn(60)) event(RECEIVE, fill(frame().from(3, term - 1, dice.nextInt())).encode());
    if (oneIn(60)) event(RECEIVE, frame().putState(1, 2, 3, 4, 5, 6, 7).encode());
    if (oneIn(60)) event(HALT, NOTHING);
    if (oneIn(6)) event(GO, NOTHING);
    if (oneIn(100)) event(SLOW_ROUND_TRIP, NOTHING);
    if (slowLink && oneIn(6)) event(QUICK_ROUND_TRIP, NOTHING);
    micros += period / 2;
    if (oneIn(3)) event(POLL, NOTHING);
    sequence++;
    step++;
  }

  /** Outages, queues that drain, longer paths, drift, takeovers, new runs and new rates. */
  private void upheaval() {
    for (int lost = oneIn(30) ? dice.nextInt(8) : 0; lost > 0; lost--, sequence++, step++) {
      tick += period;
      micros = Math.max(micros, tick + lag);
      event(POLL, NOTHING);
    }
    if (oneIn(50)) micros += dice.nextLong(4 * period);
    if (oneIn(200)) lag = dice.nextLong(4 * period);
    if (oneIn(30)) lag = 0;
    if (oneIn(200)) clockRate = dice.nextDouble(0.95, 1.05);
    if (oneIn(400)) {
      int missed = dice.nextInt(60, 200);
      tick += missed * period;
      sequence += missed;
    }
    if (oneIn(80)) {
      term += dice.nextInt(2);
      sender = dice.nextInt();
    }
    if (oneIn(step > controller.law().steps() ? 10 : 60)) {
      run = dice.nextInt();
      step = 0;
    }
    if (oneIn(300)) period = dice.nextLong(10_000, 300_000);
  }

  private Frame frame() {
    Frame frame = new Frame().from(run, term, sender).at(sequence, step, 1000 * period);
    return frame.meantFor(Frame.prefix(controller.digest()));
  }

  private Frame fill(Frame frame) {
    if (oneIn(25)) {
      Frame.Kind idle = List.of(Frame.Kind.values()).get(dice.nextInt(5));
      if (!idle.endsRun() || oneIn(4)) return frame.putNothing(idle);
    }
    if (oneIn(4)) return frame.putState(point());
    if (oneIn(3)) return frame.putTilt(oneIn(10) ? 1e30 : dice.nextGaussian(0, 3));
    if (oneIn(2) || !(controller.law() instanceof FiniteLaw)) {
      return frame.putNothing(Frame.Kind.CLOCK);
    }
    double[] chances = dice.doubles(controller.actions().size()).toArray();
    if (chances.length > 1) chances[dice.nextInt(chances.length)] *= dice.nextInt(2);
    double sum = Arrays.stream(chances).sum();
    return frame.putLaw(Arrays.stream(chances).map(chance -> chance / sum).toArray());
  }

  private byte[] damage(byte[] message) {
    byte[] damaged = Arrays.copyOf(message, oneIn(2) ? message.length : 1 + dice.nextInt(60));
    damaged[dice.nextInt(damaged.length)] ^= (byte) (1 << dice.nextInt(8));
    return damaged;
  }

  private double[] point() {
    Space states = controller.states();
    double[] point =
        states.size() == 0
            ? dice.doubles(states.dimension(), -3, 3).toArray()
            : states.point(dice.nextInt(states.size()));
    for (int i = 0; i < point.length; i++) {
      if (oneIn(5)) point[i] += dice.nextGaussian(0, oneIn(3) ? 10 : 0.3);
      if (oneIn(100)) point[i] = oneIn(2) ? Double.NaN : -1e30;
      point[i] = (float) point[i];
    }
    return point;
  }

  private void event(int op, byte[] message) {
    state = oneIn(20) ? null : point();
    bytes.put((byte) op).putInt((int) micros).put((byte) (state == null ? 0 : 1));
    for (int i = 0; state != null && i < state.length; i++) bytes.putFloat((float) state[i]);
    if (controller.actions() instanceof NamedSpace) block(message);
    bytes.put((byte) message.length).put(message);
    if (op == HALT || op == GO) receiver.suspend(op == HALT ? SafeReason.STOPPED : null);
    if (op >= SLOW_ROUND_TRIP) slowLink = op == SLOW_ROUND_TRIP;
    receiver.roundTrip(slowLink ? 500_000_000 : 1_000_000);
    if (op == RECEIVE || op == RETAINED) receiver.receive(message, op == RETAINED);
    agent.poll();
    events++;
  }

  /** An agent reads no sensor on a frame that holds the state or the law, so nothing is blocked. */
  private void block(byte[] message) {
    Frame frame = new Frame();
    boolean sensed =
        !frame.decode(message)
            || (frame.kind() != Frame.Kind.STATE && frame.kind() != Frame.Kind.LAW);
    for (int u = 0; u < blocked.length; u++) {
      blocked[u] = sensed && oneIn(4);
      bytes.put((byte) (blocked[u] ? 1 : 0));
    }
  }

  private boolean oneIn(int times) {
    return dice.nextInt(times) == 0;
  }

  /** The bits, and the stand-ins for normal numbers, that replay.c gives the header. */
  private static final class Xorshift implements RandomGenerator {
    private int bits = (int) 2463534242L;

    @Override
    public long nextLong() {
      bits ^= bits << 13;
      bits ^= bits >>> 17;
      bits ^= bits << 5;
      return (long) bits << 32;
    }

    @Override
    public double nextGaussian() {
      return (nextLong() >>> 40) / 4194304.0 - 2;
    }
  }
}
