package dev.formiga.cli.design;

import dev.formiga.cli.output.Output;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Writes a commented scenario to start from.",
    footer = "  formiga init grid -o robots.yaml")
public final class InitCommand implements Callable<Integer> {
  /** The example that serves as each kind's starter. */
  public static final Map<String, String> STARTERS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("markov", "patrol"),
              Map.entry("equations", "dosing"),
              Map.entry("grid", "gather"),
              Map.entry("graph", "roads"),
              Map.entry("boolean", "switch"),
              Map.entry("linear", "cart"),
              Map.entry("courier", "courier"),
              Map.entry("reservoir", "reservoir"),
              Map.entry("pendulum", "pendulum"),
              Map.entry("depot", "depot")));

  @SuppressWarnings("NullAway.Init")
  @Parameters(
      paramLabel = "KIND",
      description =
          "markov, equations, grid, graph, boolean or linear; or courier (a map with a load),"
              + " reservoir (rates and random events), pendulum (an angle) or depot (signals, costs and a limit).")
  private String kind;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A file that does not exist yet. Default: KIND.yaml.")
  private @Nullable Path output;

  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    String example = STARTERS.get(kind);
    if (example == null)
      throw new InputException(
          "init", "unknown kind " + Names.quote(kind), Names.suggest(kind, STARTERS.keySet()));
    Path target = output != null ? output : Path.of(kind + ".yaml");
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw new InputException(
          target.toString(), "the file already exists", "Name another with -o, or remove it");
    }
    AtomicFile.write(target, out -> out.write(Examples.read(example + ".yaml")));
    print.json(Map.of("file", target.toString()));
    print.line("Wrote %s. Edit it, then run: formiga simulate %s", target, target);
    return 0;
  }
}
