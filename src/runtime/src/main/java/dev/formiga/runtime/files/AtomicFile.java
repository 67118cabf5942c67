package dev.formiga.runtime.files;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** Writes files that appear whole or not at all, whatever fails on the way. */
public final class AtomicFile {
  private AtomicFile() {}

  /** What goes into a file. */
  public interface Content {
    /** Writes it. Closing the stream is allowed and not needed. */
    void write(OutputStream out) throws IOException;
  }

  /** Writes beside the file, forces the bytes to disk, then renames over it. */
  public static void write(Path file, Content content) throws IOException {
    Path target = checkTarget(file);
    String suffix = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path partial = target.resolveSibling(".formiga-" + suffix + ".partial");
    partial.toFile().deleteOnExit(); // an interrupt skips the finally block
    try {
      try (FileChannel channel =
          FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        OutputStream out =
            new Unclosed(new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16));
        content.write(out);
        out.flush();
        channel.force(true);
      }
      move(partial, target);
    } catch (IOException e) {
      String reason = e instanceof FileSystemException known ? known.getReason() : e.getMessage();
      FileSystemException named =
          new FileSystemException(
              file.toString(), null, "cannot be written" + (reason == null ? "" : ": " + reason));
      named.initCause(e);
      throw named;
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** Renames a file over another, and forces the new name to disk so that a power cut keeps it. */
  public static void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    forceFolderOf(to);
  }

  /** Forces to disk the folder entry of a file that was just created or renamed. */
  public static void forceFolderOf(Path file) throws IOException {
    // Windows cannot open a folder as a channel, and nobody can open one without the right to read.
    Path folder = file.toAbsolutePath().resolveSibling(".");
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) return;
    if (!Files.isReadable(folder)) return;
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    }
  }

  /**
   * Refuses a path that {@link #write} could not replace, and returns the file behind any links.
   */
  public static Path checkTarget(Path file) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file.toAbsolutePath();
    if (exists && !Files.isRegularFile(target)) {
      throw new FileSystemException(file.toString(), null, "is a folder or a device, not a file");
    }
    if (!Files.isDirectory(target.resolveSibling("."))) {
      throw new FileSystemException(file.toString(), null, "its folder does not exist");
    }
    return target;
  }

  private static final class Unclosed extends FilterOutputStream {
    Unclosed(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      flush();
    }
  }
}
