package dev.formiga.control.export;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.openlca.npy.NpyByteOrder;
import org.openlca.npy.NpyDataType;
import org.openlca.npy.dict.NpyHeaderDict;

/** Writes NumPy's {@code .npz}, a row at a time, so that a law of any size fits in memory. */
public final class NpzExport {
  private final ZipOutputStream zip;

  /** What follows the name of each array. */
  private final String suffix;

  /** Fills the last axis, at position (i, j) on the two before it. */
  private interface RowSource {
    void fill(int i, int j, double[] row);
  }

  private NpzExport(ZipOutputStream zip, String suffix) {
    this.suffix = suffix;
    this.zip = zip;
  }

  /** Writes the arrays that docs/commands.md lists. */
  public static void write(Controller controller, OutputStream out) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Controller each : controller.classes())
        new NpzExport(zip, controller.isMixed() ? "_" + each.className() : "").law(each.law());
    }
  }

  private void law(Law law) throws IOException {
    Optional<FiniteLaw> finite = law.finite();
    if (finite.isPresent()) policy(finite.get());
    for (Law.Parameter parameter : law.parameters()) parameter(parameter, law.steps());
    if (law.path().isPresent()) path(law, law.path().get());
    if (finite.isPresent()) {
      points("states", law.states());
      points("actions", law.actions());
    }
  }

  private void policy(FiniteLaw law) throws IOException {
    Space states = law.states();
    FiniteSampler sampler = law.sampler();
    double[] point = new double[states.dimension()];
    array(
        "policy",
        (t, x, row) -> {
          states.point(x, point, 0);
          if (!sampler.probabilities(t, point, row)) Arrays.fill(row, 0);
        },
        law.steps(),
        states.size(),
        law.actions().size());
  }

  private void parameter(Law.Parameter parameter, int steps) throws IOException {
    Law.Entries entries = parameter.entries();
    int rows = parameter.axes().get(0).size();
    if (parameter.axes().size() == 1) {
      array(
          parameter.name(),
          (t, j, row) -> Arrays.setAll(row, i -> entries.at(t, i, 0)),
          steps,
          rows);
    } else {
      array(
          parameter.name(),
          (t, i, row) -> Arrays.setAll(row, k -> entries.at(t, i, k)),
          steps,
          rows,
          parameter.axes().get(1).size());
    }
  }

  private void path(Law law, PlannedPath path) throws IOException {
    int steps = path.steps();
    int n = law.states().dimension();
    RowSource states = (t, j, row) -> Arrays.setAll(row, v -> path.state(t, v));
    array("path_states", states, steps + 1, n);
    double[] state = new double[n];
    array(
        "path_actions",
        (t, j, row) -> {
          states.fill(t, j, state);
          System.arraycopy(Objects.requireNonNull(law.meanAction(t, state)), 0, row, 0, row.length);
        },
        steps,
        law.actions().dimension());
    array(
        "max_deviation", (t, j, row) -> Arrays.setAll(row, v -> path.maxDeviation(t, v)), steps, n);
  }

  private void points(String name, Space space) throws IOException {
    array(name, (i, j, row) -> space.point(i, row, 0), space.size(), space.dimension());
  }

  private void array(String name, RowSource rows, int... shape) throws IOException {
    ZipEntry entry = new ZipEntry(name + suffix + ".npy");
    entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0)); // the same law gives the same bytes
    zip.putNextEntry(entry);
    zip.write(
        NpyHeaderDict.of(NpyDataType.f8)
            .withShape(shape)
            .withByteOrder(NpyByteOrder.LITTLE_ENDIAN)
            .create()
            .toNpyHeader());
    double[] row = new double[shape[shape.length - 1]];
    ByteBuffer buffer =
        ByteBuffer.allocate((1 << 16) + Double.BYTES * row.length).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < shape[0]; i++) {
      for (int j = 0; j < (shape.length == 3 ? shape[1] : 1); j++) {
        rows.fill(i, j, row);
        if (buffer.remaining() < Double.BYTES * row.length) drain(buffer);
        for (double value : row) buffer.putDouble(value);
      }
    }
    drain(buffer);
  }

  private void drain(ByteBuffer buffer) throws IOException {
    Channels.newChannel(zip).write(buffer.flip());
    buffer.clear();
  }
}
