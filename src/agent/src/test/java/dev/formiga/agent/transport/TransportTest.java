package dev.formiga.agent.transport;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;

import dev.formiga.agent.Agents;
import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.release.Updater;
import dev.formiga.agent.release.Updates;
import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.agent.status.Reporter;
import dev.formiga.agent.status.Reporting;
import dev.formiga.agent.status.StatusReport;
import dev.formiga.agent.status.Vitals;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.testing.Await;
import dev.formiga.testing.Pumps;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Agents, status reports and releases over a transport that is not MQTT. */
class TransportTest {
  /** Carries messages within this process. */
  private static final class LocalTransport implements Transport {
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Map<String, List<Handler>> handlers = new ConcurrentHashMap<>();
    private final Map<String, byte[]> retained = new ConcurrentHashMap<>();

    @Override
    public String fleet() {
      return "ward";
    }

    @Override
    public Subscription subscribe(String topic, Handler handler) {
      handlers.computeIfAbsent(topic, unused -> new CopyOnWriteArrayList<>()).add(handler);
      byte[] stored = retained.get(topic);
      if (stored != null) thread.execute(() -> handler.handle(topic, stored, true));
      return () -> handlers.get(topic).remove(handler);
    }

    @Override
    public boolean send(String topic, byte[] message) {
      for (Handler handler : handlers.getOrDefault(topic, List.of())) {
        thread.execute(() -> handler.handle(topic, message, false));
      }
      return true;
    }

    @Override
    public CompletableFuture<Void> retain(String topic, byte[] message) {
      retained.put(topic, message);
      send(topic, message);
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public long roundTrip() {
      return 0;
    }

    @Override
    public void close() {
      thread.shutdown();
    }
  }

  private static final long TIMEOUT_MILLIS = Await.PATIENCE.toMillis();

  private final Transport transport = new LocalTransport();

  @AfterEach
  void close() {
    transport.close();
  }

  @Test
  void agentsActAndReport() throws Exception {
    Actuator pump = mock();
    CompletableFuture<byte[]> report = new CompletableFuture<>();
    transport.subscribe(Reporter.topic("a1"), (topic, message, old) -> report.complete(message));
    try (Agents agents = new Agents(transport, new Receiver(Pumps.ALTERNATING))) {
      agents.add(Sensor.NONE, pump);
      assertTrue(agents.start().isListening());
      transport.send(Topics.FRAME, Pumps.frame(7).encode());
      verify(pump, timeout(TIMEOUT_MILLIS)).apply(7, new double[] {1}, false);
      try (Reporting unused =
          new Reporting(transport, "a1", () -> Vitals.of(agents), () -> UpdateStatus.NONE)) {
        Vitals vitals =
            StatusReport.decode(report.get(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)).vitals();
        assertEquals(Pumps.ALTERNATING.digest(), vitals.controller());
      }
    }
  }

  @Test
  void aRetainedReleaseIsInstalled(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("pumps.fpc");
    Pumps.ALTERNATING.save(file);
    SigningKey key = SigningKey.generate();
    ReleaseTopics topics = new ReleaseTopics(key.trusted().id());
    try (FileChannel channel = FileChannel.open(file)) {
      List<byte[]> index = FileManifest.index(channel);
      FileManifest manifest = FileManifest.of(Pumps.ALTERNATING.digest(), channel.size(), index);
      transport.retain(topics.piece(manifest.name(), "index"), index.get(0)).get();
      transport.retain(topics.piece(manifest.name(), "0"), manifest.chunk(channel, 0)).get();
      transport
          .retain(topics.release(), new Release("ward", 1, 0, List.of(manifest)).sign(key))
          .get();
    }
    Updater updater =
        new Updater(
            "ward",
            "a1",
            List.of(key.trusted()),
            folder.resolve("state"),
            new ReceiverHost(new Receiver(null)));
    try (Updates updates = new Updates(updater, transport)) {
      Await.until(
          "the release is installed",
          () -> updates.standing().holds().equals(Pumps.ALTERNATING.digest()));
    }
  }
}
