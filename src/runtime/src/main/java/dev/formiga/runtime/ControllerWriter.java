package dev.formiga.runtime;

import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.codec.Sha256;
import dev.formiga.runtime.law.Tilt;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.OffsetDateTime;

/** Writes a controller file. Nothing but the controller decides its bytes. */
final class ControllerWriter {
  private ControllerWriter() {}

  /** Writes the file and returns its digest. */
  static byte[] write(Controller controller, OutputStream stream) throws IOException {
    MessageDigest sha256 = Sha256.begin();
    Encoder out =
        new Encoder(
            (bytes, length) -> {
              sha256.update(bytes, 0, length);
              stream.write(bytes, 0, length);
            });
    long body = Encoder.sizeOf(counter -> sections(controller, counter));
    out.i64(ControllerFormat.MAGIC);
    out.i32(
        controller.origin() == null && !controller.isMixed()
            ? ControllerFormat.VERSION_WITHOUT_ORIGIN
            : ControllerFormat.VERSION);
    out.i64(ControllerFormat.HEADER_BYTES + body + Sha256.BYTES);
    sections(controller, out);
    out.flush();
    byte[] digest = sha256.digest();
    stream.write(digest);
    return digest;
  }

  private static void sections(Controller controller, Encoder out) throws IOException {
    Schedule schedule = controller.schedule();
    section(out, ControllerFormat.SCHEDULE, part -> schedule(schedule, controller.swarm(), part));
    OffsetDateTime start = schedule.start();
    if (start != null) section(out, ControllerFormat.START, part -> start(start, part));
    if (schedule.holds() || schedule.extraSteps() > 0) {
      section(
          out,
          ControllerFormat.LOOP,
          part -> {
            part.i32(schedule.holds() ? 1 : 0);
            part.i32(schedule.extraSteps());
          });
    }
    if (schedule.first() > 0)
      section(out, ControllerFormat.FIRST, part -> part.i64(schedule.first()));
    if (controller.isMixed())
      section(out, ControllerFormat.CLASSES, part -> classes(controller, part));
    else lawSections(controller, out);
    Origin origin = controller.origin();
    if (origin != null) section(out, ControllerFormat.ORIGIN, origin);
  }

  private static void classes(Controller controller, Encoder out) throws IOException {
    out.texts(controller.classNames());
    for (Controller member : controller.classes()) {
      out.i64(member.swarm().agents());
      out.i64(Encoder.sizeOf(counter -> lawSections(member, counter)));
      lawSections(member, out);
    }
  }

  private static void lawSections(Controller controller, Encoder out) throws IOException {
    section(out, ControllerFormat.STATES, controller.states());
    section(out, ControllerFormat.ACTIONS, controller.actions());
    section(out, ControllerFormat.SAFE, part -> safeAction(controller.safeAction(), part));
    section(out, ControllerFormat.LAW, controller.law());
    Tilt tilt = controller.tilt();
    if (tilt != null) section(out, ControllerFormat.TILT, tilt);
  }

  private static void section(Encoder out, String tag, Encoder.Encodable content)
      throws IOException {
    out.bytes(tag.getBytes(StandardCharsets.US_ASCII));
    out.i64(Encoder.sizeOf(content));
    content.write(out);
  }

  private static void schedule(Schedule schedule, Swarm swarm, Encoder out) throws IOException {
    out.i32(schedule.horizon());
    out.i32(schedule.repeats() ? 1 : 0);
    out.f64(schedule.period());
    out.i64(swarm.agents());
    out.i32(swarm.shared() ? 1 : 0);
  }

  private static void start(OffsetDateTime start, Encoder out) throws IOException {
    out.i64(start.toEpochSecond());
    out.i32(start.getNano());
    out.i32(start.getOffset().getTotalSeconds());
  }

  private static void safeAction(SafeAction safe, Encoder out) throws IOException {
    if (safe instanceof SafeAction.Fixed fixed) {
      out.i32(ControllerFormat.SAFE_FIXED);
      out.f64s(fixed.point());
    } else if (safe instanceof SafeAction.Nominal nominal) {
      out.i32(ControllerFormat.SAFE_NOMINAL);
      nominal.law().write(out);
    } else {
      out.i32(
          safe instanceof SafeAction.None
              ? ControllerFormat.SAFE_NONE
              : ControllerFormat.SAFE_UNSET);
    }
  }
}
