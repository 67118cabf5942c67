package dev.formiga.runtime;

import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.wire.Frame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A controller without its law: the names, the schedule and the safe action. It is all that an
 * agent needs when the frames carry the distribution. The topic {@code outline} retains it.
 *
 * @param digest the {@link Frame#prefix} of the whole controller
 * @param controller a stand-in whose law allows no action
 */
public record ControllerStub(long digest, Controller controller) {
  /** The stub of a controller with finitely many actions. */
  public static ControllerStub of(Controller whole) {
    int[] row = new int[FixedPointCdf.width(whole.actions().size())];
    row[0] = FixedPointCdf.NO_ACTION;
    int[] blockOfStep = new int[whole.law().steps()];
    TableLaw none =
        new TableLaw(whole.states(), whole.actions(), 1, blockOfStep, List.of(IntBuffer.wrap(row)));
    return new ControllerStub(
        Frame.prefix(whole.digest()),
        new Controller(none, whole.schedule(), whole.swarm(), whole.safeAction(), null));
  }

  /** Reads what {@link #encode} wrote. Errors cite {@code name}. */
  public static ControllerStub decode(String name, byte[] message)
      throws ControllerFormatException {
    int start = Math.min(Long.BYTES, message.length);
    Controller controller =
        Controller.load(name, Arrays.copyOfRange(message, start, message.length));
    return new ControllerStub(ByteBuffer.wrap(message).getLong(), controller);
  }

  /** The digest's 8 bytes, then the stand-in's controller file. */
  public byte[] encode() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(ByteBuffer.allocate(Long.BYTES).putLong(digest).array());
    controller.write(out);
    return out.toByteArray();
  }
}
