package dev.formiga.agent.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.transport.Transport;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import dev.formiga.testing.TestProxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Links on networks that are slow, or that refuse them. */
@Timeout(90)
class NetworkTest {
  @TempDir Path folder;

  @Test
  void aSlowLinkKnowsItsRoundTripBeforeItsFirstMessageAndStaysUp() throws Exception {
    Duration oneWay = Duration.ofMillis(400);
    try (TestBroker broker = TestBroker.mosquitto(folder).start();
        TestProxy proxy = new TestProxy(broker.port(), oneWay)) {
      broker.link("f").retain("t", new byte[1]).get();
      try (Link link = Link.open(LinkOptions.of("f", proxy.url()))) {
        CompletableFuture<Long> first = new CompletableFuture<>();
        link.subscribe("t", (topic, message, retained) -> first.complete(link.roundTrip()));
        assertTrue(first.get() >= 2 * oneWay.toNanos(), first.get() + " ns");
        Await.until("it is measured again", () -> link.roundTrip() != first.join());
        link.deliver("t", new byte[1]).get();
        assertEquals(1, proxy.connections());
      }
    }
  }

  /** Pings are two seconds apart, so an answer that is matched to the ping before is that late. */
  @Test
  void aPingWhoseAnswerIsLostDoesNotLengthenTheRoundTripForGood() throws Exception {
    long second = Duration.ofSeconds(1).toNanos();
    try (TestBroker broker = TestBroker.mosquitto(folder).start();
        TestProxy proxy = new TestProxy(broker.port(), Duration.ZERO);
        Link link = Link.open(LinkOptions.of("f", proxy.url())).await(Await.PATIENCE)) {
      proxy.dropPingAnswer();
      Await.until("a ping goes unanswered", () -> isAfterPing(link, trip -> trip > second));
      Await.until("the round trip is short again", () -> isAfterPing(link, trip -> trip < second));
      assertEquals(1, proxy.connections());
    }
  }

  private static boolean isAfterPing(Link link, LongPredicate roundTrip) {
    link.measureRoundTrip();
    return roundTrip.test(link.roundTrip());
  }

  @Test
  void aBurstSentJustBeforeClosingArrivesWhole() throws Exception {
    try (TestBroker broker = TestBroker.mosquitto(folder).start()) {
      List<Integer> heard = new CopyOnWriteArrayList<>();
      Transport.Handler note =
          (topic, message, old) -> heard.add(ByteBuffer.wrap(message).getInt());
      broker.link("f").subscribe("t", note).ready().get();
      try (Link link = broker.link("f")) {
        for (int i = 0; i < 100; i++) link.send("t", ByteBuffer.allocate(4096).putInt(i).array());
      }
      Await.until("the last one comes", () -> heard.contains(99));
      assertEquals(IntStream.range(0, 100).boxed().toList(), heard);
    }
  }

  @Test
  void connectionsThatAreClosedAtOnceLeaveNoThread() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    try (TestProxy proxy = new TestProxy(TestBroker.freePort(), Duration.ZERO)) {
      String[] urls = Collections.nCopies(5, proxy.url()).toArray(String[]::new);
      try (Link link = Link.open(LinkOptions.of("f", urls))) {
        Await.until("it has tried each", () -> proxy.connections() > 5 && !link.isConnected());
      }
    }
    Await.until(
        "its threads have ended",
        () -> {
          Set<Thread> added = new HashSet<>(Thread.getAllStackTraces().keySet());
          added.removeAll(before);
          return added.stream().noneMatch(t -> t.getName().matches("(MQTT |formiga-).*"));
        });
  }
}
