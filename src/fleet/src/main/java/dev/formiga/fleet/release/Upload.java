package dev.formiga.fleet.release;

import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.agent.release.transfer.ManifestCursor;
import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** A controller file that has been checked and indexed, and can be put on a broker. */
public final class Upload {
  private final Path file;
  private final List<byte[]> index;
  private final FileManifest manifest;

  /** Reads a file through, and refuses one that agents could not run. */
  public Upload(Path file) throws IOException {
    this.file = file;
    Limits.requireFile(file, FileManifest.MAX_BYTES);
    Controller controller = Deployable.load(file);
    try (FileChannel channel = FileChannel.open(file)) {
      this.index = FileManifest.index(channel);
      this.manifest = FileManifest.of(controller.digest(), channel.size(), index);
    }
  }

  /** The description of the file that a release carries. */
  FileManifest manifest() {
    return manifest;
  }

  /**
   * Writes each piece and reads it back. One piece is read while the next is written, so a slow
   * link works in both directions at once. A page of the index goes before its chunks, so that the
   * chunks of an upload that was cut short can be found.
   */
  void send(RetainedStore store, ReleaseTopics topics) throws IOException {
    Piece last = null;
    try (FileChannel channel = FileChannel.open(file)) {
      for (ManifestCursor at = new ManifestCursor(manifest); !at.isDone(); ) {
        byte[] bytes = at.isAtPage() ? index.get(at.page()) : manifest.chunk(channel, at.chunk());
        if (!at.matches(bytes)) {
          throw new IOException(file + " changed while it was being sent. Deploy it again.");
        }
        String topic = topics.piece(manifest.name(), at.name());
        RetainedStore.Action write = () -> store.write(topic, bytes);
        if (last == null) write.run();
        else last.readBack(store, write);
        last = new Piece(topic, bytes);
        at.advance(bytes);
      }
    }
    if (last != null) last.readBack(store, () -> {});
  }

  @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
  private record Piece(String topic, byte[] bytes) {
    void readBack(RetainedStore store, RetainedStore.Action meanwhile) throws IOException {
      if (store.keeps(topic, bytes, meanwhile)) return;
      throw new IOException(
          "the broker did not keep a piece of the file, of %d bytes. Nothing was released.\n"
                  .formatted(bytes.length)
              + "  Check that it retains messages of this size, and has room for the whole file.");
    }
  }
}
