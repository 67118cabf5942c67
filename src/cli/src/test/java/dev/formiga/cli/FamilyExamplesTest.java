package dev.formiga.cli;

import static dev.formiga.cli.Run.formiga;
import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FamilyExamplesTest {
  @Test
  void thePendulumsFileIsAHundredTimesSmallerForFivePercentMore(@TempDir Path folder)
      throws IOException {
    String yaml = Files.readString(Run.example("pendulum"));
    Path free =
        Files.writeString(
            folder.resolve("free.yaml"), yaml.replaceFirst("(?m)^controller:.*\n(  .*\n)+", ""));
    Run table =
        formiga("synthesize", free, "-o", folder.resolve("table.fpc"), "--json").succeeded();
    Run small =
        formiga("synthesize", Run.example("pendulum"), "-o", folder.resolve("small.fpc"), "--json")
            .succeeded();
    assertEquals(table.number("cost"), small.number("free_cost"));
    assertTrue(
        small.number("cost") > table.number("cost")
            && small.number("cost") <= 1.05 * table.number("cost"),
        small.out());
    assertTrue(100 * small.number("bytes") <= table.number("bytes"), small.out() + table.out());
  }
}
