package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Subscription;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class LinkTest {
  @TempDir Path folder;
  private final List<String> heard = new CopyOnWriteArrayList<>();

  private void hear(String topic, byte[] message, boolean retained) {
    heard.add(topic + " " + new String(message, UTF_8) + (retained ? " retained" : ""));
    if (message[0] == '!') throw new IllegalStateException("a handler's fault, for the test");
  }

  @ParameterizedTest
  @EnumSource
  void carriesLiveRetainedAndLargeMessagesWithinItsFleet(TestBroker.Kind kind) throws Exception {
    try (TestBroker broker = TestBroker.start(kind, folder)) {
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

  @ParameterizedTest
  @EnumSource
  void startsBeforeItsBrokerAndHearsAgainAfterARestart(TestBroker.Kind kind) throws Exception {
    try (TestBroker absent = TestBroker.plan(kind, folder);
        TestBroker broker = TestBroker.plan(kind, folder);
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
}
