package dev.formiga.bench.fuzz;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.zip.CRC32;

/** Streams of messages on the frame topic. An agent may only ever apply one of its actions. */
public final class FrameFuzzer {
  private static final Controller CONTROLLER =
      Synthesizer.synthesize(
              Scenario.parse(
                  """
          plant: {type: equations, state: {x: {range: [0, 1], points: 3}}, action: {u: {values: [0, 1, 2]}}, next: {x: {mean: u/2}}}
          ideal: {state: [1, 2, 3]}
          horizon: 4
          safe_action: nominal
          """))
          .controller();

  private static final int DIGEST_AT = 32;

  private FrameFuzzer() {}

  /** Jazzer's entry point. Each message follows a byte of delay and a byte of length. */
  public static void fuzzerTestOneInput(byte[] input) {
    long[] now = {0};
    Receiver receiver = new Receiver(CONTROLLER, () -> now[0], Duration.ZERO);
    Agent agent =
        new Agent(
            receiver,
            state -> {
              state[0] = 0.5;
              return true;
            },
            (step, action, safe) -> {
              if (!CONTROLLER.actions().contains(action))
                throw new AssertionError("not an action: " + action[0]);
            },
            new SplittableRandom(1));
    for (ByteBuffer stream = ByteBuffer.wrap(input); stream.remaining() > 2; ) {
      now[0] += 1L << (stream.get() & 31);
      byte[] message = new byte[Math.min(stream.get() & 0x7F, stream.remaining())];
      stream.get(message);
      receiver.receive(mended(message), false);
      agent.poll();
    }
  }

  /** Gives a message the right digest and checksum, which a fuzzer would not guess. */
  private static byte[] mended(byte[] message) {
    int body = message.length - Integer.BYTES;
    if (body < DIGEST_AT + Long.BYTES) return message;
    System.arraycopy(
        new Frame().meantFor(Frame.prefix(CONTROLLER.digest())).encode(),
        DIGEST_AT,
        message,
        DIGEST_AT,
        Long.BYTES);
    CRC32 crc = new CRC32();
    crc.update(message, 0, body);
    ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN).putInt(body, (int) crc.getValue());
    return message;
  }
}
