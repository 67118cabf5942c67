package dev.formiga.cli;

import dev.formiga.cli.fleet.Lifetime;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ScopeType;

/** The entry point: picks the command, and turns failures into messages and exit statuses. */
@Command(
    name = "formiga",
    description = "Controls swarms by probability.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  formiga demo")
public final class Main {
  /**
   * The class of each command, in the order of the help. They are named in text so that only the
   * command that was asked for is loaded, which starts faster.
   */
  private static final List<String> CLASSES =
      List.of(
          "simulate.Demo",
          "design.Init",
          "design.Check",
          "design.Synthesize",
          "design.Inspect",
          "design.Export",
          "simulate.Simulate",
          "simulate.Bid",
          "filter.Filter",
          "filter.Fit",
          "design.Capacity",
          "fleet.Broker",
          "fleet.Broadcast",
          "fleet.Agent",
          "fleet.Act",
          "fleet.Gateway",
          "fleet.Stop",
          "fleet.Pause",
          "fleet.Start",
          "release.Keygen",
          "release.Deploy",
          "release.Rollback",
          "fleet.Replan",
          "fleet.Status",
          "fleet.Report",
          "fleet.Watch");

  /** The names of the commands, in the same order. */
  static final List<String> COMMANDS =
      CLASSES.stream()
          .map(type -> type.substring(type.indexOf('.') + 1).toLowerCase(Locale.ROOT))
          .toList();

  private Main() {}

  /** Runs a command and exits with its status. */
  @SuppressWarnings("SystemOut")
  public static void main(String[] arguments) {
    PrintWriter out =
        new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8), true);
    PrintWriter err =
        new PrintWriter(new OutputStreamWriter(System.err, StandardCharsets.UTF_8), true);
    Lifetime.exit(run(out, err, arguments));
  }

  static int run(PrintWriter out, PrintWriter err, String... arguments) {
    boolean known = arguments.length > 0 && COMMANDS.contains(arguments[0]);
    CommandLine line =
        commandLine(known ? List.of(arguments[0]) : COMMANDS).setOut(out).setErr(err);
    Failures failures = new Failures(out, err, List.of(arguments).contains("--json"));
    line.setExecutionExceptionHandler((failure, command, parsed) -> failures.report(failure));
    IParameterExceptionHandler usage = line.getParameterExceptionHandler();
    line.setParameterExceptionHandler(
        (failure, given) -> {
          failures.reportUsage(failure);
          return usage.handleParseException(failure, given);
        });
    try {
      return line.execute(arguments);
    } catch (OutOfMemoryError e) {
      return failures.reportOutOfMemory();
    } finally {
      out.flush();
      err.flush();
    }
  }

  static CommandLine commandLine(List<String> commands) {
    CommandLine line = new CommandLine(new Main());
    line.getCommandSpec().version("formiga " + Main.class.getPackage().getImplementationVersion());
    for (String name : commands) {
      String type = CLASSES.get(COMMANDS.indexOf(name)) + "Command";
      try {
        line.addSubcommand(name, Class.forName(Main.class.getPackageName() + "." + type));
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
    return line.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
  }
}
