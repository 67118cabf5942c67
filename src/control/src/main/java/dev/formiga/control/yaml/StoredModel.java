package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.LiveCondition;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Origin;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.codec.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Puts in a controller what it was designed from, and takes it out again. A controller may have
 * only a fingerprint, or nothing at all, as one of format 1 has.
 */
public final class StoredModel {
  private static final String NAME = "the controller's model";

  /** Even if it does not compress, a model of this size fits in one block of a controller file. */
  private static final int MAX_BYTES = 1_000_000_000;

  /** Reading holds the bytes themselves, the tree of their values, and the plant built from it. */
  private static final double BYTES_TO_READ_A_BYTE = 4;

  private StoredModel() {}

  /**
   * The fingerprint of a scenario's design, with its model if a broadcaster needs that. A scenario
   * that was built or changed in code has neither, because only YAML can be stored.
   *
   * @param planned what the design expects, which is stored after any model
   */
  public static @Nullable Origin originOf(Scenario scenario, PlannedSeries planned) {
    Object tree = ResolvedScenario.of(scenario).orElse(null);
    if (tree == null) return null;
    if (!isNeededLive(scenario)) return new Origin(fingerprint(tree), ByteBuffer.allocate(0));
    ByteArrayOutputStream model = new ByteArrayOutputStream();
    model.writeBytes(new byte[Integer.BYTES]); // the tree's length, which is known at the end
    MessageDigest sha256 = Sha256.begin();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      DeflaterOutputStream zlib = new DeflaterOutputStream(model, deflater, 1 << 16);
      write(
          tree,
          (bytes, count) -> {
            Limits.require(
                scenario.location().near("plant").place(),
                (double) (deflater.getBytesRead() + count),
                MAX_BYTES,
                "bytes of model for the controller to carry",
                "Use smaller tables");
            sha256.update(bytes, 0, count);
            zlib.write(bytes, 0, count);
          });
      zlib.finish();
      new StoredPlan(planned, liveConditions(scenario)).write(model);
      ByteBuffer bytes = ByteBuffer.wrap(model.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
      return new Origin(sha256.digest(), bytes.putInt(0, (int) deflater.getBytesRead()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
  }

  /**
   * A broadcaster needs the model to filter a shared plant, and to correct a fleet whose output has
   * a reference or a limit. Its dashboard needs a linear plant's ideal to choose the range of
   * states to plot, a map's moves to predict the spread, and the scope of any condition to watch
   * for. A planner that restarts needs the spread from which the fleet's plan began. A gateway
   * computes the variables that have no noise.
   */
  private static boolean isNeededLive(Scenario scenario) {
    return scenario.swarm().shared()
        || !liveConditions(scenario).isEmpty()
        || scenario.classes().stream()
            .map(each -> each.scenario().plant())
            .anyMatch(plant -> plant.mapMoves().isPresent() || hasVariableWithoutNoise(plant))
        || (scenario.planStart().isPresent()
            && (scenario.objective().isPresent()
                || scenario.classes().stream().anyMatch(each -> each.scenario().followsPath())))
        || scenario.objective().filter(Objective::hasOutputs).isPresent()
        || (!scenario.isMixed() && scenario.plant().states().size() == 0);
  }

  private static boolean hasVariableWithoutNoise(Plant plant) {
    return IntStream.range(0, plant.states().dimension()).anyMatch(v -> !plant.addsNoise(v));
  }

  /** The requirements of a scenario that readings can be checked against. */
  public static List<LiveCondition> liveConditions(Scenario scenario) {
    Stream<? extends Simulation.Condition> ofState =
        scenario.simulation().conditions().stream()
            .filter(never -> scenario.swarm().shared() && !never.namesAction());
    return Stream.concat(ofState, scenario.simulation().fleetConditions().stream())
        .map(
            rule ->
                new LiveCondition(
                    rule.name(),
                    rule.formula().text().strip(),
                    rule instanceof Simulation.FleetNever))
        .toList();
  }

  /** The {@link #liveConditions(Scenario)} that a controller carries beside its model. */
  public static List<LiveCondition> liveConditions(Controller controller) {
    return afterModel(controller).conditions();
  }

  /** Whether the controller is known to come from this scenario's design. */
  public static boolean matches(Controller controller, Scenario scenario) {
    Origin origin = controller.origin();
    return origin != null
        && ResolvedScenario.of(scenario)
            .filter(
                tree -> origin.fingerprint().equals(HexFormat.of().formatHex(fingerprint(tree))))
            .isPresent();
  }

  /**
   * The scenario that a controller was designed from, if it carries one. That scenario has no
   * {@code simulation}, and reads no file.
   *
   * @throws InputException if the model is malformed, or too large for the memory
   */
  public static Optional<Scenario> read(Controller controller) {
    Origin origin = controller.origin();
    if (origin == null || !origin.model().hasRemaining()) return Optional.empty();
    try {
      byte[] tree = inflate(origin.model());
      Decoder.require(
          Sha256.hex(tree).equals(origin.fingerprint()), "it does not match its fingerprint");
      return Optional.of(ScenarioReader.read(StoredTree.read(NAME, Decoder.of(tree))));
    } catch (DataFormatException | IllegalArgumentException e) {
      throw malformed(e);
    }
  }

  /** What the design expected, which a controller carries if it carries its model. */
  public static PlannedSeries planned(Controller controller) {
    return afterModel(controller).planned();
  }

  private static StoredPlan afterModel(Controller controller) {
    Origin origin = controller.origin();
    if (origin == null || !origin.model().hasRemaining())
      return new StoredPlan(PlannedSeries.NONE, List.of());
    try {
      ByteBuffer model = origin.model();
      inflate(model);
      return StoredPlan.read(model);
    } catch (DataFormatException | IllegalArgumentException e) {
      throw malformed(e);
    }
  }

  private static InputException malformed(Exception cause) {
    return new InputException(
        NAME, "it is malformed: " + cause.getMessage(), "Synthesize the controller again");
  }

  /** Reads the tree's bytes, and leaves the buffer at whatever follows them. */
  private static byte[] inflate(ByteBuffer model) throws DataFormatException {
    model.order(ByteOrder.LITTLE_ENDIAN);
    int length = model.remaining() < Integer.BYTES ? -1 : model.getInt();
    Decoder.require(length >= 0 && length <= MAX_BYTES, "its length is out of range");
    Memory.require(NAME, BYTES_TO_READ_A_BYTE * length, "reading it");
    byte[] tree = new byte[length];
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(model);
      Decoder.require(inflater.inflate(tree) == length, "it is truncated");
      // With no room left, the inflater may have stopped before the stream's checksum.
      Decoder.require(inflater.inflate(new byte[1]) == 0, "it is too long");
      return tree;
    } finally {
      inflater.end();
    }
  }

  private static byte[] fingerprint(Object tree) {
    MessageDigest sha256 = Sha256.begin();
    write(tree, (bytes, count) -> sha256.update(bytes, 0, count));
    return sha256.digest();
  }

  private static void write(Object tree, Encoder.Sink sink) {
    try {
      Encoder out = new Encoder(sink);
      StoredTree.write(tree, out);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
