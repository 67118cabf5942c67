package dev.formiga.cli;

import dev.formiga.cli.options.Flags;
import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Refusal;
import dev.formiga.runtime.UnusableFileException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import tools.jackson.jr.ob.JSON;

/**
 * Turns a command's failure into a message on standard error and an exit status. If JSON was asked
 * for, standard output gets {@code {"errors": [{file, line, message, fix}]}}.
 */
final class Failures {
  private static final String PROGRAM = "formiga";
  private static final Pattern FILE_AND_LINE = Pattern.compile("(?s)(.+):(\\d{1,18})");

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean json;

  Failures(PrintWriter out, PrintWriter err, boolean json) {
    this.out = out;
    this.err = err;
    this.json = json;
  }

  /**
   * Reports a failure and gives its exit status. An exception that signals a bug is thrown again,
   * so that its trace is printed.
   */
  int report(Exception failure) throws Exception {
    Exception cause =
        failure instanceof UncheckedIOException wrapped ? wrapped.getCause() : failure;
    if (cause instanceof InputException input) return refuse(input.refusals());
    if (cause instanceof UnusableFileException unusable) return refuse(List.of(unusable.refusal()));
    if (cause instanceof FileSystemException file) return refuse(List.of(refusal(file)));
    if (!(cause instanceof IOException || cause instanceof NotConvergedException)) throw failure;
    String message = String.valueOf(cause.getMessage());
    err.println(PROGRAM + ": " + message);
    // These messages give their fix, if they have one, on a second line.
    String[] parts = message.split("\n  ", 2);
    printJson(List.of(entry(null, null, parts[0], parts.length > 1 ? parts[1] : null)));
    return ExitCode.SOFTWARE;
  }

  int reportOutOfMemory() {
    refuse(
        List.of(
            new Refusal(
                PROGRAM,
                "out of memory",
                "Make the job smaller, or allow more, as in FORMIGA_OPTS=-Xmx16g")));
    return ExitCode.SOFTWARE;
  }

  /** Gives the JSON for a command line that could not be parsed. picocli prints the message. */
  void reportUsage(ParameterException failure) {
    String command = failure.getCommandLine().getCommandSpec().qualifiedName();
    printJson(
        List.of(
            entry(null, null, String.valueOf(failure.getMessage()), "See " + command + " --help")));
  }

  private static Refusal refusal(FileSystemException failure) {
    String file = Objects.requireNonNullElse(failure.getFile(), PROGRAM);
    if (failure instanceof NoSuchFileException)
      return new Refusal(file, "no such file", "Check the path");
    if (failure instanceof AccessDeniedException)
      return new Refusal(file, "permission denied", "Check who may use it");
    return new Refusal(
        file,
        Objects.requireNonNullElse(failure.getReason(), "this cannot be read or written"),
        "Check the path, its permissions and the free space");
  }

  private int refuse(List<Refusal> given) {
    List<Refusal> refusals = given.stream().map(Flags::translate).toList();
    for (Refusal refusal : refusals) err.println(refusal.message());
    printJson(refusals.stream().map(Failures::entry).toList());
    return ExitCode.USAGE;
  }

  private static Map<String, @Nullable Object> entry(Refusal refusal) {
    String place = refusal.place();
    if (place.startsWith("--")
        || place.equals(PROGRAM)
        || Main.COMMANDS.contains(place)
        || place.contains("://"))
      return entry(null, null, place + ": " + refusal.cause(), refusal.fix());
    Matcher line = FILE_AND_LINE.matcher(place);
    return line.matches()
        ? entry(line.group(1), Long.valueOf(line.group(2)), refusal.cause(), refusal.fix())
        : entry(place, null, refusal.cause(), refusal.fix());
  }

  private static Map<String, @Nullable Object> entry(
      @Nullable String file, @Nullable Long line, String message, @Nullable String fix) {
    Map<String, @Nullable Object> entry = new LinkedHashMap<>();
    entry.put("file", file);
    entry.put("line", line);
    entry.put("message", message);
    entry.put("fix", fix);
    return entry;
  }

  private void printJson(List<Map<String, @Nullable Object>> errors) {
    if (json)
      out.println(
          JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(Map.of("errors", errors)));
  }
}
