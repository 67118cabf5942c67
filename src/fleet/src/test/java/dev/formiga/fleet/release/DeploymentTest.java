package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeploymentTest {
  private final SigningKey key = SigningKey.generate();
  private final ReleaseTopics topics = new ReleaseTopics(key.trusted().id());
  private final Depot depot = new Depot();
  @TempDir Path folder;
  private long wall = 1000;
  private Device device;

  @BeforeEach
  void start() throws IOException {
    device = new Device(folder.resolve("state"), key.trusted());
  }

  @AfterEach
  void stop() throws IOException {
    device.close();
  }

  @Test
  void theSwitchComesWithTheFirstFrameThatNamesTheNewController() throws IOException {
    String first = deploy(1);
    assertEquals(first, device.runs());
    device.hearFrameFor(first);
    String second = deploy(2);
    assertEquals(second, device.updater.status().holds());
    assertEquals(FrameVerdict.FRESH, device.hearFrameFor(first));
    assertEquals(first, device.runs());
    assertEquals(FrameVerdict.FRESH, device.hearFrameFor(second));
    assertEquals(second, device.runs());
  }

  @Test
  void plansNeitherPileUpNorPushTheOneInUseOffTheBroker() throws IOException {
    ReleasePublisher publisher = new ReleasePublisher(depot, Device.FLEET, key, () -> wall);
    String inUse = deploy(1);
    device.hearFrameFor(inUse);
    for (int plan = 2; plan < 20; plan++) {
      Release release = publisher.deployAfter(Depot.upload(folder, plan, 10), Frame.prefix(inUse));
      depot.serve(device.updater);
      if (plan < 10) inUse = release.manifest().digest(); // The later plans are never taken up.
      device.hearFrameFor(inUse);
      byte[] fetched = publisher.fetch(Frame.prefix(inUse)).orElseThrow();
      assertArrayEquals(Files.readAllBytes(folder.resolve(inUse + ".fpc")), fetched);
      assertTrue(depot.read(topics.piece("+", "index")).size() <= Release.MAX_FILES);
      try (Stream<Path> kept = Files.walk(folder.resolve("state"))) {
        assertTrue(kept.filter(file -> file.toString().endsWith(".fpc")).count() <= 3);
      }
    }
  }

  @Test
  void aRestartDuringARolloutStaysWithTheFleet() throws IOException {
    String first = deploy(1);
    device.hearFrameFor(first);
    String second = deploy(2);
    restart();
    assertEquals(FrameVerdict.FRESH, device.hearFrameFor(first));
    assertEquals(FrameVerdict.FRESH, device.hearFrameFor(second));
    restart();
    assertEquals(second, device.runs());
  }

  @Test
  void anOldReleaseCannotBeReplayedEvenAfterARestart() throws IOException {
    deploy(1);
    Map<String, byte[]> earlier = Map.copyOf(depot.retained);
    String second = deploy(2);
    depot.retained.putAll(earlier);
    depot.serve(device.updater);
    assertEquals(second, device.afterSilence());
    restart();
    depot.serve(device.updater);
    assertEquals(second, device.afterSilence());
  }

  @Test
  void neitherAnotherKeyNorAnotherFleetNorATrialIsTakenForARelease() throws IOException {
    String first = deploy(1);
    Upload other = Depot.upload(folder, 2, 10);
    other.send(depot, topics);
    List<FileManifest> manifests = List.of(other.manifest());
    for (byte[] message :
        List.of(
            new Release(Device.FLEET, Long.MAX_VALUE, 0, manifests).sign(SigningKey.generate()),
            new Release("other", Long.MAX_VALUE, 0, manifests).sign(key),
            new Release(Device.FLEET, 9999, Long.MAX_VALUE, manifests).sign(key),
            new byte[] {1, 2, 3})) {
      depot.write(topics.release(), message);
      depot.serve(device.updater);
      assertEquals(first, device.afterSilence());
    }
    wall++; // with no release on the broker, the clock alone gives the number
    assertEquals(deploy(3), device.afterSilence());
  }

  @Test
  void aDamagedChunkIsNotTakenAndBlocksNothing() throws IOException {
    String first = deploy(1);
    Upload big = Depot.upload(folder, 2, 30_000);
    publisher().deploy(big);
    depot.retained.get(topics.piece(big.manifest().name(), "1"))[5] ^= 1;
    depot.serve(device.updater);
    assertEquals(first, device.afterSilence());
    assertEquals(33, device.updater.status().fetched());
    assertTrue(device.updater.status().problem().contains("damaged"));
    assertEquals(deploy(3), device.afterSilence());
  }

  @Test
  void aSignedFileThatIsNoControllerIsRefusedAndBlocksNothing() throws IOException {
    String first = deploy(1);
    Path junk = Files.write(folder.resolve("junk"), new byte[100]);
    try (FileChannel channel = FileChannel.open(junk)) {
      FileManifest manifest = FileManifest.of("ab".repeat(32), 100, FileManifest.index(channel));
      depot.write(topics.piece(manifest.digest(), "index"), FileManifest.index(channel).get(0));
      depot.write(topics.piece(manifest.digest(), "0"), new byte[100]);
      depot.write(
          topics.release(), new Release(Device.FLEET, 5000, 0, List.of(manifest)).sign(key));
    }
    depot.serve(device.updater);
    assertEquals(5000, device.updater.status().refused());
    restart();
    assertEquals(first, device.afterSilence());
    assertEquals(deploy(3), device.afterSilence());
  }

  @Test
  void soIsOneThatDoesNotFitInMemoryAlsoAfterARestart() throws IOException {
    String first = deploy(1);
    for (int life = 0; life < 2; life++) {
      device.check =
          controller -> {
            throw new OutOfMemoryError();
          };
      deploy(2);
      assertTrue(device.updater.status().problem().contains("memory"));
      restart();
      assertEquals(first, device.afterSilence());
    }
    assertEquals(deploy(3), device.afterSilence());
  }

  @Test
  void eachRollbackIsANewReleaseThatGoesOneFurtherBack() throws IOException {
    List<String> digests = List.of(deploy(1), deploy(2), deploy(2), deploy(3));
    for (int back : new int[] {1, 0}) {
      long before = device.updater.status().release();
      assertTrue(publisher().rollBack(Depot.noCanaries()).number() > before);
      depot.serve(device.updater);
      assertEquals(digests.get(back), device.afterSilence());
    }
    assertTrue(
        assertThrows(IOException.class, () -> publisher().rollBack(Depot.noCanaries()))
            .getMessage()
            .contains("nothing"));
  }

  @Test
  void aRollbackToAFileThatTheBrokerLostIsRefused() throws IOException {
    String first = deploy(1);
    deploy(2);
    depot.retained.remove(topics.piece(first, "0"));
    assertTrue(
        assertThrows(IOException.class, () -> publisher().rollBack(Depot.noCanaries()))
            .getMessage()
            .contains(first));
  }

  @Test
  void numbersRiseAfterTheBrokerForgetsAndWhenTheClockGoesBack() throws IOException {
    deploy(1);
    wall -= 500;
    assertEquals(deploy(2), device.afterSilence());
    depot.retained.clear();
    wall += 5000;
    assertEquals(deploy(3), device.afterSilence());
  }

  @Test
  void neitherTheBrokerNorTheAgentFillsUp() throws IOException {
    for (int seed = 0; seed < 9; seed++) assertEquals(deploy(seed), device.afterSilence());
    assertEquals(1 + 2 * Release.MAX_FILES, depot.retained.size());
    try (Stream<Path> files = Files.list(folder.resolve("state").resolve(Device.FLEET))) {
      assertEquals(2, files.filter(file -> file.toString().endsWith(".fpc")).count());
    }
  }

  @Test
  void keysCanBeRotated() throws IOException {
    String first = deploy(1);
    SigningKey next = SigningKey.generate();
    device.close();
    device = new Device(folder.resolve("state"), next.trusted(), key.trusted());
    assertEquals(first, device.runs());
    Upload second = Depot.upload(folder, 2, 10);
    new ReleasePublisher(depot, Device.FLEET, next, () -> 2000).deploy(second);
    depot.serve(device.updater);
    assertEquals(second.manifest().digest(), device.afterSilence());
    restart(); // with the first key alone, what the other signed no longer runs
    assertFalse(device.afterSilence().equals(second.manifest().digest()));
  }

  @Test
  void twoProcessesCannotShareAStateFolder() {
    IOException refusal =
        assertThrows(IOException.class, () -> new Device(folder.resolve("state"), key.trusted()));
    assertTrue(refusal.getMessage().contains("its own folder"));
  }

  private ReleasePublisher publisher() {
    return new ReleasePublisher(depot, Device.FLEET, key, () -> wall);
  }

  private String deploy(int seed) throws IOException {
    Release release = publisher().deploy(Depot.upload(folder, seed, 10));
    depot.serve(device.updater);
    return release.manifest().digest();
  }

  private void restart() throws IOException {
    stop();
    start();
  }
}
