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
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A law and all that an agent needs to follow it. It is immutable, so agents can share one. The
 * controller of a mixed fleet has no law of its own, but one for each of its {@link #classes}.
 */
@SuppressWarnings("ReferenceEquality") // A controller is equal only to itself.
public final class Controller {
  /** The most actions that a law may choose among. An agent keeps a few numbers for each. */
  public static final int MAX_ACTIONS = 1 << 16;

  private final Law law;
  private final Schedule schedule;
  private final Swarm swarm;
  private final SafeAction safeAction;
  private final @Nullable Tilt tilt;
  private final @Nullable Origin origin;
  private volatile @Nullable String digest;

  /** The controller that the file holds. That is this one, unless this is one of its classes. */
  private Controller whole = this;

  private String className = "";
  private List<Controller> classes = List.of(this);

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
    if (whole.isMixed()) return ofClasses(whole.classNames(), whole.classes, other);
    return copy(swarm, other);
  }

  /** This controller with its law's step 0 at another step of the run. Its digest is different. */
  public Controller beginningAt(long step) {
    if (step == schedule.first()) return this;
    List<Controller> parts = new ArrayList<>();
    for (Controller part : whole.classes)
      parts.add(
          new Controller(
              part.law, schedule.withFirst(step), part.swarm, part.safeAction, part.tilt, origin));
    return whole.isMixed() ? ofClasses(whole.classNames(), parts, origin) : parts.get(0);
  }

  /**
   * The controller of a mixed fleet.
   *
   * @param parts a controller of independent agents for each name, all with one schedule
   */
  public static Controller ofClasses(
      List<String> names, List<Controller> parts, @Nullable Origin origin) {
    Decoder.require(!parts.isEmpty() && parts.size() == names.size(), "a fleet has no classes");
    long agents = 0;
    for (Controller part : parts) agents = Math.addExact(agents, part.swarm.agents());
    Controller first = parts.get(0);
    Controller fleet = first.copy(new Swarm(agents, false), origin);
    List<Controller> members = new ArrayList<>();
    for (Controller part : parts) {
      String name = names.get(members.size());
      Decoder.require(
          isClassName(name) && names.indexOf(name) == members.size(), "a class has a bad name");
      Decoder.require(
          !part.isMixed()
              && !part.swarm.shared()
              && part.schedule.equals(first.schedule)
              && (part.tilt == null) == (first.tilt == null),
          "the classes do not fit each other");
      Controller member = part.copy(part.swarm, origin);
      member.whole = fleet;
      member.className = name;
      members.add(member);
    }
    fleet.classes = List.copyOf(members);
    return fleet;
  }

  private Controller copy(Swarm otherSwarm, @Nullable Origin otherOrigin) {
    return new Controller(law, schedule, otherSwarm, safeAction, tilt, otherOrigin);
  }

  /** Whether a class may have this name: up to 64 letters, digits, underscores and hyphens. */
  public static boolean isClassName(String name) {
    return name.matches("[\\p{L}\\p{Nd}_][\\p{L}\\p{Nd}_-]{0,63}");
  }

  /** Whether it has named classes, and so no law, tilt or safe action of its own. */
  public boolean isMixed() {
    return classes.get(0) != this;
  }

  /**
   * The controller of each class, or just this one if it is not mixed. A class has its own law and
   * number of agents. Its digest, its origin and the file that it writes are the whole fleet's.
   */
  public List<Controller> classes() {
    return classes;
  }

  /** The name of the class that this controller is for, or an empty text if it is not a class's. */
  public String className() {
    return className;
  }

  /** The {@link #className} of each of the {@link #classes}. */
  public List<String> classNames() {
    return classes.stream().map(Controller::className).toList();
  }

  /**
   * The controller that agents of a class follow. An empty name stands for agents with no class.
   *
   * @throws IllegalArgumentException if there is none for them
   */
  public Controller forClass(String name) {
    int index = whole.classNames().indexOf(name);
    if (index >= 0) return whole.classes.get(index);
    String has =
        whole.isMixed() ? "the classes " + String.join(", ", whole.classNames()) : "no classes";
    throw new IllegalArgumentException(
        "the controller has "
            + has
            + ", and the agent "
            + (name.isEmpty() ? "names none" : "is of the class " + name));
  }

  private void requireOneLaw() {
    if (isMixed()) throw new IllegalStateException("each class has its own law: call forClass");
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
    whole.remember(ControllerWriter.write(whole, out));
  }

  /** The SHA-256 that ends the file, in hexadecimal. It names this controller to a fleet. */
  public String digest() {
    if (whole != this) return whole.digest();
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

  /** The law. A mixed controller has none, and throws {@link IllegalStateException}. */
  public Law law() {
    requireOneLaw();
    return law;
  }

  /** The law's states. */
  public Space states() {
    return law().states();
  }

  /** The law's actions. */
  public Space actions() {
    return law().actions();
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
    requireOneLaw();
    return safeAction;
  }

  /** Whether the scenario gave a safe action, without which it may not run live. */
  public boolean hasSafeAction() {
    return classes.stream().noneMatch(each -> each.safeAction instanceof SafeAction.Unset);
  }

  /** Whether the number that feedback puts in a frame changes its laws. */
  public boolean takesFeedback() {
    return tilt != null;
  }

  /** How feedback changes the law, or null if the controller takes no feedback. */
  public @Nullable Tilt tilt() {
    requireOneLaw();
    return tilt;
  }

  /** What it was designed from, or null if it does not say, as a file of format 1 does not. */
  public @Nullable Origin origin() {
    return origin;
  }
}
