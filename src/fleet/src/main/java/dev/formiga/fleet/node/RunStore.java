package dev.formiga.fleet.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.runtime.files.AtomicFile;
import dev.formiga.runtime.wire.Order;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files in which a host remembers a fleet's run and its last stop or pause, in case the broker
 * forgets them. Several processes may share the files, since older content never replaces newer.
 */
public final class RunStore {
  private static final Logger LOG = LoggerFactory.getLogger(RunStore.class);
  private static final String RUN_HEADER = "formiga run 1\n";
  private static final String ORDER_HEADER = "formiga order 1\n";
  private static final int MAX_BYTES = 1024;

  private final Path folder;
  private final Path runFile;
  private final Path orderFile;
  private final Path lockFile;

  /** A store in a folder, which is made when something is first saved. */
  public RunStore(Path folder, String fleet) {
    this.folder = folder;
    this.runFile = folder.resolve(fleet + ".run");
    this.orderFile = folder.resolve(fleet + ".order");
    this.lockFile = folder.resolve(fleet + ".lock");
  }

  /** A store in the {@link #userFolder}. */
  public static RunStore ofUser(String fleet) {
    return new RunStore(userFolder(), fleet);
  }

  /** The folder {@code $XDG_STATE_HOME/formiga}, or else {@code ~/.local/state/formiga}. */
  public static Path userFolder() {
    Path state = Path.of(Objects.requireNonNullElse(System.getenv("XDG_STATE_HOME"), ""));
    if (!state.isAbsolute()) { // The XDG specification says to ignore an empty or relative path.
      String home = Objects.requireNonNullElse(System.getenv("HOME"), "");
      state = Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".local", "state");
    }
    return state.resolve("formiga");
  }

  /** Where the run stood when it was last saved, or null if that is missing or damaged. */
  @Nullable Checkpoint checkpoint() {
    return Checkpoint.decode(body(runFile, RUN_HEADER));
  }

  /**
   * The stops and pauses that the files hold. A file that is damaged or from a newer version counts
   * as a stop. An order with no number gets the time at which its file was written.
   */
  List<Order> holds() {
    List<Order> holds = new ArrayList<>();
    if (Files.exists(runFile)) {
      Checkpoint saved = checkpoint();
      Order last = saved == null ? stopForDamage(runFile) : saved.order();
      if (last != null && last.verb().holds()) holds.add(last);
    }
    if (Files.exists(orderFile)) {
      Order saved = Order.decode(body(orderFile, ORDER_HEADER));
      if (saved == null || !saved.verb().holds()) holds.add(stopForDamage(orderFile));
      else holds.add(saved.number() > 0 ? saved : new Order(saved.verb(), modified(orderFile)));
    }
    return holds;
  }

  /** Saves a checkpoint, unless another process has saved one that is ahead of it. */
  void save(Checkpoint checkpoint) throws IOException {
    underLock(
        () -> {
          Checkpoint saved = checkpoint();
          if (saved != null && saved.isAheadOf(checkpoint)) return;
          write(runFile, RUN_HEADER, checkpoint.encode());
        });
  }

  /** Saves a stop or a pause, unless a newer one is there. */
  void save(Order hold) throws IOException {
    underLock(
        () -> {
          if (!hold.supersedes(Order.decode(body(orderFile, ORDER_HEADER)))) return;
          write(orderFile, ORDER_HEADER, hold.encode());
        });
  }

  @Override
  public String toString() {
    return folder.toString();
  }

  private interface FileUpdate {
    void run() throws IOException;
  }

  @SuppressWarnings("try") // The lock works by being held.
  private void underLock(FileUpdate update) throws IOException {
    synchronized (RunStore.class) { // A JVM may hold only one lock on a file.
      if (!Files.isDirectory(folder)) AtomicFile.forceFolderOf(Files.createDirectories(folder));
      try (FileChannel channel =
              FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock unused = channel.lock()) {
        update.run();
      }
    }
  }

  private static void write(Path file, String header, byte[] body) throws IOException {
    AtomicFile.write(
        file,
        out -> {
          out.write(header.getBytes(ISO_8859_1));
          out.write(body);
        });
  }

  /** What follows a file's header; nothing if it cannot be read or has another header. */
  private static byte[] body(Path file, String header) {
    try (var in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(MAX_BYTES), ISO_8859_1);
      return (text.startsWith(header) ? text.substring(header.length()) : "").getBytes(ISO_8859_1);
    } catch (IOException e) {
      return new byte[0];
    }
  }

  private static Order stopForDamage(Path file) {
    LOG.warn("{} is damaged, or from a newer Formiga. It counts as a stop.", file);
    return new Order(Order.Verb.STOP, modified(file));
  }

  private static long modified(Path file) {
    return file.toFile().lastModified();
  }
}
