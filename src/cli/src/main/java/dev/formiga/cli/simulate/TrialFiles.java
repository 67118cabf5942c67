package dev.formiga.cli.simulate;

import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.output.Output;
import dev.formiga.control.io.InputException;
import dev.formiga.simulator.PathTable;
import dev.formiga.simulator.Recording;
import dev.formiga.simulator.Trace;
import dev.formiga.simulator.Trial;
import dev.formiga.simulator.report.Report;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SweepOutcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the files that a simulation may write. */
final class TrialFiles {
  @Option(
      names = "--report",
      paramLabel = "FILE.html",
      description = "Write a page that shows why.")
  private @Nullable Path report;

  @Option(names = "--trace", paramLabel = "FILE.csv", description = "Write a row for each step.")
  private @Nullable Path trace;

  @Option(
      names = "--paths",
      paramLabel = "FILE.csv",
      description = "Write a row for each step of each agent of the first run.")
  private @Nullable Path paths;

  private List<Path> all() {
    return Stream.of(report, trace, paths).filter(Objects::nonNull).toList();
  }

  /** Refuses, before any long work, files that cannot be written. */
  void check(boolean isSweep, Path... inputs) throws IOException {
    if (isSweep && trace != null)
      throw new InputException(
          "--trace", "a trace is of one trial, and --sweep makes several", "Leave out one of them");
    if (isSweep && paths != null)
      throw new InputException(
          "--paths", "paths are of one trial, and --sweep makes several", "Leave out one of them");
    OutputPaths.checkAll(all(), inputs);
  }

  /** The trial, made to record what the files need. */
  Trial prepare(Trial trial) {
    return paths == null ? trial : trial.withPaths();
  }

  /** A recording's outcome, in as much detail as the files need. */
  Outcome outcomeOf(Recording recording) {
    Outcome outcome = report != null || trace != null ? recording.outcome() : recording.brief();
    long followed = recording.paths().stream().mapToLong(each -> each.agents().length).sum();
    return paths == null || followed == outcome.setup().agents()
        ? outcome
        : outcome.withNote(
            "The paths are those of "
                + followed
                + " agents, spread over the fleet. Use fewer steps to follow more.");
  }

  void write(Recording recording, Outcome outcome) throws IOException {
    if (report != null) Report.write(outcome, report);
    if (trace != null) Trace.write(outcome, trace);
    if (paths != null) PathTable.write(recording.paths(), paths);
  }

  void write(SweepOutcome outcome) throws IOException {
    if (report != null) Report.write(outcome, report);
  }

  /** Names the files that have been written. */
  void list(Output print) {
    all().forEach(path -> print.line("Wrote %s.", path));
  }
}
