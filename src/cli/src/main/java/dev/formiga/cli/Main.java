package dev.formiga.cli;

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
  /** Each name's class is NameCommand. Only the one asked for is loaded, which starts faster. */
  static final List<String> COMMANDS =
      List.of(
          "demo",
          "init",
          "check",
          "synthesize",
          "inspect",
          "export",
          "simulate",
          "filter",
          "capacity",
          "broker",
          "broadcast",
          "agent",
          "stop",
          "pause",
          "start",
          "keygen",
          "deploy",
          "rollback",
          "status",
          "watch");

  static final int FAILED = 1;
  static final int BAD_INPUT = 2;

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
      String type = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "Command";
      try {
        line.addSubcommand(name, Class.forName(Main.class.getPackageName() + "." + type));
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException(e);
      }
    }
    return line.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
  }
}
