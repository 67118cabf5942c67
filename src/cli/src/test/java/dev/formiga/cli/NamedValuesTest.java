package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamedValuesTest {
  private static final String NAMED =
      """
      plant:
        type: equations
        state:
          temp: {range: [14, 26], points: 13}
          mode: {values: [idle, heating]}
        action:
          order: {values: [idle, heating]}
        let:
          gain: if(mode == heating, 1.2, 0)
          cold: not temp >= 18 and t > 1
        next:
          temp: {mean: temp + gain - 0.5, std: 0.1}
          mode: order
      cost: gain + 2*(order != mode) + 5*cold
      horizon: 5
      safe_action: {order: idle}
      """;

  private static final String PLAIN =
      """
      plant:
        type: equations
        state:
          temp: {range: [14, 26], points: 13}
          mode: {values: [0, 1]}
        action:
          order: {values: [0, 1]}
        next:
          temp: {mean: temp + 1.2*mode - 0.5, std: 0.1}
          mode: {mean: order}
      cost: 1.2*mode + 2*abs(order - mode) + 5*(temp < 18)*(t > 1)
      horizon: 5
      """;

  private static Controller design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml)).controller();
  }

  @Test
  void namesChangeNoCost() {
    assertEquals(
        Synthesizer.synthesize(Scenario.parse(PLAIN)).cost(),
        Synthesizer.synthesize(Scenario.parse(NAMED)).cost(),
        1e-12);
  }

  @Test
  void aControllerFileKeepsTheNamesForItsAgents(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("law.fpc");
    design(NAMED).save(file);
    Space states = Controller.load(file).states();
    assertEquals(List.of("idle", "heating"), states.valueNames(1));
    assertEquals("temp=14 mode=heating", states.name(1));
    assertArrayEquals(new double[] {20, 1}, read(states, "\"heating\""));
    assertArrayEquals(new double[] {20, 1}, read(states, "1"));
    assertFalse(states.contains(read(states, "\"boiling\"")));
  }

  private static double[] read(Space states, String mode) {
    byte[] line = ("{\"temp\": 20, \"mode\": " + mode + "}").getBytes(UTF_8);
    double[] point = new double[2];
    assertTrue(Objects.requireNonNull(Reading.parse(line, 0)).locate(states, point));
    return point;
  }

  @Test
  void theValuesOfALoneVariableNameItsPoints() {
    String byName = NAMED + "ideal: {action: {weights: {heating: 3, idle: 1}}}";
    assertEquals(
        Synthesizer.synthesize(Scenario.parse(PLAIN + "ideal: {action: [1, 3]}")).cost(),
        Synthesizer.synthesize(Scenario.parse(byName)).cost(),
        1e-12);
    assertEquals(
        design(NAMED).safeAction(), design(NAMED.replace("{order: idle}", "idle")).safeAction());
    String unclear = NAMED.replace("{order: idle}", "idle").replace("idle", "none");
    assertTrue(
        assertThrows(InputException.class, () -> Scenario.parse(unclear))
            .getMessage()
            .contains("{order: none}"));
  }

  @Test
  void aReleaseMayNotRenumberThem() {
    Controller inUse = design(NAMED);
    Controller reordered = design(NAMED.replace("[idle, heating]", "[heating, idle]"));
    assertTrue(ReceiverHost.conflict(inUse, reordered).isPresent());
    assertFalse(ReceiverHost.conflict(inUse, design(NAMED.replace("5*", "6*"))).isPresent());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "[idle, heating]; [idle, 2]; mixes names and numbers",
        "[idle, heating]; [idle, idle]; twice",
        "[idle, heating]; [idle, heat-up]; cannot be used in expressions",
        "[idle, heating]; [idle, temp]; already has a meaning",
        "mode == heating; mode == heatng; Did you mean \"heating\"",
        "mode == heating; mode = heating; Write ==",
        "temp + gain - 0.5; max(temp, gain); put quotes",
        "not temp >= 18; not cold; defined by itself",
        "{order: idle}; {order: off}; unknown value"
      })
  void aMistakeIsNamed(String right, String wrong, String advice) {
    String message =
        assertThrows(InputException.class, () -> Scenario.parse(NAMED.replace(right, wrong)))
            .getMessage();
    assertTrue(message.contains(advice), message);
  }
}
