package dev.formiga.cli;

import static dev.formiga.cli.Run.formiga;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailuresTest {
  @TempDir Path folder;

  private static List<Map<?, ?>> errors(Run run) {
    run.refused();
    assertEquals(1, run.out().lines().count(), run.out());
    List<Map<?, ?>> errors =
        ((List<?>) run.json().get("errors"))
            .stream().<Map<?, ?>>map(error -> (Map<?, ?>) error).toList();
    for (Map<?, ?> error : errors)
      assertEquals(Set.of("file", "line", "message", "fix"), error.keySet());
    return errors;
  }

  @Test
  void eachProblemOfAScenarioIsAnEntry() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a \"b\".yaml"),
            "plant: {type: grid, rows: ['..']}\nhorizn: 3\neffort: -1\n");
    assertEquals(
        List.of(
            Map.of(
                "file",
                file.toString(),
                "line",
                2,
                "message",
                "unknown key \"horizn\" in the file",
                "fix",
                "Did you mean \"horizon\"?"),
            Map.of(
                "file",
                file.toString(),
                "line",
                3,
                "message",
                "effort is -1",
                "fix",
                "Give a number above 0")),
        errors(formiga("check", file, "--json")));
    Run plain = formiga("check", file);
    plain.refused(file + ":3: effort is -1.\n  Give a number above 0.");
    assertEquals("", plain.out());
  }

  @Test
  void aFileThatCannotBeUsedHasNoLine() throws IOException {
    for (Path file :
        List.of(
            folder.resolve("none.fpc"), Files.writeString(folder.resolve("text.fpc"), "text"))) {
      Map<?, ?> error = errors(formiga("inspect", file, "--json")).get(0);
      assertEquals(file.toString(), error.get("file"));
      assertNull(error.get("line"));
    }
  }

  @Test
  void aBadOptionHasNoFile() {
    for (String option : List.of("--runs=-1", "--runs=many", "--rnus")) {
      Map<?, ?> error = errors(formiga("simulate", Run.example("switch"), option, "--json")).get(0);
      assertNull(error.get("file"));
      assertTrue(
          String.valueOf(error.get("message")).contains(option.substring(0, 6)), error.toString());
    }
  }
}
