package dev.formiga.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.FrameVerdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.InOrder;

/**
 * Tests what a link, and the agents on it, must do on every broker. A subclass names the broker.
 */
@Timeout(120)
public abstract class BrokerContract {
  private static final long TIMEOUT_MILLIS = Await.PATIENCE.toMillis();
  private static final double[] OFF = {0};
  private static final double[] ON = {1};

  @TempDir Path folder;
  private final List<String> heard = new CopyOnWriteArrayList<>();

  /** Prepares a broker that lets anyone do anything, without starting it. */
  protected abstract TestBroker prepare(Path folder) throws IOException;

  private void hear(String topic, byte[] message, boolean retained) {
    heard.add(topic + " " + new String(message, UTF_8) + (retained ? " retained" : ""));
    if (message[0] == '!') throw new IllegalStateException("a handler's fault, for the test");
  }

  @Test
  void carriesLiveRetainedAndLargeMessagesWithinItsFleet() throws Exception {
    try (TestBroker broker = prepare(folder).start()) {
      Link link = broker.link("ours");
      link.retain("a/old", "1".getBytes(UTF_8)).get();
      Subscription some = link.subscribe("a/+", this::hear);
      Await.until("the retained message comes", () -> heard.size() == 1);
      broker.link("theirs").deliver("a/b", "foreign".getBytes(UTF_8)).get();
      link.retain("a/b", "!".getBytes(UTF_8)).get();
      assertTrue(link.send("a/c", "3".getBytes(UTF_8)));
      Await.until("the live messages come", () -> heard.size() == 3);
      some.close();

      byte[] large = new byte[1 << 20];
      new Random(1).nextBytes(large);
      CompletableFuture<byte[]> echo = new CompletableFuture<>();
      link.subscribe("large", (topic, message, retained) -> echo.complete(message)).ready().get();
      link.send("a/d", "unheard".getBytes(UTF_8));
      broker.link("ours").deliver("large", large).get();
      assertArrayEquals(large, echo.get());
      assertEquals(List.of("a/old 1 retained", "a/b !", "a/c 3"), heard);
    }
  }

  @Test
  void startsBeforeItsBrokerAndHearsAgainAfterARestart() throws Exception {
    try (TestBroker absent = prepare(folder);
        TestBroker broker = prepare(folder);
        Link link = Link.open(LinkOptions.of("f", absent.url(), broker.url()))) {
      link.subscribe("t", this::hear);
      link.addListener(() -> link.send("t", "up".getBytes(UTF_8)));
      assertFalse(link.send("t", "dropped".getBytes(UTF_8)));
      broker.start();
      Await.until("it hears itself", () -> heard.size() == 1);
      broker.stop();
      Await.until("it notices", () -> !link.isConnected());
      assertTrue(link.retain("t", new byte[1]).isCompletedExceptionally());
      broker.start();
      Await.until("it hears itself again", () -> heard.size() == 2);
      assertEquals(List.of("t up", "t up"), heard);
    }
  }

  @Test
  void aMissedRepeatedOrRetainedFrameLeavesAnAgentInStep() throws Exception {
    Actuator pump = mock();
    try (TestBroker broker = prepare(folder).start()) {
      Link link = broker.link("f");
      link.retain(Topics.FRAME, Pumps.frame(3).encode()).get();
      try (Agents agents = startAgent(broker, "a1", pump)) {
        Await.until(
            "the stored frame comes", () -> agents.receiver().count(FrameVerdict.RETAINED) == 1);
        for (long step : new long[] {4, 6, 7, 7, 8}) {
          link.send(Topics.FRAME, Pumps.frame(step).encode());
          verify(pump, timeout(TIMEOUT_MILLIS)).apply(eq(step), any(), eq(false));
        }
      }
    }
    InOrder order = inOrder(pump);
    order.verify(pump).apply(0, OFF, true);
    order.verify(pump).apply(4, OFF, false);
    order.verify(pump).apply(6, OFF, false);
    order.verify(pump).apply(7, ON, false);
    order.verify(pump).apply(8, OFF, false);
    order.verify(pump).apply(8, OFF, true);
    verifyNoMoreInteractions(pump);
  }

  @Test
  void twoAgentsDrawDifferentNumbers() throws Exception {
    List<Double> one = new CopyOnWriteArrayList<>();
    List<Double> other = new CopyOnWriteArrayList<>();
    try (TestBroker broker = prepare(folder).start();
        Agents unusedOne = startAgent(broker, "a1", (step, action, safe) -> one.add(action[0]));
        Agents unusedOther =
            startAgent(broker, "a2", (step, action, safe) -> other.add(action[0]))) {
      Link link = broker.link("f");
      for (int step = 0; step < 200; step++) {
        int actions = step + 2; // The first action is the safe one.
        link.send(Topics.FRAME, Pumps.frame(step).putLaw(0.5, 0.5).encode());
        Await.until("both act", () -> one.size() == actions && other.size() == actions);
      }
    }
    long agreed =
        IntStream.rangeClosed(1, 200).filter(i -> one.get(i).equals(other.get(i))).count();
    // Binomial(200, ½) has σ = 7.07, so 29 is 4.1σ: one seed in 30,000 would miss it.
    assertEquals(100, (double) agreed, 29);
  }

  /** The actuator gets copies, because an agent reuses its array and a mock would keep it. */
  private static Agents startAgent(TestBroker broker, String id, Actuator actuator)
      throws Exception {
    Agents agents = new Agents(broker.link("f"), new Receiver(Pumps.ALTERNATING));
    agents.add(
        Sensor.NONE,
        (step, action, safe) -> actuator.apply(step, action.clone(), safe),
        RandomStreams.replay(1, id));
    agents.start();
    Await.until("the agent listens", () -> agents.isListening() && agents.safe() == 1);
    return agents;
  }
}
