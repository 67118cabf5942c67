package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.testing.TestBroker;
import dev.formiga.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
  @Test
  void theTutorialRunsAsWritten(@TempDir Path folder) throws Exception {
    int port = TestBroker.freePort();
    String commands =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(Run.ROOT.resolve("docs/tutorial.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining())
            .replace("--port 1883", "--port " + port)
            .replace("--fleet ward", "--fleet ward --broker tcp://127.0.0.1:" + port);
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
                "PATH=\"$PWD:$PATH\"; trap 'kill $(jobs -p) || true' EXIT\n" + commands)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertTrue(shell.waitFor(3, TimeUnit.MINUTES), Files.readString(log));
      assertEquals(0, shell.exitValue(), Files.readString(log));
    } finally {
      shell.descendants().forEach(ProcessHandle::destroy);
      shell.destroy();
    }
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    List<Path> pages;
    try (Stream<Path> docs = Files.list(Run.ROOT.resolve("docs"))) {
      pages =
          Stream.concat(
                  docs.filter(page -> page.toString().endsWith(".md")),
                  Stream.of(Run.ROOT.resolve("README.md"), Run.ROOT.resolve("deploy/README.md")))
              .toList();
    }
    for (Path page : pages) {
      for (MatchResult link :
          Pattern.compile("]\\((?!http)([\\w./-]+)[)#]")
              .matcher(Files.readString(page))
              .results()
              .toList()) {
        assertTrue(
            Files.exists(page.resolveSibling(link.group(1))), page + " links to " + link.group(1));
      }
    }
  }

  @Test
  void everyCommandIsInTheReference() throws IOException {
    String reference = Files.readString(Run.ROOT.resolve("docs/commands.md"));
    for (String command : Main.COMMANDS) assertTrue(reference.contains("`" + command), command);
  }
}
