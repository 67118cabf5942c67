package dev.formiga.cli.simulate;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.ParseResult;

/** The command line that runs a trial again. */
final class ReplayCommandLine {
  private ReplayCommandLine() {}

  /**
   * The command with its seed, quoted for a POSIX shell. It leaves out --report and --trace, but
   * keeps --paths, which changes the engine.
   */
  static String of(ParseResult parsed, long seed) {
    List<String> words = new ArrayList<>();
    for (Iterator<String> given = parsed.originalArgs().iterator(); given.hasNext(); ) {
      String word = given.next();
      if (word.matches("--(report|trace)")) given.next();
      else if (!word.matches("(?s)--(report|trace)=.*")) words.add(word);
    }
    if (!parsed.hasMatchedOption("--seed")) words.addAll(1, List.of("--seed", Long.toString(seed)));
    words.replaceAll(
        word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'");
    return "formiga " + String.join(" ", words);
  }
}
