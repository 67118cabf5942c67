package dev.formiga.cli.output;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.jr.ob.JSON;

/** A mixin for a command's result: lines for people, or with --json one object and nothing else. */
public final class Output {
  @SuppressWarnings("NullAway.Init")
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(names = "--json", order = 100, description = "Print one JSON object.")
  private boolean json;

  /** Whether JSON was asked for. */
  public boolean isJson() {
    return json;
  }

  /** Standard output. */
  PrintWriter out() {
    return command.commandLine().getOut();
  }

  /** Standard error, for progress and warnings. */
  public PrintWriter err() {
    return command.commandLine().getErr();
  }

  /** Prints a line for people, unless JSON was asked for. Users' text goes in the arguments. */
  @SuppressWarnings("AnnotateFormatMethod")
  public void line(String format, Object... arguments) {
    if (json) return;
    out().println(plain(String.format(Locale.ROOT, format, arguments)));
  }

  /** Prints a warning on standard error, whether or not JSON was asked for. */
  public void warn(String warning) {
    err().println(plain(warning));
  }

  /** Removes the characters that a terminal would obey. */
  private static String plain(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  /** Prints the result, of maps, lists, arrays, texts and finite numbers, if JSON was asked for. */
  public void json(Map<String, ?> result) {
    if (json) out().println(JSON.std.asString(result));
  }

  /** Like {@link #json}, but a key whose value is null is printed and not left out. */
  public void jsonWithNulls(Map<String, ?> result) {
    if (json) out().println(JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(result));
  }
}
