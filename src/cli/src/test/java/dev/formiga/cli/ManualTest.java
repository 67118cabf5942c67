package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManualTest {
  @Test
  void theTutorialRunsAsWritten(@TempDir Path folder) throws Exception {
    int port = TestBroker.freePort();
    ManualShell.run(
        folder,
        ManualShell.blocks("tutorial.md", "sh")
            .replace("--port 1883", "--port " + port)
            .replace("--fleet ward", "--fleet ward --broker tcp://127.0.0.1:" + port));
  }

  @Test
  void theHeatPumpTutorialRunsAsWritten(@TempDir Path folder) throws Exception {
    int port = TestBroker.freePort();
    String printed =
        ManualShell.run(
            folder,
            ("FORMIGA_HOME='" + Run.ROOT + "'\n" + ManualShell.blocks("heat-pumps.md", "sh"))
                .replace("--port 1883", "--port " + port)
                .replace("--fleet street", "--fleet street --broker tcp://127.0.0.1:" + port));
    assertTrue(Pattern.compile("\"commands\": [1-9]").matcher(printed).find(), printed);
    assertTrue(printed.contains("ok    the fuse blows"), printed);
    assertTrue(Files.exists(folder.resolve("night.html")));
    long plansThatRan =
        Files.readAllLines(folder.resolve("night.csv")).stream()
            .map(row -> row.split(",", -1))
            .filter(cells -> cells[2].equals("running"))
            .map(cells -> cells[3])
            .distinct()
            .count();
    assertTrue(plansThatRan > 1 && printed.contains("Running release"), printed);
  }

  @Test
  void everyLinkLeadsToAFileOrAHeading() throws IOException {
    List<Path> pages;
    try (Stream<Path> docs = Files.list(Run.ROOT.resolve("docs"))) {
      pages =
          Stream.concat(
                  docs.filter(page -> page.toString().endsWith(".md")),
                  Stream.of(
                      Run.ROOT.resolve("README.md"),
                      Run.ROOT.resolve("CHANGELOG.md"),
                      Run.ROOT.resolve("deploy/README.md")))
              .toList();
    }
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (MatchResult link :
          Pattern.compile("]\\((?!http)([\\w./-]*)(?:#([\\w-]+))?\\)")
              .matcher(Files.readString(page))
              .results()
              .toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2))))
          broken.add(page.getFileName() + link.group());
      }
    }
    assertEquals(List.of(), broken);
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"1, 0.20, 0.15", "0.5, 0.16, 0.03"})
  void theDesignByHandIsRight(double effort, double on, double off, @TempDir Path folder)
      throws IOException {
    String page = Files.readString(Run.ROOT.resolve("docs/concepts.md"));
    int from = page.indexOf("# room.yaml");
    String yaml =
        page.substring(from, page.indexOf("```", from)).replace("effort: 1", "effort: " + effort);
    Path law = folder.resolve("room.fpc");
    Path table = folder.resolve("room.csv");
    Run.formiga("synthesize", Files.writeString(folder.resolve("room.yaml"), yaml), "-o", law)
        .succeeded();
    Run.formiga("export", law, "--format", "csv", "-o", table).succeeded();
    String row = Files.readAllLines(table).get(2);
    assertEquals(on / (on + off), Double.parseDouble(row.replace("0,cold,on,", "")), 1e-8);
  }

  @Test
  void everyCommandIsInTheReference() throws IOException {
    String reference = Files.readString(Run.ROOT.resolve("docs/commands.md"));
    for (String command : Main.COMMANDS) assertTrue(reference.contains("`" + command), command);
  }
}
