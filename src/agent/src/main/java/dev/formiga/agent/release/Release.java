package dev.formiga.agent.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.codec.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A signed message that tells a fleet which controller to run. docs/wire.md gives its bytes.
 *
 * <pre>
 * | magic 4 | version 4 | fleet | number 8 | canaries 8 | count 4 | manifest... | signature 64 |
 * </pre>
 *
 * @param number greater than that of every release before it
 * @param canaries 0 for a release; for a trial, the agents of lower {@link #rank} try the file
 * @param manifests the file to run, then those that one rollback after another returns to
 */
public record Release(String fleet, long number, long canaries, List<FileManifest> manifests) {
  /** The most files that a release names. */
  public static final int MAX_FILES = 5;

  private static final int MAGIC = 0x4C455246; // "FREL"
  private static final int VERSION = 2;
  private static final int MAX_BYTES = 4096;

  /** Checks the ranges. */
  public Release {
    manifests = List.copyOf(manifests);
    Decoder.require(number > 0 && canaries >= 0, "its number is out of range");
    Decoder.require(
        !manifests.isEmpty() && manifests.size() <= MAX_FILES, "it names no file, or too many");
  }

  /**
   * Reads a message. Nothing in it is parsed before its signature has been verified.
   *
   * @throws IllegalArgumentException with the cause, unless this key signed it for this fleet
   */
  public static Release open(byte[] message, TrustedKey key, String fleet) {
    Decoder.require(
        message.length <= MAX_BYTES && key.hasSigned(message),
        "it is not signed by the key " + key.id());
    Release release = decode(Decoder.of(message).part(message.length - TrustedKey.SIGNATURE_BYTES));
    Decoder.require(release.fleet.equals(fleet), "it was signed for another fleet");
    return release;
  }

  static Release decode(Decoder in) {
    Decoder.require(in.i32() == MAGIC, "it is not a release");
    int version = in.i32();
    Decoder.require(version >= 1 && version <= VERSION, "it is from a newer Formiga");
    String fleet = in.text();
    long number = in.i64();
    long canaries = in.i64();
    List<FileManifest> manifests = new ArrayList<>();
    for (int left = in.count(Long.BYTES); left > 0; left--) {
      manifests.add(
          new FileManifest(
              in.text(),
              in.i64(),
              in.text(),
              version == 1 ? FileManifest.FORMAT_1_CHUNK_BYTES : in.i32()));
    }
    Decoder.require(in.remaining() == 0, "it has bytes left over");
    return new Release(fleet, number, canaries, manifests);
  }

  /**
   * Returns an agent's rank in the choice of canaries. It is uniform below 2⁶², and differs for
   * each release number.
   */
  public static long rank(String id, long number) {
    return ByteBuffer.wrap(Sha256.of((number + " " + id).getBytes(UTF_8))).getLong() >>> 2;
  }

  /** The message, in the oldest format that can hold it. */
  public byte[] sign(SigningKey key) {
    boolean format1 =
        manifests.stream()
            .allMatch(manifest -> manifest.chunkBytes() == FileManifest.FORMAT_1_CHUNK_BYTES);
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try {
      Encoder out = new Encoder((bytes, length) -> body.write(bytes, 0, length));
      out.i32(MAGIC);
      out.i32(format1 ? 1 : VERSION);
      out.text(fleet);
      out.i64(number);
      out.i64(canaries);
      out.i32(manifests.size());
      for (FileManifest manifest : manifests) {
        out.text(manifest.digest());
        out.i64(manifest.bytes());
        out.text(manifest.indexHash());
        if (!format1) out.i32(manifest.chunkBytes());
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return key.sign(body.toByteArray());
  }

  /** The file to run. */
  public FileManifest manifest() {
    return manifests.get(0);
  }

  /** Whether it is a trial with this agent among its canaries. */
  boolean includesCanary(String id) {
    return rank(id, number) < canaries;
  }

  /** Whether it only asks some agents to fetch, verify and load the file. */
  boolean isTrial() {
    return canaries > 0;
  }
}
