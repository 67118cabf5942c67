package dev.formiga.runtime;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Sha256;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Tilt;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a controller file, and refuses any that it cannot wholly trust. */
final class ControllerReader {
  /** Files up to this size are copied, so that overwriting one cannot reach a running agent. */
  private static final int LARGEST_COPY = 1 << 22;

  private static final String COPY_AGAIN = "Copy it again, or run formiga synthesize again";
  private static final String UPGRADE = "Upgrade Formiga here, or synthesize with this version";

  private ControllerReader() {}

  static Controller read(Path file) throws IOException {
    if (Files.size(file) <= LARGEST_COPY && Files.isRegularFile(file)) {
      return read(file.toString(), Decoder.of(Files.readAllBytes(file)));
    }
    if (!Files.isRegularFile(file)) throw notAController(file.toString());
    try (FileChannel channel = FileChannel.open(file)) {
      return read(file.toString(), Decoder.map(channel));
    }
  }

  static Controller read(String name, Decoder in) throws ControllerFormatException {
    Decoder whole = in.copy();
    int version = checkHeader(name, in);
    byte[] digest = checkDigest(name, whole);
    try {
      Map<String, Decoder> sections = sections(in.part(in.remaining() - Sha256.BYTES));
      Controller controller = assemble(name, sections);
      boolean hasOrigin =
          controller.isMixed()
              ? sections.containsKey(ControllerFormat.ORIGIN)
              : version > ControllerFormat.VERSION_WITHOUT_ORIGIN;
      if (hasOrigin)
        controller = controller.withOrigin(Origin.read(take(sections, ControllerFormat.ORIGIN)));
      requireOptional(name, sections);
      controller.remember(digest);
      return controller;
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new ControllerFormatException(
          name, "the file is malformed: " + e.getMessage(), COPY_AGAIN);
    }
  }

  private static Map<String, Decoder> sections(Decoder body) {
    Map<String, Decoder> sections = new HashMap<>();
    while (body.remaining() > 0) {
      String tag = StandardCharsets.US_ASCII.decode(body.bytes(4)).toString();
      Decoder.require(sections.put(tag, body.part(body.i64())) == null, "a section is repeated");
    }
    return sections;
  }

  private static void requireOptional(String name, Map<String, Decoder> unread)
      throws ControllerFormatException {
    for (String tag : unread.keySet()) {
      if (!Character.isLowerCase(tag.charAt(0))) {
        throw new ControllerFormatException(
            name, "the file has a section from a newer Formiga", UPGRADE);
      }
    }
  }

  /** Returns the format version. */
  private static int checkHeader(String name, Decoder in) throws ControllerFormatException {
    long size = in.remaining();
    if (size >= Long.BYTES && in.i64() != ControllerFormat.MAGIC) throw notAController(name);
    if (size < ControllerFormat.HEADER_BYTES + Sha256.BYTES) {
      throw new ControllerFormatException(
          name, "the file is truncated: it has " + size + " bytes", COPY_AGAIN);
    }
    int version = in.i32();
    if (version > ControllerFormat.VERSION) {
      throw new ControllerFormatException(
          name,
          "format version "
              + version
              + " is newer than this Formiga, which reads up to "
              + ControllerFormat.VERSION,
          UPGRADE);
    }
    long length = in.i64();
    if (length > size) {
      throw new ControllerFormatException(
          name, "the file is truncated: it has " + size + " of " + length + " bytes", COPY_AGAIN);
    }
    if (length < size || version < 1) throw altered(name);
    return version;
  }

  private static byte[] checkDigest(String name, Decoder whole) throws ControllerFormatException {
    MessageDigest sha256 = Sha256.begin();
    while (whole.remaining() > Sha256.BYTES) {
      sha256.update(whole.bytes(Math.min(whole.remaining() - Sha256.BYTES, Decoder.MAX_PIECE)));
    }
    byte[] digest = sha256.digest();
    if (!whole.bytes(digest.length).equals(ByteBuffer.wrap(digest))) throw altered(name);
    return digest;
  }

  /** Builds the controller, removing each section that it understands. */
  private static Controller assemble(String name, Map<String, Decoder> sections)
      throws ControllerFormatException {
    Decoder section = take(sections, ControllerFormat.SCHEDULE);
    Decoder start = sections.remove(ControllerFormat.START);
    Decoder loop = sections.remove(ControllerFormat.LOOP);
    Decoder first = sections.remove(ControllerFormat.FIRST);
    Schedule schedule =
        new Schedule(
            section.i32(),
            section.i32() != 0,
            section.f64(),
            start == null ? null : start(start),
            loop != null && loop.i32() != 0,
            loop == null ? 0 : loop.i32(),
            first == null ? 0 : first.i64());
    Swarm swarm = new Swarm(section.i64(), section.i32() != 0);
    Decoder classes = sections.remove(ControllerFormat.CLASSES);
    if (classes == null) return withLaw(sections, schedule, swarm);
    List<String> names = classes.texts();
    List<Controller> members = new ArrayList<>();
    while (members.size() < names.size()) {
      Swarm agents = new Swarm(classes.i64(), false);
      Map<String, Decoder> own = sections(classes.part(classes.i64()));
      members.add(withLaw(own, schedule, agents));
      requireOptional(name, own);
    }
    return Controller.ofClasses(names, members, null);
  }

  private static Controller withLaw(Map<String, Decoder> sections, Schedule schedule, Swarm swarm) {
    Space states = Space.read(take(sections, ControllerFormat.STATES));
    Space actions = Space.read(take(sections, ControllerFormat.ACTIONS));
    Decoder.require(actions.size() <= Controller.MAX_ACTIONS, "it has too many actions");
    SafeAction safe = safeAction(take(sections, ControllerFormat.SAFE), states, actions);
    Law law = Law.read(take(sections, ControllerFormat.LAW), states, actions);
    Decoder tilt = sections.remove(ControllerFormat.TILT);
    return new Controller(
        law,
        schedule,
        swarm,
        safe,
        tilt == null
            ? null
            : law.finite().isPresent()
                ? Tilt.read(tilt, states.size(), actions.size())
                : Tilt.read(tilt, 1, actions.dimension()));
  }

  private static OffsetDateTime start(Decoder in) {
    return Instant.ofEpochSecond(in.i64(), in.i32()).atOffset(ZoneOffset.ofTotalSeconds(in.i32()));
  }

  private static Decoder take(Map<String, Decoder> sections, String tag) {
    Decoder section = sections.remove(tag);
    if (section == null) throw new IllegalArgumentException("section " + tag + " is missing");
    return section;
  }

  private static SafeAction safeAction(Decoder in, Space states, Space actions) {
    return switch (in.i32()) {
      case ControllerFormat.SAFE_UNSET -> new SafeAction.Unset();
      case ControllerFormat.SAFE_NONE -> new SafeAction.None();
      case ControllerFormat.SAFE_NOMINAL -> new SafeAction.Nominal(Law.read(in, states, actions));
      case ControllerFormat.SAFE_FIXED -> {
        List<Double> action = new ArrayList<>();
        for (double value : in.f64s()) action.add(value);
        yield new SafeAction.Fixed(action);
      }
      default -> throw new IllegalArgumentException("unknown kind of safe action");
    };
  }

  private static ControllerFormatException notAController(String name) {
    return new ControllerFormatException(
        name, "this is not a controller file", "Give the file that formiga synthesize wrote");
  }

  private static ControllerFormatException altered(String name) {
    return new ControllerFormatException(
        name, "the file was altered: its checksum does not match", COPY_AGAIN);
  }
}
