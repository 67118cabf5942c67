package dev.formiga.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the completion script for Bash and Zsh, when the archive is built. */
public final class Completion {
  private Completion() {}

  /** Writes it to the file that the one argument names. */
  public static void main(String[] arguments) throws IOException {
    Files.writeString(
        Path.of(arguments[0]), AutoComplete.bash("formiga", Main.commandLine(Main.COMMANDS)));
  }
}
