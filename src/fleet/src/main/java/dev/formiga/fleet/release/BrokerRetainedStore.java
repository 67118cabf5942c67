package dev.formiga.fleet.release;

import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.status.Waits;
import dev.formiga.runtime.RandomStreams;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The retained messages of a real broker. MQTT never says that nothing is retained, so a read ends
 * when a random marker, sent after the subscription, has come back. A read of one topic ends sooner
 * if its message comes.
 */
public final class BrokerRetainedStore implements RetainedStore {
  private static final int SECONDS_TO_REPLY = 60;
  private static final int SECONDS_TO_FIRST_ECHO = 5;
  private static final int RESEND_MILLIS = 100;
  private static final String NO_ANSWER = "the broker does not answer";

  private final Transport transport;
  private final String echo;

  /** Borrows a transport, and checks that the broker lets it publish a key's releases. */
  public BrokerRetainedStore(Transport transport, String keyId) throws IOException {
    this.transport = transport;
    this.echo = new ReleaseTopics(keyId).echo();
    awaitEcho(
        new CompletableFuture<>(),
        SECONDS_TO_FIRST_ECHO,
        "the broker drops what this user sends.\n  Check that its ACL lets this user deploy.");
  }

  @Override
  public Map<String, byte[]> read(String filter, Action meanwhile) throws IOException {
    Map<String, byte[]> found = new ConcurrentHashMap<>();
    CompletableFuture<Void> done = new CompletableFuture<>();
    Transport.Handler keep =
        (topic, message, retained) -> {
          if (!retained || message.length == 0) return;
          found.put(topic, message);
          if (topic.equals(filter)) done.complete(null);
        };
    try (Subscription reading = transport.subscribe(filter, keep)) {
      meanwhile.run();
      Waits.await(reading.ready(), SECONDS_TO_REPLY, NO_ANSWER);
      if (!done.isDone()) awaitEcho(done, SECONDS_TO_REPLY, NO_ANSWER);
    }
    return new HashMap<>(found);
  }

  @Override
  public void write(String topic, byte[] message) throws IOException {
    Waits.await(transport.retain(topic, message), SECONDS_TO_REPLY, NO_ANSWER);
  }

  /** The marker is sent again and again, since Moquette drops what comes close behind a chunk. */
  @SuppressWarnings("try") // Both resources work by being open.
  private void awaitEcho(CompletableFuture<Void> back, int seconds, String otherwise)
      throws IOException {
    byte[] marker = RandomStreams.newId().getBytes(StandardCharsets.US_ASCII);
    Transport.Handler listen =
        (topic, message, retained) -> {
          if (Arrays.equals(message, marker)) back.complete(null);
        };
    try (Subscription unused = transport.subscribe(echo, listen);
        PeriodicTask again =
            new PeriodicTask("formiga-echo", RESEND_MILLIS, () -> transport.send(echo, marker))) {
      transport.send(echo, marker);
      Waits.await(back, seconds, otherwise);
    }
  }
}
