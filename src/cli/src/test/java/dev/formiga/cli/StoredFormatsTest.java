package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users stored must open, whole, in every later version. Never regenerate these files. */
class StoredFormatsTest {
  private static final Path V1 = Run.ROOT.resolve("src/cli/src/test/resources/v1");

  @ParameterizedTest
  @ValueSource(strings = {"named", "tilted", "cells", "linear", "exponential"})
  void aVersionOneScenarioAndItsControllerStillOpen(String name, @TempDir Path folder)
      throws IOException {
    Path law = V1.resolve(name + ".fpc");
    Run.formiga("check", V1.resolve(name + ".yaml")).succeeded();
    Run.formiga("export", law, "-o", folder.resolve("law.csv")).succeeded();
    assertEquals(
        Files.readAllLines(V1.resolve(name + ".csv")),
        Files.readAllLines(folder.resolve("law.csv")));
    List<String> shown = Run.formiga("inspect", law).succeeded().out().lines().toList();
    assertTrue(shown.containsAll(Files.readAllLines(V1.resolve(name + ".txt"))), shown.toString());
  }
}
