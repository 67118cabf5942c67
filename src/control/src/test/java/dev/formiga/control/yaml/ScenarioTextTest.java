package dev.formiga.control.yaml;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioTextTest {
  private static final String REST =
      """
        type: equations
        state: {x: {range: [0, 1], points: 3}}
        next: {x: a*b*x}
      """;

  private static final Map<String, Double> VALUES = Map.of("a", 0.25, "b", -3e-20);

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16, true"})
  void everyWayToWriteAConstantKeepsItsComments(Charset charset, boolean windows)
      throws IOException {
    String[][] cases = {
      {
        "{a: {guess: 1, min: 0, max: 2}, b: {guess: 1, min: -1, max: 2}} # 🐜 both",
        "{a: 0.25, b: -3E-20} # 🐜 both"
      },
      {
        "\n    a: # first\n      guess: 1 # about\n      # safe\n      min: 0\n      max: 2 # top\n    # next\n    b:\n      {guess: 1, min: -1, max: 2}",
        "\n    a: 0.25 # first # about\n      # safe\n             # top\n    # next\n    b:\n      -3E-20"
      },
      {
        "\n    a: &wide {guess: 1, min: -1, max: 2}\n    b: *wide # same",
        "\n    a: &wide 0.25\n    b: -3E-20 # same"
      },
      {
        "\n    a: &wide\n      guess: 1\n      min: -1\n      max: 2\n    b: {<<: *wide, guess: 0}",
        "\n    a: &wide 0.25\n    b: -3E-20"
      },
      {
        "{a: {guess: 1, # about\n    min: 0, max: 2}, b: {guess: 1, min: -1, max: 2}}",
        "{a: 0.25 # about\n                   , b: -3E-20}"
      },
    };
    for (String[] each : cases) {
      String start = "# 🐜 Größe\nplant:\n  constants: ";
      String lineBreak = windows ? "\r\n" : "\n";
      String mark = windows && charset.name().equals("UTF-8") ? "\uFEFF" : "";
      Path file =
          Files.writeString(
              folder.resolve("in.yaml"),
              (mark + start + each[0] + "\n" + REST).replace("\n", lineBreak),
              charset);
      Path copy = folder.resolve("out.yaml");
      ScenarioText.read(file).write(copy, VALUES);
      assertEquals(
          (start + each[1] + "\n" + REST).replace("\n", lineBreak), Files.readString(copy));
      assertEquals(VALUES, Scenario.load(copy).plant().constants());
    }
  }

  @Test
  void pathsLeadToTheSameFilesFromAnotherFolder() throws IOException {
    Path home = Files.createDirectory(folder.resolve("it's, here"));
    Path table = Files.writeString(home.resolve("w.csv"), "v,x\n3,0\n4,1\n");
    Path file =
        Files.writeString(
            home.resolve("in.yaml"),
            "horizon: 1\nplant:\n  constants: {a: {guess: 1, min: 0, max: 2}, b: 1}\n"
                + REST
                + """
                signals:
                  near: {file: &table w.csv, column: v} # not w.csv
                  same: {file: *table, column: v}
                  far: {file: "%s", column: v}
                initial:
                  mixture:
                    - {weight: 1, file: "w.csv"}
                """
                    .formatted(table));
    Path deep = Files.createDirectories(folder.resolve("a/b/c"));
    Path copy = Files.createSymbolicLink(folder.resolve("link"), deep).resolve("out.yaml");
    ScenarioText.read(file).write(copy, Map.of("a", 0.5));
    assertTrue(Files.readString(copy).contains("# not w.csv"));
    assertTrue(Files.readString(copy).contains('"' + table.toString() + '"'));
    assertEquals(
        StoredModel.originOf(
                ScenarioFile.read(file).with("plant.constants.a", "0.5").toScenario(),
                PlannedSeries.NONE)
            .fingerprint(),
        StoredModel.originOf(Scenario.load(copy), PlannedSeries.NONE).fingerprint());
  }
}
