package dev.formiga.fleet.release;

import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.agent.release.transfer.ManifestCursor;
import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.runtime.codec.Sha256;
import dev.formiga.runtime.wire.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes one key's releases for one fleet. A file is whole on the broker before any release
 * names it, so stopping at any point leaves the fleet with the last release or the new one.
 */
public final class ReleasePublisher {
  private static final Logger LOG = LoggerFactory.getLogger(ReleasePublisher.class);
  private static final byte[] NOTHING = {};

  /**
   * Reports are not signed, so one may raise the numbers by no more than this, which is a thousand
   * years of milliseconds. A false one then cannot use them up.
   */
  private static final long MAX_NUMBER_INCREASE = 1L << 45;

  private final RetainedStore store;
  private final String fleet;
  private final SigningKey key;
  private final ReleaseTopics topics;
  private final LongSupplier wallMillis;
  private long lastNumber;

  /**
   * A publisher that numbers releases by the time of day, and in any case above the last one on the
   * broker. So the numbers go on rising even after a broker has lost what it retained.
   */
  public ReleasePublisher(
      RetainedStore store, String fleet, SigningKey key, LongSupplier wallMillis) {
    this.store = store;
    this.fleet = fleet;
    this.key = key;
    this.topics = new ReleaseTopics(key.trusted().id());
    this.wallMillis = wallMillis;
  }

  /** Releases a controller without asking the fleet anything. */
  public Release deploy(Upload upload) throws IOException {
    upload.send(store, topics);
    return release(upload.manifest(), Release::manifests);
  }

  /**
   * Releases a controller once the canaries have loaded it, under a number above every one that the
   * fleet reports.
   *
   * @throws IOException if they have not, in which case the fleet stays as it was
   */
  public Release deploy(Upload upload, Canaries canaries) throws IOException {
    long number = numberAboveFleet(canaries);
    upload.send(store, topics);
    runTrial(number, upload.manifest(), canaries);
    // A rollback must not lead to a release that the fleet never ran.
    return release(upload.manifest(), canaries::withoutRefused);
  }

  /**
   * Releases a controller without asking the fleet anything. Files that are newer than the one in
   * use were never run, and are left out, so that they cannot push that one off the broker.
   *
   * @param inUse the prefix by which frames name the controller that the fleet runs
   */
  Release deployAfter(Upload upload, long inUse) throws IOException {
    upload.send(store, topics);
    return release(
        upload.manifest(),
        last ->
            last.manifests().stream()
                .dropWhile(file -> Frame.prefix(file.digest()) != inUse)
                .toList());
  }

  /** Fetches a file of the current release, if frames name it by this prefix and it is whole. */
  Optional<byte[]> fetch(long prefix) throws IOException {
    Release last = current();
    for (FileManifest manifest : last == null ? List.<FileManifest>of() : last.manifests()) {
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      if (Frame.prefix(manifest.digest()) == prefix && readChunks(manifest, file))
        return Optional.of(file.toByteArray());
    }
    return Optional.empty();
  }

  /**
   * Releases the controller that came before the current one, once the canaries have loaded it.
   * Each call goes one further back.
   */
  public Release rollBack(Canaries canaries) throws IOException {
    List<FileManifest> earlier = earlierManifests();
    runTrial(numberAboveFleet(canaries), earlier.get(0), canaries);
    return finish(new Release(fleet, nextNumber(current()), 0, earlier));
  }

  private long numberAboveFleet(Canaries canaries) throws IOException {
    return numberAbove(canaries.pollFleet(key.trusted().id()));
  }

  /** Makes the next release's number higher than one that the fleet has reported. */
  long numberAbove(long reported) throws IOException {
    long own = nextNumber(current());
    if (reported >= own) lastNumber = own + Math.min(reported - own, MAX_NUMBER_INCREASE) + 1;
    return lastNumber;
  }

  private void runTrial(long number, FileManifest manifest, Canaries canaries) throws IOException {
    long share = canaries.choose(number);
    if (share == 0) return;
    Release trial = new Release(fleet, number, share, List.of(manifest));
    try {
      publish(topics.trial(), trial);
      canaries.await(trial);
    } catch (IOException e) {
      store.write(topics.trial(), NOTHING);
      prune(current());
      throw e;
    }
  }

