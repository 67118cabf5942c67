package dev.formiga.bench.fuzz;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Origin;
import dev.formiga.runtime.codec.Sha256;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * The model that a controller carries. It is compressed and has a fingerprint, so changes to the
 * file's own bytes never reach its reader. Here, each three bytes of input change one byte of the
 * model before it is compressed: two give the position, and the third is the new value.
 */
public final class StoredModelFuzzer {
  private static final List<Controller> CONTROLLERS = new ArrayList<>();
  private static final List<byte[]> MODELS = new ArrayList<>();

  private StoredModelFuzzer() {}

  /** Jazzer calls this once, before the first input. */
  public static void fuzzerInitialize() throws IOException {
    for (String name : List.of("shared.yaml", "hold.yaml", "classes.yaml")) {
      Scenario scenario = Scenario.load(Scratch.SCENARIOS.resolve(name));
      Controller controller = Synthesizer.synthesize(scenario).controller();
      ByteBuffer model = Objects.requireNonNull(controller.origin()).model();
      byte[] zlib = new byte[model.remaining() - Integer.BYTES];
      model.get(model.position() + Integer.BYTES, zlib);
      try (InflaterInputStream in = new InflaterInputStream(new ByteArrayInputStream(zlib))) {
        MODELS.add(in.readAllBytes());
      }
      CONTROLLERS.add(controller);
    }
  }

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    int which = input.length % CONTROLLERS.size();
    byte[] tree = MODELS.get(which).clone();
    ByteBuffer changes = ByteBuffer.wrap(input);
    while (changes.remaining() >= 3) tree[changes.getChar() % tree.length] = changes.get();
    ByteArrayOutputStream model = new ByteArrayOutputStream();
    model.writeBytes(
        ByteBuffer.allocate(Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(tree.length)
            .array());
    try (DeflaterOutputStream zlib = new DeflaterOutputStream(model)) {
      zlib.write(tree);
    }
    Origin origin = new Origin(Sha256.begin().digest(tree), ByteBuffer.wrap(model.toByteArray()));
    try {
      var unused = StoredModel.read(CONTROLLERS.get(which).withOrigin(origin));
    } catch (InputException refused) {
      // A refusal is a right answer.
    }
  }
}
