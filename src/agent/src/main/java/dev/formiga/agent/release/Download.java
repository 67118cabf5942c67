package dev.formiga.agent.release;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * Fills a file with a parcel's chunks, in order. It keeps no record of its progress: what the file
 * already has is checked against the index, so a write that was cut short is simply done again.
 */
final class Download {
  private final Parcel parcel;
  private final Path file;
  private byte @Nullable [] index;
  private int next;

  Download(Parcel parcel, Path file) {
    this.parcel = parcel;
    this.file = file;
  }

  /** The name of the piece that it needs now. */
  String wanted() {
    return index == null ? Parcel.INDEX : Integer.toString(next);
  }

  boolean isComplete() {
    return next == parcel.chunks();
  }

  int percent() {
    return 100 * next / parcel.chunks();
  }

  /** Takes the wanted piece. Returns false, with nothing changed, if its hash is wrong. */
  boolean supply(byte[] piece) throws IOException {
    if (index == null ? !parcel.hasIndex(piece) : !Parcel.lists(index, next, piece)) return false;
    try (FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      if (index == null) {
        index = piece;
        channel.truncate(parcel.bytes());
      } else {
        ByteBuffer chunk = ByteBuffer.wrap(piece);
        channel.position((long) next * Parcel.CHUNK_BYTES);
        while (chunk.hasRemaining()) channel.write(chunk);
        next++;
      }
      while (!isComplete() && Parcel.lists(index, next, Parcel.chunk(channel, next))) next++;
      if (isComplete()) channel.force(true);
    }
    return true;
  }
}
