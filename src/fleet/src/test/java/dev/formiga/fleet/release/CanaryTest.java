package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.status.StatusReport;
import dev.formiga.agent.status.Vitals;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CanaryTest {
  private final SigningKey key = SigningKey.generate();
  private final Depot depot = new Depot();
  private final ReleasePublisher publisher =
      new ReleasePublisher(depot, Device.FLEET, key, () -> 1);
  private final List<Device> fleet = new ArrayList<>();
  @TempDir Path folder;
  private boolean stalled;
  private long now;
  private String old;
  private Upload update;

  @BeforeEach
  void startTenAgents() throws IOException {
    old = publisher.deploy(Depot.upload(folder, 1, 10)).manifest().digest();
    update = Depot.upload(folder, 2, 10);
    for (int i = 0; i < 10; i++)
      fleet.add(new Device("a" + i, folder.resolve("a" + i), key.trusted()));
    call();
  }

  @AfterEach
  void stop() throws IOException {
    for (Device device : fleet) device.close();
  }

  @Test
  void aShareLoadsTheFileWithoutRunningItAndThenAllTakeIt() throws IOException {
    publisher.deploy(update, canaries(25));
    assertEquals(3, fleet.stream().filter(each -> each.updater.status().tried() > 0).count());
    for (Device device : fleet) assertEquals(old, device.afterSilence());
    call();
    for (Device device : fleet) assertEquals(update.manifest().digest(), device.afterSilence());
  }

  @Test
  void aCanaryThatFailsStopsTheRelease() throws IOException {
    for (Device device : fleet) {
      device.check =
          controller -> {
            throw new IllegalArgumentException("no such pump");
          };
    }
    assertNothingIsReleased("no such pump");
  }

  @Test
  void soDoesOneThatNeverLoadsIt() {
    stalled = true;
    assertNothingIsReleased("in time");
  }

  @Test
  void soDoesAnEmptyFleet() throws IOException {
    stop();
    fleet.clear();
    assertNothingIsReleased("no agent");
  }

  private void assertNothingIsReleased(String reason) {
    Set<String> topics = Set.copyOf(depot.retained.keySet());
    IOException failure =
        assertThrows(IOException.class, () -> publisher.deploy(update, canaries(1)));
    assertTrue(failure.getMessage().contains(reason), failure.getMessage());
    assertEquals(topics, depot.retained.keySet());
    stalled = false;
    call();
    for (Device device : fleet) assertEquals(old, device.afterSilence());
  }

  private Canaries canaries(double percent) {
    return new Canaries(this::call, percent, Duration.ofSeconds(5), () -> now);
  }

  private FleetStatus call() {
    now += 1_000_000_000;
    List<ConnectionStatus> connections = new ArrayList<>();
    for (Device device : fleet) {
      if (!stalled) depot.serve(device.updater);
      StatusReport report =
          new StatusReport("", 0, Vitals.of(device.receiver, 1, 1), device.updater.status());
      connections.add(new ConnectionStatus("a" + connections.size(), report));
    }
    return new FleetStatus(connections);
  }
}
