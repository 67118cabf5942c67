package dev.formiga.agent.release.transfer;

import dev.formiga.runtime.codec.Sha256;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Goes through a file's pieces in order: each page of its index, then the chunks that the page
 * lists.
 */
public final class ManifestCursor {
  private final int chunks;
  private final int perPage;
  private byte[] page; // Before the first page, this holds only that page's hash.
  private int pages;
  private int chunk;

  /** A cursor at the first page. */
  public ManifestCursor(FileManifest manifest) {
    this.chunks = manifest.chunks();
    this.perPage = FileManifest.chunksPerPage(manifest.chunkBytes());
    this.page = HexFormat.of().parseHex(manifest.indexHash());
  }

  /** Whether it is past the last piece. */
  public boolean isDone() {
    return chunk == chunks;
  }

  /** Whether it is at a page of the index. */
  public boolean isAtPage() {
    return chunk == pages * perPage;
  }

  /** The number, from 0, of the next page. */
  public int page() {
    return pages;
  }

  /** The number, from 0, of the next chunk. */
  public int chunk() {
    return chunk;
  }

  /** The name of the piece that it is at. */
  public String name() {
    return isAtPage() ? FileManifest.pageName(pages) : Integer.toString(chunk);
  }

  /** Whether these bytes are the piece that it is at. */
  public boolean matches(byte[] piece) {
    int start = isAtPage() ? page.length - Sha256.BYTES : Sha256.BYTES * (chunk % perPage);
    return start >= 0
        && start + Sha256.BYTES <= page.length
        && Arrays.equals(page, start, start + Sha256.BYTES, Sha256.of(piece), 0, Sha256.BYTES);
  }

  /** Moves past a piece that {@link #matches}. */
  public void advance(byte[] piece) {
    if (isAtPage()) {
      page = piece;
      pages++;
    } else {
      chunk++;
    }
  }
}
