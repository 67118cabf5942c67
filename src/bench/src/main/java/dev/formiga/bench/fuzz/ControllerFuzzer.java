package dev.formiga.bench.fuzz;

import dev.formiga.control.io.InputException;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.ControllerFormatException;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.codec.Sha256;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.SplittableRandom;

/** Controller files, with the length and checksum mended so that the sections are reached. */
public final class ControllerFuzzer {
  private static final int LENGTH_AT = 12;

  private ControllerFuzzer() {}

  /** Jazzer's entry point. A file that loads must give only actions of its own. */
  public static void fuzzerTestOneInput(byte[] input) {
    int body = input.length - Sha256.BYTES;
    if (body >= LENGTH_AT + Long.BYTES) {
      ByteBuffer.wrap(input).order(ByteOrder.LITTLE_ENDIAN).putLong(LENGTH_AT, input.length);
      MessageDigest sha256 = Sha256.begin();
      sha256.update(input, 0, body);
      System.arraycopy(sha256.digest(), 0, input, body, Sha256.BYTES);
    }
    try {
      Controller controller = Controller.load("fuzz.fpc", input);
      controller.classes().forEach(ControllerFuzzer::act);
      var unused = StoredModel.planned(controller);
    } catch (ControllerFormatException | InputException refused) {
      // A refusal is a right answer.
    }
  }

  private static void act(Controller controller) {
    Decider decider = new Decider(controller);
    SplittableRandom random = new SplittableRandom(1);
    double[] state = new double[controller.states().dimension()];
    double[] action = new double[controller.actions().dimension()];
    for (int t = 0; t < 6; t++) {
      if (controller.states().size() > 0)
        controller.states().point(random.nextInt(controller.states().size()), state, 0);
      else for (int i = 0; i < state.length; i++) state[i] = random.nextGaussian();
      boolean acts =
          t == 5
              ? decider.fallBack(t, state, random, action)
              : decider.decide(t / 2, state, t % 2, random, action);
      if (acts && !controller.actions().contains(action))
        throw new AssertionError("not an action: " + controller.actions().describe(action));
    }
  }
}
