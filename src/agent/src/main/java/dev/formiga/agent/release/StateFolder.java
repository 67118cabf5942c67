package dev.formiga.agent.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.formiga.runtime.UnusableFileException;
import dev.formiga.runtime.files.AtomicFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an agent keeps between runs, laid out as docs/wire.md says. Every file but a download
 * appears by one rename, and a controller before the release that names it, so the folder is sound
 * wherever its process dies.
 */
final class StateFolder implements Closeable {
  private static final String FORMAT = "formiga-state 1\n";
  private static final Pattern MANAGED_FILE =
      Pattern.compile("([0-9a-f]{64})\\.(?:fpc|part)|\\.formiga-[0-9a-f]+\\.partial");

  /** Closing any channel to a file drops the whole process's lock, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel lock;

  private StateFolder(Path folder) throws IOException {
    this.folder = folder;
    this.lock =
        FileChannel.open(
            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  /** Opens a fleet's part of the folder, making it if need be, for this process alone. */
  static StateFolder open(Path root, String fleet) throws IOException {
    if (Files.exists(root) && !Files.isDirectory(root)) {
      throw new UnusableFileException(root, "this is not a folder", "Name a folder for the state");
    }
    Path folder = Files.createDirectories(root.resolve(fleet)).toRealPath();
    if (!HELD.add(folder)) throw inUse(root);
    StateFolder state = null;
    try {
      state = new StateFolder(folder);
      if (state.lock.tryLock() == null) throw inUse(root);
      state.checkFormat();
      return state;
    } catch (IOException e) {
      if (state != null) state.lock.close();
      HELD.remove(folder);
      throw e;
    }
  }

  /** The newest release that was accepted from a key. */
  Path accepted(TrustedKey key) {
    return folder.resolve(key.id() + ".release");
  }

  /** The release that was last seen in use. */
  Path running() {
    return folder.resolve("running.release");
  }

  /** The digest of the controller that frames last named. */
  Path followed() {
    return folder.resolve("followed");
  }

  Path controller(String digest) {
    return folder.resolve(digest + ".fpc");
  }

  Path download(String digest) {
    return folder.resolve(digest + ".part");
  }

  /** Deletes the controllers and downloads of all other digests, and what a kill left behind. */
  void keepOnly(Set<String> digests) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = MANAGED_FILE.matcher(String.valueOf(file.getFileName()));
        if (name.matches() && (name.group(1) == null || !digests.contains(name.group(1)))) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (!lock.isOpen()) return;
    lock.close();
    HELD.remove(folder);
  }

  private void checkFormat() throws IOException {
    Path file = folder.resolve("format");
    // A power cut can leave a new file empty or full of zeros, and trim() removes zeros too.
    String format = Files.exists(file) ? Files.readString(file, ISO_8859_1).trim() : "";
    if (format.isEmpty()) {
      AtomicFile.write(file, out -> out.write(FORMAT.getBytes(ISO_8859_1)));
    } else if (!format.equals(FORMAT.strip())) {
      throw new UnusableFileException(
          file,
          "the state is from a newer Formiga, or is not Formiga's",
          "Upgrade Formiga here, or name another folder");
    }
  }

  private static UnusableFileException inUse(Path root) {
    return new UnusableFileException(
        root, "another agent or broadcaster keeps its state here", "Give each its own folder");
  }
}
