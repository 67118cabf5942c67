package dev.formiga.agent.release;

import dev.formiga.runtime.AtomicFile;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.codec.Decoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The release in use and the newest one accepted: on disk, and in their host's hands. */
final class Holdings {
  private static final Logger LOG = LoggerFactory.getLogger(Holdings.class);

  private final StateFolder folder;
  private final Host host;
  private @Nullable Signed running;
  private @Nullable Signed newest;
  private @Nullable Signed staged;
  private @Nullable Controller waiting; // the newest's controller, until the host takes it

  /** Takes up what the folder holds from these keys. A damaged file is left to be fetched again. */
  Holdings(StateFolder folder, Host host, List<TrustedKey> keys, String fleet) {
    this.folder = folder;
    this.host = host;
    for (TrustedKey key : keys) {
      if (running == null) running = read(folder.running(), key, fleet);
      newest = later(newest, read(folder.accepted(key), key, fleet));
    }
    newest = later(newest, running);
    Controller last = running == null ? null : kept(running);
    if (last != null) host.resume(last);
    if (newest == null) return;
    boolean same = running != null && running.digest().equals(newest.digest());
    waiting = same ? last : kept(newest);
  }

  /** The number of the newest release accepted, or 0. */
  long number() {
    return newest == null ? 0 : newest.number();
  }

  /** The newest release, if its file was lost. */
  @Nullable Signed lost() {
    return waiting == null && staged == null ? newest : null;
  }

  /** The digest of the newest controller that the host has, or an empty text. */
  String holds() {
    return staged == null ? "" : staged.digest();
  }

  /**
   * Loads a release's controller from a file.
   *
   * @throws IllegalArgumentException with the cause, if it must not or cannot run here
   */
  Controller load(Signed release, Path file) {
    try {
      return checked(release, file);
    } catch (OutOfMemoryError e) {
      throw new IllegalArgumentException("it does not fit in memory", e);
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private Controller checked(Signed release, Path file) throws IOException {
    Controller controller = Controller.load(file);
    Decoder.require(
        controller.digest().equals(release.digest()), "the file is not the one that was signed");
    Decoder.require(controller.hasSafeAction(), "the controller has no safe action");
    host.check(controller);
    return controller;
  }

  /** A release's controller if the folder has it whole and it can run here, or else null. */
  @Nullable Controller kept(Signed release) {
    Path file = folder.controller(release.digest());
    try {
      return Files.exists(file) ? load(release, file) : null;
    } catch (IllegalArgumentException e) {
      LOG.warn("Passing over the kept release {}: {}", release.number(), e.getMessage());
      return null;
    }
  }

  /** Records a release whose file is in place. From here on, no earlier one is accepted. */
  void accept(Signed release, Controller controller) throws IOException {
    AtomicFile.write(folder.accepted(release.key), out -> out.write(release.message));
    newest = release;
    waiting = controller;
  }

  /** Offers the host what waits, and records a switch. */
  void settle() throws IOException {
    recordSwitch();
    if (waiting == null || !host.stage(waiting)) return;
    waiting = null;
    staged = newest;
    recordSwitch();
  }

  /** Deletes every file but those of its releases, and the given ones. */
  void sweep(Set<String> alsoKeep) throws IOException {
    Set<String> digests = new HashSet<>(alsoKeep);
    if (running != null) digests.add(running.digest());
    if (staged != null) digests.add(staged.digest());
    if (newest != null) digests.add(newest.digest());
    folder.keepOnly(digests);
  }

  private void recordSwitch() throws IOException {
    Signed next = staged;
    if (next == null || (running != null && running.number() == next.number())) return;
    Controller inUse = host.running();
    if (inUse == null || !inUse.digest().equals(next.digest())) return;
    AtomicFile.write(folder.running(), out -> out.write(next.message));
    running = next;
    LOG.info("Running release {}: controller {}", next.number(), next.digest());
  }

  private static @Nullable Signed later(@Nullable Signed one, @Nullable Signed other) {
    return one == null || (other != null && other.number() > one.number()) ? other : one;
  }

  private static @Nullable Signed read(Path file, TrustedKey key, String fleet) {
    try {
      return Files.exists(file) ? new Signed(Files.readAllBytes(file), key, fleet) : null;
    } catch (IOException | IllegalArgumentException e) {
      LOG.debug("Passing over {}: {}", file, e.getMessage()); // another key's, perhaps
      return null;
    }
  }
}
