package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.runtime.codec.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How files are cut up, for brokers that limit the size of a message. */
class ChunksTest {
  private final SigningKey key = SigningKey.generate();
  private final ReleaseTopics topics = new ReleaseTopics(key.trusted().id());
  private final Depot depot = new Depot();
  private final ReleasePublisher publisher =
      new ReleasePublisher(depot, Device.FLEET, key, () -> 1);
  @TempDir Path folder;

  @Test
  void aFileWhoseIndexHasTwoPagesPassesASmallBrokerAndIsClearedInTheEnd() throws IOException {
    depot.largestMessage = 50_000;
    FileManifest manifest = publisher.deploy(Depot.upload(folder, 1, 19_000_000)).manifest();
    assertTrue(depot.retained.containsKey(topics.piece(manifest.name(), "index-1")));
    assertEquals(manifest.digest(), fetch());
    for (int i = 0; i < Release.MAX_FILES; i++) publisher.deploy(Depot.upload(folder, 2 + i, 10));
    assertTrue(depot.retained.keySet().stream().noneMatch(t -> t.contains(manifest.digest())));
  }

  @Test
  void aChunkThatTheBrokerDropsStopsTheRelease() throws IOException {
    String first = publisher.deploy(Depot.upload(folder, 1, 10)).manifest().digest();
    depot.largestMessage = 10_000;
    Upload large = Depot.upload(folder, 2, 30_000);
    String failure = assertThrows(IOException.class, () -> publisher.deploy(large)).getMessage();
    assertTrue(failure.contains("49152 bytes") && failure.contains("Nothing was"), failure);
    assertEquals(first, fetch());
  }

  @Test
  void aRollbackReachesAFileInTheChunksOfFormat1() throws IOException {
    Upload old = Depot.upload(folder, 1, 150_000);
    releaseInFormat1(old.manifest().digest());
    publisher.deploy(Depot.upload(folder, 2, 30_000));
    publisher.deploy(old); // The same file in smaller chunks must not overwrite the large ones.
    publisher.rollBack(Depot.noCanaries());
    assertEquals(256 << 10, publisher.rollBack(Depot.noCanaries()).manifest().chunkBytes());
    assertEquals(old.manifest().digest(), fetch());
  }

  private void releaseInFormat1(String digest) throws IOException {
    byte[] file = Files.readAllBytes(folder.resolve(digest + ".fpc"));
    int size = 256 << 10;
    ByteArrayOutputStream index = new ByteArrayOutputStream();
    for (int start = 0; start < file.length; start += size) {
      byte[] chunk = Arrays.copyOfRange(file, start, Math.min(file.length, start + size));
      depot.write(topics.piece(digest, Integer.toString(start / size)), chunk);
      index.write(Sha256.of(chunk));
    }
    depot.write(topics.piece(digest, "index"), index.toByteArray());
    FileManifest manifest =
        new FileManifest(digest, file.length, Sha256.hex(index.toByteArray()), size);
    byte[] message = new Release(Device.FLEET, 1, 0, List.of(manifest)).sign(key);
    assertEquals(1, message[4], "the format");
    depot.write(topics.release(), message);
  }

  private String fetch() throws IOException {
    try (Device device = new Device(folder.resolve("state"), key.trusted())) {
      depot.serve(device.updater);
      return device.afterSilence();
    }
  }
}
