package dev.formiga.fleet.release;

import dev.formiga.agent.release.Parcel;
import dev.formiga.agent.release.Places;
import dev.formiga.agent.release.Release;
import dev.formiga.agent.release.SigningKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes one key's releases for one fleet. A file is whole on the shelf before any release names
 * it, so stopping at any point leaves the fleet with the last release or the new one.
 */
public final class Publisher {
  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
  private static final byte[] NOTHING = {};
  private static final int READS_BACK = 200;

  private final Shelf shelf;
  private final String fleet;
  private final SigningKey key;
  private final Places places;
  private final LongSupplier wallMillis;
  private long lastNumber;

  /**
   * A publisher that numbers releases by the time of day, and above the last one in any case. So
   * the numbers go on rising even after a broker has lost what it retained.
   */
  public Publisher(Shelf shelf, String fleet, SigningKey key, LongSupplier wallMillis) {
    this.shelf = shelf;
    this.fleet = fleet;
    this.key = key;
    this.places = new Places(key.trusted().id());
    this.wallMillis = wallMillis;
  }

  /** Releases a controller. */
  public Release deploy(Upload upload) throws IOException {
    upload.send(shelf, places);
    return release(upload.parcel());
  }

  /**
   * Releases a controller once the canaries have loaded it.
   *
   * @throws IOException if they have not, in which case the fleet stays as it was
   */
  public Release deploy(Upload upload, Canaries canaries) throws IOException {
    Release last = current();
    long number = nextNumber(last);
    long share = canaries.choose(key.trusted().id(), number);
    upload.send(shelf, places);
    Release trial = new Release(fleet, number, share, List.of(upload.parcel()));
    try {
      publish(places.trial(), trial);
      canaries.await(trial);
    } catch (IOException e) {
      shelf.write(places.trial(), NOTHING);
      prune(current());
      throw e;
    }
    return release(upload.parcel());
  }

  /** Releases the controller that came before the current one. Each call goes one further back. */
  public Release rollBack() throws IOException {
    Release last = current();
    if (last == null || last.parcels().size() == 1) {
      throw new IOException(
          "there is nothing to roll back to: the broker has %s of this key for the fleet %s.\n"
                  .formatted(last == null ? "no release" : "no earlier release", fleet)
              + "  Deploy the controller file that you want.");
    }
    List<Parcel> earlier = last.parcels().subList(1, last.parcels().size());
    if (!isWhole(earlier.get(0))) {
      throw new IOException(
          "the broker no longer has all of the earlier controller, "
              + earlier.get(0).digest()
              + ".\n  Deploy its file again.");
    }
    return finish(new Release(fleet, nextNumber(last), 0, earlier));
  }

  private Release release(Parcel parcel) throws IOException {
    Release last = current();
    List<Parcel> parcels = new ArrayList<>(last == null ? List.of() : last.parcels());
    if (parcels.isEmpty() || !parcels.get(0).equals(parcel)) parcels.add(0, parcel);
    int kept = Math.min(Release.MAX_PARCELS, parcels.size());
    return finish(new Release(fleet, nextNumber(last), 0, parcels.subList(0, kept)));
  }

  private Release finish(Release release) throws IOException {
    publish(places.release(), release);
    shelf.write(places.trial(), NOTHING);
    prune(release);
    return release;
  }

  /** MQTT 3.1.1 has no way to refuse a message, so only reading it back shows that it was kept. */
  private void publish(String topic, Release release) throws IOException {
    byte[] message = release.sign(key);
    shelf.write(topic, message);
    for (int tries = 0; tries < READS_BACK; tries++) { // a cluster acknowledges before it stores
      if (Arrays.equals(message, shelf.read(topic).get(topic))) return;
    }
    throw new IOException(
        "the broker did not keep the release, though agents that were connected may have it.\n"
            + "  Check that it retains messages, and that nobody else is deploying.");
  }

  private @Nullable Release current() throws IOException {
    byte[] message = shelf.read(places.release()).get(places.release());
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

  private boolean isWhole(Parcel parcel) throws IOException {
    byte[] index = piece(parcel, Parcel.INDEX);
    if (!parcel.hasIndex(index)) return false;
    for (int i = 0; i < parcel.chunks(); i++) {
      if (!Parcel.lists(index, i, piece(parcel, Integer.toString(i)))) return false;
    }
    return true;
  }

  private byte[] piece(Parcel parcel, String name) throws IOException {
    String topic = places.piece(parcel.digest(), name);
    return shelf.read(topic).getOrDefault(topic, NOTHING);
  }

  /** Clears the files that no rollback can reach, each one's index last. */
  private void prune(@Nullable Release newest) throws IOException {
    Map<String, byte[]> indexes = shelf.read(places.piece("+", Parcel.INDEX));
    for (Parcel parcel : newest == null ? List.<Parcel>of() : newest.parcels()) {
      indexes.remove(places.piece(parcel.digest(), Parcel.INDEX));
    }
    for (Map.Entry<String, byte[]> index : indexes.entrySet()) {
      String folder = index.getKey().substring(0, index.getKey().lastIndexOf('/') + 1);
      for (int i = 0; i < Parcel.chunksIn(index.getValue()); i++) shelf.write(folder + i, NOTHING);
      shelf.write(index.getKey(), NOTHING);
    }
  }
}
