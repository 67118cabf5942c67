package dev.formiga.cli;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.UnusableFileException;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;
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
    line.setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err));
    try {
      return line.execute(arguments);
    } catch (OutOfMemoryError e) {
      err.println(
          "formiga: out of memory.\n  Make the job smaller, or allow more, as in FORMIGA_OPTS=-Xmx16g.");
      return FAILED;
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

  private static int report(Exception failure, PrintWriter err) throws Exception {
    Exception cause =
        failure instanceof UncheckedIOException wrapped ? wrapped.getCause() : failure;
    if (cause instanceof NoSuchFileException missing) {
      err.println(missing.getFile() + ": no such file.\n  Check the path.");
    } else if (cause instanceof AccessDeniedException denied) {
      err.println(denied.getFile() + ": permission denied.\n  Check who may use it.");
    } else if (cause instanceof FileSystemException) {
      err.println(cause.getMessage() + ".\n  Check the path, its permissions and the free space.");
    } else if (cause instanceof InputException || cause instanceof UnusableFileException) {
      err.println(cause.getMessage());
    } else if (cause instanceof IOException || cause instanceof NotConvergedException) {
      err.println("formiga: " + cause.getMessage());
      return FAILED;
    } else {
      throw failure; // our own fault, so its stack trace is wanted
    }
    return BAD_INPUT;
  }
}
