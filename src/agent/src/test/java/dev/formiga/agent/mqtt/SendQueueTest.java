package dev.formiga.agent.mqtt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** An outbox on a modelled uplink that queues without limit, under virtual time. */
class SendQueueTest {
  private static final long MILLI = 1_000_000;
  private static final int BATCH = 16 << 10;
  private static final int CAPACITY = 8 << 20;

  private record Arrival(String topic, int number, long age) {}

  private static final class Uplink implements SendQueue.PacketWriter {
    long now;
    long bytesPerSecond;
    long delay;
    long free;
    final Queue<Long> answers = new ArrayDeque<>();
    final List<Arrival> arrivals = new ArrayList<>();
    final Probes probes = new Probes(() -> now);
    final SendQueue queue;

    Uplink(long bytesPerSecond, long delayMillis, int capacity) {
      this.bytesPerSecond = bytesPerSecond;
      this.delay = delayMillis * MILLI;
      queue = new SendQueue(this, probes, () -> now, capacity);
      queue.probe();
      pass(delayMillis + 1);
    }

    @Override
    public void publish(String topic, byte[] message) {
      free = Math.max(free, now) + message.length * 1000L * MILLI / bytesPerSecond;
      ByteBuffer fields = ByteBuffer.wrap(message);
      arrivals.add(new Arrival(topic, fields.getInt(), free - fields.getLong()));
    }

    @Override
    public void ping() {
      answers.add(Math.max(free, now) + delay);
    }

    void send(String topic, int number, int bytes) {
      byte[] message = ByteBuffer.allocate(bytes).putInt(number).putLong(now).array();
      queue.send(topic, message, topic.equals("frame"));
    }

    void pass(long millis) {
      for (long i = 0; i < millis; i++) {
        now += MILLI;
        while (!answers.isEmpty() && answers.peek() <= now) {
          answers.remove();
          queue.answered();
        }
        if (now % (2000 * MILLI) == 0) queue.probe();
      }
    }

    List<Integer> numbers(String topic) {
      return arrivals.stream().filter(a -> a.topic.equals(topic)).map(Arrival::number).toList();
    }
  }

  @Property(tries = 20, seed = "1")
  void aBurstThatTheUplinkCanCarryArrivesWholeAndInOrder(
      @ForAll @IntRange(min = 1, max = 200) int delayMillis,
      @ForAll @IntRange(min = 10, max = 1000) int megabytesPerSecond) {
    Uplink link = new Uplink(megabytesPerSecond * 1_000_000L, delayMillis, CAPACITY);
    int batches = 450; // This is one step of 100,000 agents.
    for (int i = 0; i < batches; i++) link.send("action", i, BATCH);
    link.pass(5000);
    assertEquals(IntStream.range(0, batches).boxed().toList(), link.numbers("action"));
  }

  @Test
  void anOverloadedUplinkStaysBusyWithAShortQueueAndCarriesEveryTopic() {
    int rate = 50_000;
    Uplink link = new Uplink(rate, 20, CAPACITY);
    for (int i = 0; i < 3000; i++) {
      link.send("action", i, BATCH);
      if (i % 100 == 0) link.send("status", i, 200);
      link.pass(20);
      // The least window, the message that crosses its edge and one more that a probe has yet to
      // confirm take 1 s at this rate, and the credit adds 0.28 s.
      assertTrue(link.probes.roundTrip() < 1280 * MILLI, "at " + i);
    }
    link.pass(2000);
    assertEquals(30, link.numbers("status").size());
    assertTrue(link.numbers("action").size() * BATCH >= 60 * rate);
    assertTrue(link.arrivals.stream().allMatch(a -> a.age < SendQueue.MAX_WAIT + 1280 * MILLI));
  }

  @Test
  void aStalledUplinkKeepsTheNewestMessagesThatFitAndOnlyTheNewestFrame() {
    Uplink link = new Uplink(1_000_000_000, 1, 10 * BATCH);
    for (int i = 0; i < 1000; i++) {
      link.send("action", i, BATCH);
      link.send("frame", i, 50);
    }
    link.pass(100);
    assertEquals(List.of(0, 991, 992, 993, 994, 995, 996, 997, 998, 999), link.numbers("action"));
    assertEquals(List.of(999), link.numbers("frame"));
    assertEquals(990 + 999, link.queue.dropped());
  }

  @Test
  void framesAreNotHeldBackByADelayThatGrowsAndStays() {
    Uplink link = new Uplink(1_000_000, 1, CAPACITY);
    link.delay = 3000 * MILLI;
    for (int i = 0; i < 600; i++) {
      link.send("frame", i, 60);
      link.pass(50);
    }
    assertEquals(600, link.numbers("frame").size());
    assertEquals(3000 * MILLI, link.probes.latest());
  }

  @Test
  void theRoundTripIsTheLatestAnswerOrTheAgeOfAnOlderProbe() {
    Uplink link = new Uplink(1_000_000, 30, CAPACITY);
    assertEquals(30 * MILLI, link.probes.roundTrip());
    link.delay = 500 * MILLI;
    link.queue.probeIfIdle();
    link.pass(10);
    assertEquals(30 * MILLI, link.probes.roundTrip());
    link.queue.probeIfIdle();
    link.pass(90);
    assertEquals(100 * MILLI, link.probes.roundTrip());
    assertEquals(1, link.answers.size());
    link.pass(1000);
    assertEquals(500 * MILLI, link.probes.roundTrip());
  }
}
