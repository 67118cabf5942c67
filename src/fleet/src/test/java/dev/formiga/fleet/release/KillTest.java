package dev.formiga.fleet.release;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.transfer.FileManifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stops an agent, and a publisher, at every point of an update. */
class KillTest {
  private final SigningKey key = SigningKey.generate();
  private final Depot depot = new Depot();
  private final ReleasePublisher publisher =
      new ReleasePublisher(depot, Device.FLEET, key, () -> 1);
  @TempDir Path folder;
  private Upload update;
  private String old;
  private String next;
  private int lives;

  @BeforeEach
  void releaseTheOldOne() throws IOException {
    old = publisher.deploy(Depot.upload(folder, 1, 10)).manifest().digest();
    update = Depot.upload(folder, 2, 30_000); // three chunks
    next = update.manifest().digest();
  }

  @Test
  void anAgentKilledAnywhereRunsOneOfTheTwoAndFinishesTheUpdate() throws IOException {
    List<Map<String, byte[]>> moments = momentsOfAnUpdate();
    assertTrue(moments.size() > 20);
    for (Map<String, byte[]> disk : moments) {
      try (Device device = new Device(restore(disk), key.trusted())) {
        assertTrue(Set.of(old, next).contains(device.runs()), disk.keySet().toString());
        depot.delivered.clear();
        depot.serve(device.updater);
        assertEquals(next, device.afterSilence(), disk.keySet().toString());
        assertEquals(3 - chunksIn(disk), fetchedChunks(), "it did not resume");
      }
    }
  }

  @Test
  void anyOneFileMayRot() throws IOException {
    List<Map<String, byte[]>> moments = momentsOfAnUpdate();
    Map<String, byte[]> last = moments.get(moments.size() - 1);
    for (String name : last.keySet()) {
      if (name.equals("format") || last.get(name).length == 0) continue;
      Map<String, byte[]> disk = new HashMap<>(last);
      disk.put(name, last.get(name).clone());
      disk.get(name)[Math.min(70, last.get(name).length - 1)] ^= 1;
      try (Device device = new Device(restore(disk), key.trusted())) {
        depot.serve(device.updater);
        assertEquals(next, device.afterSilence(), name);
      }
    }
  }

  @Test
  void aPublisherCutOffAnywhereLeavesOneOfTheTwoAndNoLitter() throws IOException {
    Map<String, byte[]> before = Map.copyOf(depot.retained);
    for (int writes = 0; writes <= 6; writes++) {
      depot.retained.clear();
      depot.retained.putAll(before);
      depot.writesLeft = writes;
      try {
        publisher.deploy(update);
        assertEquals(6, writes); // the index, three chunks, the release, and clearing the trial
      } catch (IOException e) {
        assertTrue(writes < 6);
      }
      depot.writesLeft = Integer.MAX_VALUE;
      try (Device device = new Device(restore(Map.of()), key.trusted())) {
        depot.serve(device.updater);
        assertEquals(writes < 5 ? old : next, device.afterSilence());
      }
      publisher.deploy(Depot.upload(folder, 3, 10));
      assertEquals(writes < 5 ? 5 : 9, depot.retained.size());
    }
  }

  /** The folder after each message, and every mixture of each two in turn, with torn writes. */
  private List<Map<String, byte[]>> momentsOfAnUpdate() throws IOException {
    Path state = restore(Map.of());
    List<Map<String, byte[]>> seen = new ArrayList<>();
    try (Device device = new Device(state, key.trusted())) {
      depot.serve(device.updater);
      device.hearFrameFor(old);
      seen.add(snapshot(state));
      publisher.deploy(update);
      depot.serve(device.updater, () -> seen.add(snapshot(state)));
      device.hearFrameFor(next);
      seen.add(snapshot(state));
    }
    List<Map<String, byte[]>> moments = new ArrayList<>();
    for (int i = 1; i < seen.size(); i++) moments.addAll(between(seen.get(i - 1), seen.get(i)));
    return moments;
  }

  /** A power cut may keep any of the changes and lose the others, whatever their order was. */
  private List<Map<String, byte[]>> between(Map<String, byte[]> from, Map<String, byte[]> to) {
    List<Map<String, byte[]>> mixtures = List.of(from);
    for (String name :
        Stream.concat(from.keySet().stream(), to.keySet().stream()).distinct().toList()) {
      byte[] after = to.get(name);
      if (Arrays.equals(from.get(name), after)) continue;
      List<Map<String, byte[]>> more = new ArrayList<>(mixtures);
      for (Map<String, byte[]> disk : mixtures) {
        more.add(with(disk, name, after));
        if (after == null) continue;
        byte[] torn = Arrays.copyOf(after, Math.max(0, after.length - 100));
        more.add(with(disk, name.endsWith(".part") ? name : ".formiga-1f.partial", torn));
      }
      mixtures = more;
    }
    return mixtures;
  }

  private static Map<String, byte[]> with(Map<String, byte[]> disk, String name, byte[] bytes) {
    Map<String, byte[]> changed = new HashMap<>(disk);
    changed.compute(name, (same, before) -> bytes);
    return changed;
  }

  private int chunksIn(Map<String, byte[]> disk) {
    if (disk.containsKey(next + ".fpc")) return 3;
    return disk.getOrDefault(next + ".part", new byte[0]).length / FileManifest.CHUNK_BYTES;
  }

  private long fetchedChunks() {
    return depot.delivered.stream().filter(topic -> topic.matches(".*/\\d+")).count();
  }

  private static Map<String, byte[]> snapshot(Path state) {
    Map<String, byte[]> disk = new HashMap<>();
    try (Stream<Path> files = Files.list(state.resolve(Device.FLEET))) {
      for (Path file : files.toList()) {
        disk.put(file.getFileName().toString(), Files.readAllBytes(file));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return disk;
  }

  private Path restore(Map<String, byte[]> disk) throws IOException {
    Path state = folder.resolve("life-" + lives++);
    Path inside = Files.createDirectories(state.resolve(Device.FLEET));
    for (Map.Entry<String, byte[]> file : disk.entrySet()) {
      Files.write(inside.resolve(file.getKey()), file.getValue());
    }
    return state;
  }
}
