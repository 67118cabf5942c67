package dev.formiga.agent.release.transfer;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Sha256;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;

/**
 * A controller file as it travels: in chunks, with an index that lists the SHA-256 of each. The
 * index comes in pages no longer than a chunk, and each page but the last ends with the SHA-256 of
 * the next.
 *
 * @param digest the controller's digest
 * @param bytes the file's length
 * @param indexHash the SHA-256 of the index's first page, in hexadecimal
 * @param chunkBytes the length of every chunk but the last
 */
public record FileManifest(String digest, long bytes, String indexHash, int chunkBytes) {
  /**
   * The length of a new file's chunks. Hosted brokers pass no more than 128,000 bytes, and at 10
   * kB/s a longer message would hold up the pings that keep a connection open.
   */
  public static final int CHUNK_BYTES = 48 << 10;

  /** The length of every chunk in a release of format 1. */
  public static final int FORMAT_1_CHUNK_BYTES = 256 << 10;

  /** The longest file that can be deployed. */
  public static final long MAX_BYTES = 1L << 30;

  /** Checks the ranges. The digest names files and topics, so it must be no more than a digest. */
  public FileManifest {
    Decoder.require(
        digest.matches("[0-9a-f]{64}") && indexHash.matches("[0-9a-f]{64}"), "a hash is malformed");
    Decoder.require(bytes > 0 && bytes <= MAX_BYTES, "the file's length is out of range");
    Decoder.require(
        chunkBytes >= 1024 && chunkBytes <= FORMAT_1_CHUNK_BYTES,
        "the length of a chunk is out of range");
  }

  /**
   * Returns a file's manifest, given its {@link #index}. A file of one chunk needs only format 1.
   */
  public static FileManifest of(String digest, long bytes, List<byte[]> index) {
    int chunkBytes = bytes <= CHUNK_BYTES ? FORMAT_1_CHUNK_BYTES : CHUNK_BYTES;
    return new FileManifest(digest, bytes, Sha256.hex(index.get(0)), chunkBytes);
  }

  /** Hashes each chunk of a file, and returns the pages of its index. */
  public static List<byte[]> index(FileChannel file) throws IOException {
    int chunks = divideUp(file.size(), CHUNK_BYTES);
    int perPage = chunksPerPage(CHUNK_BYTES);
    byte[][] pages = new byte[divideUp(chunks, perPage)][];
    for (int page = pages.length - 1; page >= 0; page--) {
      int first = page * perPage;
      int listed = Math.min(perPage, chunks - first);
      boolean isLast = page == pages.length - 1;
      ByteBuffer hashes = ByteBuffer.allocate(Sha256.BYTES * (isLast ? listed : listed + 1));
      for (int i = 0; i < listed; i++) hashes.put(Sha256.of(read(file, first + i, CHUNK_BYTES)));
      if (!isLast) hashes.put(Sha256.of(pages[page + 1]));
      pages[page] = hashes.array();
    }
    return List.of(pages);
  }

  /** The name of a page of the index. A chunk's name is its number. */
  public static String pageName(int page) {
    return page == 0 ? "index" : "index-" + page;
  }

  /**
   * Returns the topic level below which the file's pieces are stored. It differs for each chunk
   * length.
   */
  public String name() {
    return chunkBytes == FORMAT_1_CHUNK_BYTES ? digest : digest + "-" + chunkBytes;
  }

  /** Reads a chunk, or as much of it as the file has. */
  public byte[] chunk(FileChannel file, int number) throws IOException {
    return read(file, number, chunkBytes);
  }

  /** The number of chunks. */
  public int chunks() {
    return divideUp(bytes, chunkBytes);
  }

  static int chunksPerPage(int chunkBytes) {
    return chunkBytes / Sha256.BYTES - 1;
  }

  private static byte[] read(FileChannel file, int number, int chunkBytes) throws IOException {
    long start = (long) number * chunkBytes;
    long length = Math.max(0, Math.min(chunkBytes, file.size() - start));
    ByteBuffer chunk = ByteBuffer.allocate((int) length);
    while (chunk.hasRemaining()) {
      if (file.read(chunk, start + chunk.position()) < 0) throw new EOFException("a file shrank");
    }
    return chunk.array();
  }

  private static int divideUp(long length, int part) {
    return (int) ((length + part - 1) / part);
  }
}
