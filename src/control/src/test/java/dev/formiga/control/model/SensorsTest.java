package dev.formiga.control.model;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SensorsTest {
  private static final String CHAIN =
      "plant: {type: markov, states: [a, b], transitions: [[1, 0], [0, 1]]}\nsensor: ";
  private static final String LINEAR =
      "plant: {type: linear, A: [[1, 0], [0, 1]], noise: [[1, 0], [0, 1]]}\nsensor: ";

  private static Sensors read(String yaml) {
    return Scenario.parse(yaml).sensors().orElseThrow();
  }

  @Test
  void everyFormHasNames() {
    assertEquals(List.of("y"), read(CHAIN + "{table: [[1, 0], [0, 1]]}").names());
    assertEquals(
        List.of("y1", "y2"),
        read(LINEAR + "{C: [[1, 0], [0, 1]], noise: [[1, 0], [0, 1]]}").names());
    assertEquals(List.of("far"), read(LINEAR + "{C: [[1, 0]], noise: 1, names: [far]}").names());
    Sensors mixed =
        read(
            LINEAR
                + "{gps: {C: [[0, 1]], noise: 1}, C: {mean: x1, std: 1}, sum: {mean: x1 + x2, std: 1}}");
    assertEquals(List.of("gps", "C", "sum"), mixed.names());
    assertEquals(
        List.of(1, 0, -1), List.of(mixed.measured(0), mixed.measured(1), mixed.measured(2)));
  }

  @Test
  void aTableInAFileFollowsItsLabels(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("lamp.csv"), "state,dark,lit\nb,0.25,0.75\na,1,0\n");
    Sensors sensors =
        Scenario.load(
                Files.writeString(folder.resolve("s.yaml"), CHAIN + "{lamp: {table: lamp.csv}}"))
            .sensors()
            .orElseThrow();
    assertEquals(Map.of("lamp", "lit"), sensors.message(new double[] {1}));
    assertArrayEquals(
        new double[] {0.25, 0.75}, ((Sensors.Discrete) sensors.channels().get(0)).probabilities(1));
  }

  @Test
  void mistakesAreRefusedAtTheirLine() {
    Map.of(
            CHAIN + "{y: {mean: stat, std: 1}}", "Did you mean \"state\"",
            CHAIN + "{y: {mean: state, std: 0}}", "above 0",
            CHAIN + "{y: {mean: state}}", "has no \"std\"",
            CHAIN + "{y: {mean: state, std: 1, student: -1}}", "above 0",
            CHAIN + "{y: {table: [[0.5, 0.4], [0, 1]]}}", "sums to 0.9",
            CHAIN + "{y: {table: [[1, 0]]}}", "Give 2 rows",
            CHAIN + "{C: [[1]], noise: 1}", "for a linear plant",
            LINEAR + "{C: [[1, 0]], noise: 0}", "not positive definite",
            LINEAR + "{table: [[1]]}", "list of states",
            LINEAR + "{a: {mean: x1, std: 1}, b: {C: [[1, 0]], noise: 1, names: [a]}}",
                "two readings")
        .forEach(
            (yaml, words) -> {
              String message =
                  String.valueOf(
                      assertThrows(InputException.class, () -> Scenario.parse(yaml)).getMessage());
              assertTrue(message.startsWith("scenario.yaml:2") && message.contains(words), message);
            });
  }
}
