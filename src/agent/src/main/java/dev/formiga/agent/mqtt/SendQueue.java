package dev.formiga.agent.mqtt;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Sends one connection's QoS 0 messages no faster than the broker receives them, and its probes.
 *
 * <p>Paho, the kernel and the routers would each queue whatever they were given, and every later
 * message would wait behind it. So only a window of bytes may be on their way, and the answer to a
 * probe confirms the bytes that were sent before it. The window is 16 KiB plus about what was
 * confirmed in the last 1.5 × (the idle round trip) + 0.25 s. It therefore doubles with each round
 * trip while the uplink keeps up, and otherwise holds the delay near that time.
 *
 * <p>Messages that do not fit the window wait here, where topics take turns, and where the oldest
 * are dropped when they are too old or too many. Any thread may call it.
 */
final class SendQueue {
  /** Writes packets to the broker, in order. Its methods never block. */
  interface PacketWriter {
    void publish(String topic, byte[] message);

    void ping();
  }

  static final int MIN_WINDOW = 16 << 10;
  static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(5);

  private static final long SPARE_DELAY = TimeUnit.MILLISECONDS.toNanos(250);

  /** A probe with no more bytes than this ahead of it measures an idle link. */
  private static final int IDLE_BYTES = 1024;

  /** About what a waiting message takes in memory, beside its own bytes. */
  private static final int OVERHEAD = 64;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record QueuedMessage(byte[] message, long since) {}

  /** The bytes sent before a probe, and the largest message among those since the last probe. */
  private record ProbeMark(long sent, int largest, boolean idle) {}

  private final PacketWriter writer;
  private final Probes probes;
  private final LongSupplier clock;
  private final long capacity;
  private final Map<String, Queue<QueuedMessage>> waiting = new LinkedHashMap<>();
  private final Queue<ProbeMark> marks = new ArrayDeque<>();
  private long waitingBytes;
  private long sent;
  private long probed;
  private long confirmed;
  private int largest;
  private long idleRoundTrip;
  private double credit;
  private long creditedAt;
  private long dropped;
  private long probesSent;

  /** Creates a queue in which at most {@code capacity} bytes wait. The clock gives nanoseconds. */
  SendQueue(PacketWriter writer, Probes probes, LongSupplier clock, long capacity) {
    this.writer = writer;
    this.probes = probes;
    this.clock = clock;
    this.capacity = capacity;
    this.creditedAt = clock.getAsLong();
  }

  /**
   * Sends a message, or lets it wait, after dropping its topic's older ones if it replaces them.
   */
  synchronized void send(String topic, byte[] message, boolean replaces) {
    if (isClear()) {
      write(topic, message);
      return;
    }
    while (replaces && waiting.containsKey(topic)) dropOldest(topic);
    while (!waiting.isEmpty() && waitingBytes + message.length + OVERHEAD > capacity) {
      dropOldest(waiting.containsKey(topic) ? topic : nextTopic());
    }
    waiting
        .computeIfAbsent(topic, first -> new ArrayDeque<>())
        .add(new QueuedMessage(message.clone(), clock.getAsLong()));
    waitingBytes += message.length + OVERHEAD;
    probeUnconfirmed();
  }

  /** Whether a message would be sent at once. */
  synchronized boolean isClear() {
    return waiting.isEmpty() && hasRoom();
  }

  /** Sends a probe, which also keeps the broker from giving up on this client. */
  synchronized void probe() {
    marks.add(new ProbeMark(sent, largest, sent - confirmed <= IDLE_BYTES));
    probed = sent;
    largest = 0;
    probesSent++;
    probes.sent();
    writer.ping();
  }

  /** Sends a probe, unless one is unanswered. */
  synchronized void probeIfIdle() {
    if (marks.isEmpty()) probe();
  }

  /** Takes the answer to the oldest probe, and sends what now fits the window. */
  synchronized void answered() {
    ProbeMark mark = marks.poll();
    if (mark == null) return;
    probes.answered();
    if (mark.idle || probes.latest() < idleRoundTrip) idleRoundTrip = probes.latest();
    credit = credit() + (double) (mark.sent - confirmed);
    creditedAt = clock.getAsLong();
    confirmed = mark.sent;
    dropExpired();
    while (!waiting.isEmpty() && hasRoom()) {
      String topic = nextTopic();
      write(topic, takeOldest(topic));
      Queue<QueuedMessage> rest = waiting.remove(topic);
      if (rest != null) waiting.put(topic, rest);
    }
    if (!waiting.isEmpty()) probeUnconfirmed();
    notifyAll();
  }

  /** How many probes it has sent. */
  synchronized long probesSent() {
    return probesSent;
  }

  /**
   * Takes so many of the first probes as answered, since the broker has answered a later packet.
   */
  synchronized void answeredUpTo(long count) {
    while (probesSent - marks.size() < count) answered();
  }

  /** Drops what has waited too long. */
  synchronized void dropExpired() {
    long now = clock.getAsLong();
    for (var topics = waiting.values().iterator(); topics.hasNext(); ) {
      Queue<QueuedMessage> queue = topics.next();
      while (!queue.isEmpty() && now - queue.element().since > MAX_WAIT) {
        waitingBytes -= queue.remove().message.length + OVERHEAD;
        dropped++;
      }
      if (queue.isEmpty()) topics.remove();
    }
  }

  /** How many messages it has dropped. */
  synchronized long dropped() {
    return dropped;
  }

  /** The bytes of the largest message that must cross the link before the next answer can come. */
  synchronized int largestAhead() {
    return marks.isEmpty() ? 0 : marks.element().largest;
  }

  /** Waits until the broker has received every message, for at most so many nanoseconds. */
  synchronized void flush(long timeout) throws InterruptedException {
    long end = clock.getAsLong() + timeout;
    for (long left = timeout; confirmed < sent && left > 0; left = end - clock.getAsLong()) {
      probeUnconfirmed();
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }

  private void write(String topic, byte[] message) {
    writer.publish(topic, message);
    sent += topic.length() + message.length;
    largest = Math.max(largest, message.length);
    if (sent - probed >= MIN_WINDOW / 4 && sent - probed >= window() / 4) probe();
  }

  private void probeUnconfirmed() {
    if (probed < sent) probe();
  }

  private boolean hasRoom() {
    return sent - confirmed < MIN_WINDOW || sent - confirmed < window();
  }

  private long window() {
    return MIN_WINDOW + (long) credit();
  }

  /**
   * Returns the confirmed bytes, each decayed exponentially with its age. A steady rate r gives r ×
   * memory.
   */
  private double credit() {
    double memory = 1.5 * (double) idleRoundTrip + SPARE_DELAY;
    return credit * Math.exp((double) (creditedAt - clock.getAsLong()) / memory);
  }

  private String nextTopic() {
    return waiting.keySet().iterator().next();
  }

  private void dropOldest(String topic) {
    var unused = takeOldest(topic);
    dropped++;
  }

  private byte[] takeOldest(String topic) {
    Queue<QueuedMessage> queue = Objects.requireNonNull(waiting.get(topic));
    byte[] message = queue.remove().message;
    if (queue.isEmpty()) waiting.remove(topic);
    waitingBytes -= message.length + OVERHEAD;
    return message;
  }
}
