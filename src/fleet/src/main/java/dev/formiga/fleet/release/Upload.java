package dev.formiga.fleet.release;

import dev.formiga.agent.release.Parcel;
import dev.formiga.agent.release.Places;
import dev.formiga.control.io.Limits;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A controller file that has been checked and indexed, and can be put on a shelf. */
public final class Upload {
  private final Path file;
  private final byte[] index;
  private final Parcel parcel;

  /** Reads a file through, and refuses one that agents could not run. */
  public Upload(Path file) throws IOException {
    this.file = file;
    Limits.requireFile(file, Parcel.MAX_BYTES);
    Controller controller = Deployable.load(file);
    try (FileChannel channel = FileChannel.open(file)) {
      this.index = Parcel.index(channel);
      this.parcel = Parcel.of(controller.digest(), channel.size(), index);
    }
  }

  /** What releases call it. */
  public Parcel parcel() {
    return parcel;
  }

  /** The index goes first, so that the chunks of an upload that was cut short can be found. */
  void send(Shelf shelf, Places places) throws IOException {
    shelf.write(places.piece(parcel.digest(), Parcel.INDEX), index);
    try (FileChannel channel = FileChannel.open(file)) {
      for (int i = 0; i < parcel.chunks(); i++) {
        byte[] chunk = Parcel.chunk(channel, i);
        if (!Parcel.lists(index, i, chunk)) {
          throw new IOException(file + " changed while it was being sent. Deploy it again.");
        }
        shelf.write(places.piece(parcel.digest(), Integer.toString(i)), chunk);
      }
    }
  }
}
