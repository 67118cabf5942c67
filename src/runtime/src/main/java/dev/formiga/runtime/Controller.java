package dev.formiga.runtime;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.files.AtomicFile;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Tilt;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A law and all that an agent needs to follow it. It is immutable, so agents can share one. */
public final class Controller {
  private final Law law;
  private final Schedule schedule;
  private final Swarm swarm;
  private final SafeAction safeAction;
  private final @Nullable Tilt tilt;
  private final @Nullable Origin origin;
  private volatile @Nullable String digest;

  /** Checks that the parts fit one another. The controller has no {@link #origin}. */
  public Controller(
      Law law, Schedule schedule, Swarm swarm, SafeAction safeAction, @Nullable Tilt tilt) {
    this(law, schedule, swarm, safeAction, tilt, null);
  }

  private Controller(
      Law law,
      Schedule schedule,
      Swarm swarm,
      SafeAction safeAction,
      @Nullable Tilt tilt,
      @Nullable Origin origin) {
    Decoder.require(law.steps() == schedule.steps(), "the law does not fit the horizon");
    Decoder.require(tilt == null || tilt.fits(law), "the tilt does not fit the law");
    if (safeAction instanceof SafeAction.Fixed fixed) {
      Decoder.require(
          fixed.action().size() == law.actions().dimension(), "the safe action has the wrong size");
      Decoder.require(law.actions().contains(fixed.point()), "the safe action is not an action");
    } else if (safeAction instanceof SafeAction.Nominal nominal) {
      int steps = nominal.law().steps();
      Decoder.require(
          steps == 1 || steps == law.steps(), "the nominal law does not fit the horizon");
    }
    this.law = law;
    this.schedule = schedule;
    this.swarm = swarm;
    this.safeAction = safeAction;
    this.tilt = tilt;
    this.origin = origin;
  }

  /** A copy of this controller with another origin, or with none. Its digest is different. */
  public Controller withOrigin(@Nullable Origin other) {
    return new Controller(law, schedule, swarm, safeAction, tilt, other);
  }

  /**
   * Opens a controller file. A large one is mapped into memory, not copied.
   *
   * @throws ControllerFormatException if it is truncated, altered, too new or something else
   */
  public static Controller load(Path file) throws IOException {
    return ControllerReader.read(file);
  }

  /**
   * Reads a controller file's bytes, which must not change afterwards. Errors cite {@code name}.
   */
  public static Controller load(String name, byte[] bytes) throws ControllerFormatException {
    return ControllerReader.read(name, Decoder.of(bytes));
  }

  /** Writes the controller file, whole or not at all. */
  public void save(Path file) throws IOException {
    AtomicFile.write(file, this::write);
  }

  /** Writes the controller file's bytes. */
  public void write(OutputStream out) throws IOException {
    remember(ControllerWriter.write(this, out));
  }

  /** The SHA-256 that ends the file, in hexadecimal. It names this controller to a fleet. */
  public String digest() {
    String known = digest;
    if (known != null) return known;
    try {
      return remember(ControllerWriter.write(this, OutputStream.nullOutputStream()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String remember(byte[] sha256) {
    String hex = HexFormat.of().formatHex(sha256);
    digest = hex;
    return hex;
  }

  /** The law. */
  public Law law() {
    return law;
  }

  /** The law's states. */
  public Space states() {
    return law.states();
  }

  /** The law's actions. */
  public Space actions() {
    return law.actions();
  }

  /** The horizon, what follows it, and the period. */
  public Schedule schedule() {
    return schedule;
  }

  /** The fleet that it was designed for. */
  public Swarm swarm() {
    return swarm;
  }

  /** What an agent does when it cannot trust its input. */
  public SafeAction safeAction() {
    return safeAction;
  }

  /** Whether the scenario gave a safe action, without which it may not run live. */
  public boolean hasSafeAction() {
    return !(safeAction instanceof SafeAction.Unset);
  }

  /** How feedback changes the law, or null if the controller takes no feedback. */
  public @Nullable Tilt tilt() {
    return tilt;
  }

  /** What it was designed from, or null if it does not say, as a file of format 1 does not. */
  public @Nullable Origin origin() {
    return origin;
  }
}