  private List<FileManifest> earlierManifests() throws IOException {
    Release last = current();
    if (last == null || last.manifests().size() == 1) {
      throw new IOException(
          "there is nothing to roll back to: the broker has %s of this key for the fleet %s.\n"
                  .formatted(last == null ? "no release" : "no earlier release", fleet)
              + "  Deploy the controller file that you want.");
    }
    List<FileManifest> earlier = last.manifests().subList(1, last.manifests().size());
    if (!readChunks(earlier.get(0), OutputStream.nullOutputStream())) {
      throw new IOException(
          "the broker no longer has all of the earlier controller, "
              + earlier.get(0).digest()
              + ".\n  Deploy its file again.");
    }
    return earlier;
  }

  private Release release(FileManifest manifest, Function<Release, List<FileManifest>> history)
      throws IOException {
    Release last = current();
    List<FileManifest> manifests = new ArrayList<>(last == null ? List.of() : history.apply(last));
    if (!manifests.isEmpty() && manifests.get(0).digest().equals(manifest.digest()))
      manifests.remove(0);
    manifests.add(0, manifest);
    int kept = Math.min(Release.MAX_FILES, manifests.size());
    return finish(new Release(fleet, nextNumber(last), 0, manifests.subList(0, kept)));
  }

  private Release finish(Release release) throws IOException {
    publish(topics.release(), release);
    store.write(topics.trial(), NOTHING);
    prune(release);
    return release;
  }

  private void publish(String topic, Release release) throws IOException {
    byte[] message = release.sign(key);
    store.write(topic, message);
    if (store.keeps(topic, message, () -> {})) return;
    throw new IOException(
        "the broker did not keep the release, though agents that were connected may have it.\n"
            + "  Check that it retains messages, and that nobody else is deploying.");
  }

  private @Nullable Release current() throws IOException {
    byte[] message = store.read(topics.release()).get(topics.release());
    try {
      return message == null ? null : Release.open(message, key.trusted(), fleet);
    } catch (IllegalArgumentException e) {
      LOG.warn("Passing over what the broker retains as the last release: {}", e.getMessage());
      return null;
    }
  }

  private long nextNumber(@Nullable Release last) {
    long above = Math.max(lastNumber, last == null ? 0 : last.number());
    lastNumber = Math.max(above + 1, wallMillis.getAsLong());
    return lastNumber;
  }

  /** Copies a file from the broker, and returns whether all of it is there. */
  private boolean readChunks(FileManifest manifest, OutputStream out) throws IOException {
    for (ManifestCursor at = new ManifestCursor(manifest); !at.isDone(); ) {
      byte[] piece = store.get(topics.piece(manifest.name(), at.name()));
      if (!at.matches(piece)) return false;
      if (!at.isAtPage()) out.write(piece);
      at.advance(piece);
    }
    return true;
  }

  /** Clears the files that no rollback can reach. */
  private void prune(@Nullable Release newest) throws IOException {
    Map<String, byte[]> firstPages = store.read(topics.piece("+", FileManifest.pageName(0)));
    for (FileManifest manifest : newest == null ? List.<FileManifest>of() : newest.manifests()) {
      firstPages.remove(topics.piece(manifest.name(), FileManifest.pageName(0)));
    }
    for (Map.Entry<String, byte[]> first : firstPages.entrySet()) {
      clear(first.getKey().substring(0, first.getKey().lastIndexOf('/') + 1), first.getValue());
    }
  }

  /** Clears a file's chunks and then its index, so that a later call can finish the work. */
  private void clear(String folder, byte[] firstPage) throws IOException {
    int pages = 1;
    int hashes = firstPage.length / Sha256.BYTES;
    for (byte[] page = firstPage; page.length == FileManifest.CHUNK_BYTES; pages++) {
      page =
          store.get(folder + FileManifest.pageName(pages)); // A full page is followed by another.
      hashes += page.length / Sha256.BYTES;
    }
    for (int i = 0; i < hashes; i++) store.write(folder + i, NOTHING);
    while (pages > 0) store.write(folder + FileManifest.pageName(--pages), NOTHING);
  }
}
