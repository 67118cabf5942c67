package dev.formiga.simulator;

import dev.formiga.control.internal.files.CsvOutput;
import dev.formiga.runtime.files.AtomicFile;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.result.AgentPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Agents' paths as CSV, with a row for each step of each agent. */
public final class PathTable {
  private final List<String> header = new ArrayList<>(List.of("t"));

  /** The columns before this one say whose row it is. */
  private final int firstVariable;

  private PathTable(List<AgentPaths> classes) {
    if (!classes.get(0).agentClass().isEmpty()) header.add("class");
    header.add("agent");
    firstVariable = header.size();
    classes.forEach(this::columnsOf);
  }

  /**
   * Writes the paths that a trial {@linkplain Trial#withPaths recorded}, whole or not at all.
   * Classes share the column of a variable that has the same name.
   */
  public static void write(List<AgentPaths> classes, Path file) throws IOException {
    if (classes.isEmpty()) throw new IllegalArgumentException("the trial recorded no paths");
    PathTable table = new PathTable(classes);
    AtomicFile.write(
        file,
        out -> {
          try (CsvOutput csv = new CsvOutput(out, table.header)) {
            int[][] columns = classes.stream().map(table::columnsOf).toArray(int[][]::new);
            for (int t = 0; t < classes.get(0).steps().length; t++) {
              for (int c = 0; c < columns.length; c++)
                table.step(classes.get(c), columns[c], t, csv);
            }
          }
        });
  }

  /** The column of each state variable, each action variable, and then x and y if on a map. */
  private int[] columnsOf(AgentPaths paths) {
    List<String> names = new ArrayList<>(paths.states().variables());
    names.addAll(paths.actions().variables());
    if (frameOf(paths.states()) != null) names.addAll(List.of("x", "y"));
    for (String name : names) {
      if (header.lastIndexOf(name) < firstVariable) header.add(name);
    }
    return names.stream().mapToInt(header::lastIndexOf).toArray();
  }

  private static @Nullable MapFrame frameOf(Space states) {
    return states instanceof CellSpace map ? map.frame() : null;
  }

  private static double toNanometres(double metres) {
    return Math.rint(metres * 1e9) / 1e9;
  }

  private void step(AgentPaths paths, int[] columns, int t, CsvOutput csv) {
    int states = paths.states().dimension();
    int width = states + paths.actions().dimension();
    MapFrame frame = frameOf(paths.states());
    double[] values = paths.steps()[t];
    Object[] row = new Object[header.size()];
    Arrays.fill(row, "");
    row[0] = t;
    row[1] = paths.agentClass();
    for (int k = 0; k < paths.agents().length; k++) {
      int at = k * width;
      row[firstVariable - 1] = paths.agents()[k];
      for (int v = 0; v < width; v++) {
        String name =
            v < states
                ? paths.states().valueName(v, values[at + v])
                : paths.actions().valueName(v - states, values[at + v]);
        row[columns[v]] = name != null ? name : (Object) values[at + v];
      }
      if (frame != null) {
        double right = (values[at + 1] + 0.5) * frame.cell();
        double up = frame.height() - (values[at] + 0.5) * frame.cell();
        double cos = Math.cos(frame.yaw());
        double sin = Math.sin(frame.yaw());
        row[columns[width]] = toNanometres(frame.originX() + right * cos - up * sin);
        row[columns[width + 1]] = toNanometres(frame.originY() + right * sin + up * cos);
      }
      csv.row(row);
    }
  }
}
