package dev.formiga.control.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioWarningsTest {
  private static List<String> warnings(int points, String mean, String ideal) {
    String yaml =
        """
        plant:
          type: equations
          state: {x: {range: [0, 10], points: %d}}
          action: {u: {values: [0, 1]}}
          next: {x: {mean: "%s"}}
        ideal: {%s}
        horizon: 5
        safe_action: {u: 0}
        """;
    return new Synthesizer(Scenario.parse(yaml.formatted(points, mean, ideal))).warnings();
  }

  @Test
  void theAdvisedNumberOfPointsEndsTheWarning() {
    String warning = warnings(11, "x + 0.1*u", "state: uniform").get(0);
    assertTrue(warning.endsWith("Use 143 points or more."), warning);
    assertEquals(List.of(), warnings(143, "x + 0.1*u", "state: uniform"));
  }

  @Test
  void aGridThatCannotFitIsNotAdvised() {
    String warning = warnings(11, "x + 1e-7*u", "state: uniform").get(0);
    assertTrue(warning.contains("too coarse") && warning.contains("would not fit"), warning);
    assertFalse(warning.contains("points or more"), warning);
  }

  @Test
  void aCounterThatSeldomMovesIsNotTooCoarse() {
    assertEquals(List.of(), warnings(11, "x + u", "state: uniform, action: [99, 1]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "state: {forbid: x > 10} | 1",
        "state: {forbid: (x > 5.1)*(x < 5.9)} | 1",
        "state: {forbid: (x > 9)*(t == 6)} | 1",
        "state: {forbid: (x > 9)*(t == 5)} | 0",
        "state: {forbid: x - prev_x > 9.5} | 0",
        "state: {mixture: [{weight: 1, forbid: x < 0}, {weight: 1, forbid: x < 1}]} | 1",
        "state: uniform, action: {forbid: u*(t == 5)} | 1",
        "state: uniform, action: {forbid: u*(t == 0)*(x == 3)} | 0"
      })
  void aForbidThatMatchesNoPointIsNamed(String ideal, int expected) {
    List<String> named =
        warnings(11, "0.5*x + u", ideal).stream()
            .filter(warning -> warning.matches("scenario.yaml:6: ideal.*forbid matches no point.*"))
            .toList();
    assertEquals(expected, named.size(), named.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{type: grid, rows: ['..']} | {cost: goal} | constants",
        "{type: markov, states: 20000000, actions: 2, transitions: p.csv} | uniform | points"
      })
  void aKeyThatThePlantLacksIsNotAdvised(String plant, String ideal, String key) {
    String yaml = "plant: " + plant + "\nideal: {state: " + ideal + "}\nhorizon: 2";
    String message =
        String.valueOf(assertThrows(InputException.class, () -> Scenario.parse(yaml)).getMessage());
    assertFalse(message.contains(key), message);
  }
}
