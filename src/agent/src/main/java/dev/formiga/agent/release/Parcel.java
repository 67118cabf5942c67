package dev.formiga.agent.release;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Sha256;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/**
 * A controller file as it travels: in chunks, with an index that lists the SHA-256 of each.
 *
 * @param digest the controller's digest
 * @param bytes the file's length
 * @param indexHash the SHA-256 of the index, in hexadecimal
 */
public record Parcel(String digest, long bytes, String indexHash) {
  /** The length of every chunk but the last. It is well inside NATS's limit of 1 MB. */
  public static final int CHUNK_BYTES = 1 << 18;

  /** The longest file that can be deployed. */
  public static final long MAX_BYTES = 1L << 30;

  /** The name of the piece that lists the others. A chunk's name is its number. */
  public static final String INDEX = "index";

  /** Checks the ranges. The digest names files and topics, so it must be no more than a digest. */
  public Parcel {
    Decoder.require(
        digest.matches("[0-9a-f]{64}") && indexHash.matches("[0-9a-f]{64}"), "a hash is malformed");
    Decoder.require(bytes > 0 && bytes <= MAX_BYTES, "the file's length is out of range");
  }

  /** The parcel of a file, given its {@link #index}. */
  public static Parcel of(String digest, long bytes, byte[] index) {
    return new Parcel(digest, bytes, Sha256.hex(index));
  }

  /** Hashes each chunk of a file. */
  public static byte[] index(FileChannel file) throws IOException {
    int chunks = chunksOf(file.size());
    ByteBuffer index = ByteBuffer.allocate(Sha256.BYTES * chunks);
    for (int i = 0; i < chunks; i++) index.put(Sha256.of(chunk(file, i)));
    return index.array();
  }

  /** Reads a chunk, or as much of it as the file has. */
  public static byte[] chunk(FileChannel file, int number) throws IOException {
    long start = (long) number * CHUNK_BYTES;
    long length = Math.max(0, Math.min(CHUNK_BYTES, file.size() - start));
    ByteBuffer chunk = ByteBuffer.allocate((int) length);
    while (chunk.hasRemaining()) {
      if (file.read(chunk, start + chunk.position()) < 0) throw new EOFException("a file shrank");
    }
    return chunk.array();
  }

  /** The number of chunks that an index lists. */
  public static int chunksIn(byte[] index) {
    return index.length / Sha256.BYTES;
  }

  /** Whether these bytes are the chunk that an index lists under a number. */
  public static boolean lists(byte[] index, int number, byte[] chunk) {
    int start = Sha256.BYTES * number;
    return Arrays.equals(index, start, start + Sha256.BYTES, Sha256.of(chunk), 0, Sha256.BYTES);
  }

  /** Whether these bytes are its index. */
  public boolean hasIndex(byte[] index) {
    return chunksIn(index) == chunks() && Sha256.hex(index).equals(indexHash);
  }

  /** The number of chunks. */
  public int chunks() {
    return chunksOf(bytes);
  }

  private static int chunksOf(long length) {
    return (int) ((length + CHUNK_BYTES - 1) / CHUNK_BYTES);
  }
}
