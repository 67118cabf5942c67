package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs the manual's commands in a shell that has {@code formiga} on its path. */
final class ManualShell {
  private ManualShell() {}

  /** A page's code blocks in one language, joined. */
  static String blocks(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(Run.ROOT.resolve("docs").resolve(page)))
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }

  /**
   * Asserts that every command succeeds, and returns what they printed. They keep their state in
   * the folder, because a stop that an earlier test run had saved would keep their fleet stopped.
   */
  static String run(Path folder, String commands) throws IOException, InterruptedException {
    String java =
        Run.process(List.of()).command().stream()
            .map(word -> "'" + word + "'")
            .collect(Collectors.joining(" "));
    Path launcher =
        Files.writeString(folder.resolve("formiga"), "#!/bin/sh\nexec " + java + " \"$@\"\n");
    assertTrue(launcher.toFile().setExecutable(true));
    Path log = folder.resolve("log");
    Process shell =
        new ProcessBuilder(
                Tools.require("bash").toString(),
                "-exc",
                "export XDG_STATE_HOME=\"$PWD/xdg-state\"; PATH=\"$PWD:$PATH\"\n"
                    + "trap 'kill $(jobs -p) || true' EXIT\n"
                    + commands)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertTrue(shell.waitFor(3, TimeUnit.MINUTES), Files.readString(log));
      assertEquals(0, shell.exitValue(), Files.readString(log));
      return Files.readString(log);
    } finally {
      shell.descendants().forEach(ProcessHandle::destroy);
      shell.destroy();
    }
  }
}
