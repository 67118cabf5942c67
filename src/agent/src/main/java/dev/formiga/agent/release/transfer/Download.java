package dev.formiga.agent.release.transfer;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Writes a manifest's chunks to a file, in order. It keeps no record of its progress: what the file
 * already has is checked against the index, so a write that was cut short is simply done again.
 */
public final class Download {
  private final FileManifest manifest;
  private final Path file;
  private final ManifestCursor cursor;

  public Download(FileManifest manifest, Path file) {
    this.manifest = manifest;
    this.file = file;
    this.cursor = new ManifestCursor(manifest);
  }

  /** The name of the piece that it needs now. */
  public String wanted() {
    return cursor.name();
  }

  public boolean isComplete() {
    return cursor.isDone();
  }

  public int percent() {
    return 100 * cursor.chunk() / manifest.chunks();
  }

  /** Takes the wanted piece. Returns false, with nothing changed, if its hash is wrong. */
  public boolean supply(byte[] piece) throws IOException {
    if (!cursor.matches(piece)) return false;
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      if (cursor.isAtPage()) {
        channel.truncate(manifest.bytes());
      } else {
        ByteBuffer chunk = ByteBuffer.wrap(piece);
        channel.position((long) cursor.chunk() * manifest.chunkBytes());
        while (chunk.hasRemaining()) channel.write(chunk);
      }
      cursor.advance(piece);
      while (!isComplete() && !cursor.isAtPage()) {
        byte[] present = manifest.chunk(channel, cursor.chunk());
        if (!cursor.matches(present)) break;
        cursor.advance(present);
      }
      if (isComplete()) channel.force(true);
    }
    return true;
  }
}
