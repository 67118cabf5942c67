package dev.formiga.agent.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the release in use and the newest accepted one on disk, and hands their controllers to the
 * host.
 */
final class InstalledReleases {
  private static final Logger LOG = LoggerFactory.getLogger(InstalledReleases.class);

  private final StateFolder folder;
  private final Host host;

  /** The release that was last seen in use. */
  private @Nullable VerifiedRelease running;

  /** The newest release that was accepted. */
  private @Nullable VerifiedRelease newest;

  /** The newest release whose controller the host has taken. */
  private @Nullable VerifiedRelease staged;

  /** The controller of the newest release, until the host takes it. */
  private @Nullable Controller waiting;

  /** The digest of the controller that frames last named, as it is recorded on disk. */
  private String followed = "";

  /**
   * Loads the stored releases that these keys signed. A damaged file is left to be fetched again.
   */
  InstalledReleases(StateFolder folder, Host host, List<TrustedKey> keys, String fleet) {
    this.folder = folder;
    this.host = host;
    for (TrustedKey key : keys) {
      if (running == null) running = read(folder.running(), key, fleet);
      newest = later(newest, read(folder.accepted(key), key, fleet));
    }
    newest = later(newest, running);
    Controller last = resume();
    if (newest == null) return;
    waiting = last != null && last.digest().equals(newest.digest()) ? last : loadStored(newest);
  }

  /** The newest release accepted, if any. */
  @Nullable VerifiedRelease newest() {
    return newest;
  }

  /** The number of the newest release accepted, or 0. */
  long number() {
    return newest == null ? 0 : newest.number();
  }

  /**
   * The digest of the controller that frames last named, perhaps before a restart, or an empty
   * text.
   */
  String followed() {
    Controller named = host.followed();
    return named == null ? followed : named.digest();
  }

  /** The newest release, if its file was lost. */
  @Nullable VerifiedRelease lost() {
    return waiting == null && staged == null ? newest : null;
  }

  /** The digest of the newest controller that the host has, or an empty text. */
  String holds() {
    return staged == null ? "" : staged.digest();
  }

  /**
   * Loads a release's controller from the folder, and has the host check it.
   *
   * @throws DamagedException if the file is not the one that was signed
   * @throws IllegalArgumentException with the cause, if it must not or cannot run here
   */
  Controller load(VerifiedRelease release) throws DamagedException {
    try {
      Controller controller = open(release);
      Decoder.require(controller.hasSafeAction(), "the controller has no safe action");
      if (release.release.isTrial()) host.checkTrial(controller);
      else host.check(controller);
      return controller;
    } catch (OutOfMemoryError e) {
      throw new IllegalArgumentException("it does not fit in memory", e);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** A file that is missing, or is not the controller that its name says. */
  static final class DamagedException extends Exception {
    private static final long serialVersionUID = 1;

    DamagedException(@Nullable String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }

  private Controller open(VerifiedRelease release) throws DamagedException {
    try {
      Controller controller = Controller.load(folder.controller(release.digest()));
      if (controller.digest().equals(release.digest())) return controller;
      throw new DamagedException("the file is not the one that was signed", null);
    } catch (IOException e) {
      throw new DamagedException(e.getMessage(), e);
    }
  }

  /** A release's controller if the folder has it whole and it can run here, or else null. */
  private @Nullable Controller loadStored(@Nullable VerifiedRelease release) {
    if (release == null || !Files.exists(folder.controller(release.digest()))) return null;
    try {
      return load(release);
    } catch (DamagedException | IllegalArgumentException e) {
      LOG.warn("Passing over the kept release {}: {}", release.number(), e.getMessage());
      return null;
    }
  }

  /** Gives the host the controller that frames last named, or else the release last in use. */
  private @Nullable Controller resume() {
    try {
      followed = Files.readString(folder.followed(), ISO_8859_1).strip();
    } catch (IOException e) {
      LOG.debug("No followed controller is on record: {}", e.getMessage());
    }
    Controller last = host.running();
    if (last == null || !last.digest().equals(followed)) {
      VerifiedRelease listed = running == null ? null : running.file(followed);
      last = loadStored(listed == null && newest != null ? newest.file(followed) : listed);
    }
    if (last != null) {
      host.resumeFollowed(last);
      return last;
    }
    last = loadStored(running);
    if (last != null) host.resume(last);
    return last;
  }

  /** Records a release whose file is in place. From here on, no earlier one is accepted. */
  void accept(VerifiedRelease release, Controller controller) throws IOException {
    AtomicFile.write(folder.accepted(release.key), out -> out.write(release.message));
    newest = release;
    waiting = controller;
  }

  /**
   * Offers the host the newest controller if it has not taken it yet, and records any switch on
   * disk.
   */
  void stageAndRecord() throws IOException {
    recordSwitch();
    if (waiting == null || !host.stage(waiting)) return;
    waiting = null;
    staged = newest;
    recordSwitch();
  }

  /** Deletes every file but those of its releases, and the given ones. */
  void deleteUnusedFiles(List<String> alsoKeep) throws IOException {
    Set<String> digests = new HashSet<>(alsoKeep);
    digests.add(followed);
    if (running != null) digests.add(running.digest());
    if (staged != null) digests.add(staged.digest());
    if (newest != null) digests.add(newest.digest());
    folder.keepOnly(digests);
  }

  /**
   * Records which controller is in use. Once frames have named one, that is the one recorded, even
   * if the host has since switched to another while no frames came.
   */
  private void recordSwitch() throws IOException {
    Controller named = host.followed();
    recordRunning(named != null ? named : host.running());
    if (named == null || named.digest().equals(followed)) return;
    byte[] line = (named.digest() + "\n").getBytes(ISO_8859_1);
    AtomicFile.write(folder.followed(), out -> out.write(line));
    followed = named.digest();
  }

  private void recordRunning(@Nullable Controller inUse) throws IOException {
    VerifiedRelease next = staged;
    if (next == null || (running != null && running.number() == next.number())) return;
    if (inUse == null || !inUse.digest().equals(next.digest())) return;
    AtomicFile.write(folder.running(), out -> out.write(next.message));
    running = next;
    LOG.info("Running release {}: controller {}", next.number(), next.digest());
  }

  private static @Nullable VerifiedRelease later(
      @Nullable VerifiedRelease one, @Nullable VerifiedRelease other) {
    return one == null || (other != null && other.number() > one.number()) ? other : one;
  }

  private static @Nullable VerifiedRelease read(Path file, TrustedKey key, String fleet) {
    try {
      return Files.exists(file) ? new VerifiedRelease(Files.readAllBytes(file), key, fleet) : null;
    } catch (IOException | IllegalArgumentException e) {
      LOG.debug("Passing over {}: {}", file, e.getMessage()); // Another key may have signed it.
      return null;
    }
  }
}
