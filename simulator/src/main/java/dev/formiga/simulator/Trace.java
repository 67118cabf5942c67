package dev.formiga.simulator;

import dev.formiga.control.internal.files.CsvOutput;
import dev.formiga.runtime.files.AtomicFile;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Series;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trial's series as CSV, with a row for each step. */
public final class Trace {
  private final List<String> header = new ArrayList<>(List.of("t"));
  private final List<double[]> columns = new ArrayList<>();

  private Trace(Outcome outcome) {
    add("", outcome);
    outcome.classes().forEach((name, part) -> add(name + ".", part));
  }

  private void add(String prefix, Outcome outcome) {
    for (Series series : outcome.series()) {
      String name =
          prefix
              + switch (series.kind()) {
                case TOTAL -> series.name() + "_total";
                case STATE_SHARE -> "state=" + series.name();
                case ACTION_SHARE -> "action=" + series.name();
                default -> series.name().replace(' ', '_');
              };
      Series.Band band = series.band();
      add(name, series.mean());
      add(name + "_low", band == null ? null : band.low());
      add(name + "_high", band == null ? null : band.high());
      add(name + "_target", series.target());
      add(name + "_predicted", series.predicted());
    }
  }

  private void add(String name, double @Nullable [] values) {
    if (values == null) return;
    header.add(name);
    columns.add(values);
  }

  /** Writes the file, whole or not at all. */
  public static void write(Outcome outcome, Path file) throws IOException {
    Trace trace = new Trace(outcome);
    AtomicFile.write(
        file,
        out -> {
          try (CsvOutput csv = new CsvOutput(out, trace.header)) {
            for (int t = 0; t <= outcome.setup().steps(); t++) {
              List<Number> row = new ArrayList<>(List.of(t));
              for (double[] column : trace.columns) row.add(column[t]);
              csv.row(row);
            }
          }
        });
  }
}
