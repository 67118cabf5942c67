package dev.formiga.cli.design;

import dev.formiga.cli.options.ClassOption;
import dev.formiga.cli.options.OutputPaths;
import dev.formiga.cli.output.Output;
import dev.formiga.control.export.CsvExport;
import dev.formiga.control.export.NpzExport;
import dev.formiga.control.export.c.CHeader;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Writes a controller's law for NumPy, a spreadsheet or a microcontroller.",
    footer = "  formiga export dosing.fpc --format npz -o dosing.npz")
final class ExportCommand implements Callable<Integer> {
  enum Format {
    NPZ(".npz"),
    CSV(".csv"),
    C(".h");

    private final String extension;

    Format(String extension) {
      this.extension = extension;
    }
  }

  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "FILE.fpc", description = "The controller file.")
  private Path file;

  @Option(
      names = "--format",
      paramLabel = "npz|csv|c",
      description = "Default: by the output's extension.")
  private @Nullable Format format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Default: the controller's name with the format's extension, in this folder.")
  private @Nullable Path output;

  @Mixin private final ClassOption agentClass = new ClassOption();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    Format chosen = format != null ? format : byExtension();
    Controller whole = Controller.load(file);
    Controller controller =
        chosen == Format.C ? agentClass.required(whole) : agentClass.ifGiven(whole);
    Path target =
        OutputPaths.check(
            output != null ? output : OutputPaths.named(file, chosen.extension), file);
    AtomicFile.write(
        target,
        switch (chosen) {
          case NPZ -> out -> NpzExport.write(controller, out);
          case CSV -> out -> CsvExport.write(controller, out);
          case C -> out -> CHeader.write(controller, out);
        });
    print.json(Map.of("bytes", Files.size(target)));
    print.line("Wrote %s (%s).", target, Memory.show((double) Files.size(target)));
    return 0;
  }

  private Format byExtension() {
    String name = String.valueOf(output).toLowerCase(Locale.ROOT);
    return Arrays.stream(Format.values())
        .filter(each -> name.endsWith(each.extension))
        .findFirst()
        .orElseThrow(
            () -> new InputException("--format", "no format is given", "Choose npz, csv or c"));
  }
}
