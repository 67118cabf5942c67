package dev.formiga.control.model.plants.equations;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.formiga.control.check.ScenarioWarnings;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.Law;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodicTest {
  private static final String TURNING =
      """
      plant:
        type: equations
        state: {heading: {range: [%s], points: 24, periodic: true}}
        action: {turn: {range: [-1, 1], points: 5}}
        next: {heading: {mean: heading + 0.4*turn + 0.1*sin(heading), std: 0.1}}
      ideal: {state: {normal: {heading: {mean: pi, std: 0.4}}}}
      initial: {normal: {heading: {mean: 0, std: 1}}}
      horizon: 8
      """;

  private static double[] probabilities(String axis, double mean, double std) {
    String yaml = "plant: {type: equations, state: {x: %s}, next: {x: {mean: %s, std: %s}}}";
    EquationsPlant plant = (EquationsPlant) Scenario.parse(yaml.formatted(axis, mean, std)).plant();
    Row row = new Row();
    plant.kernel(0).row(0, 0, row);
    double[] folded = new double[8];
    for (int i = 0; i < row.size(); i++) folded[row.index(i) % 8] += row.value(i);
    return folded;
  }

  @ParameterizedTest
  @CsvSource({"3.5, 0.1", "7.6, 0", "8, 0", "-0.2, 0.3", "21.3, 2", "1, 11", "1, 13"})
  void aMoveIsTheMoveOnALongLineWithItsTurnsFolded(double mean, double std) {
    assertArrayEquals(
        probabilities("{range: [-160, 160], points: 321}", mean, std),
        probabilities("{range: [0, 8], points: 8, periodic: true}", mean, std),
        1e-12);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"{family: free}", "{family: gaussian, features: [sin(heading)]}"})
  void theDesignDoesNotDependOnWhereTheSeamIs(String family) {
    String controller = "controller: " + family;
    double cost = design(TURNING.formatted("0, 2*pi") + controller).cost();
    assertEquals(cost, design(TURNING.formatted("-pi, pi") + controller).cost(), 1e-6 * cost);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"{family: free}", "{family: gaussian, features: [heading]}"})
  void aLawReadsAnyTurnAlike(String family) {
    Law law = design(TURNING.formatted("-pi, pi") + "controller: " + family).controller().law();
    assertArrayEquals(
        law.meanAction(0, new double[] {4 - 2 * Math.PI}),
        law.meanAction(0, new double[] {4}),
        1e-12);
    assertFalse(law.states().contains(new double[] {Double.POSITIVE_INFINITY}));
  }

  @Test
  void aCounterAroundACircleIsDiscrete() {
    Scenario clock =
        Scenario.parse(
            """
            plant:
              type: equations
              state:
                hour: {range: [0, 24], points: 24, periodic: true}
                slow: {range: [0, 24], points: 24, periodic: true}
              next: {hour: {mean: hour + 1}, slow: {mean: slow + 24.5}}
            """);
    assertArrayEquals(new boolean[] {true, false}, new TruePlant(clock).discreteVariables());
  }

  @Test
  void aPeriodicActionIsRefusedWhereItWouldBeAveraged() {
    String steered =
        TURNING.formatted("-pi, pi").replace("points: 5}", "points: 5, periodic: true}");
    assertEquals(5, design(steered).controller().actions().size());
    assertRefused(steered + "swarm: {agents: 9, coupling: shared}", "periodic action \"turn\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "x: {range: [-pi, pi], points: 41}; true",
        "x: {range: [0, 6.28], points: 41}; true",
        "x: {range: [-180, 180], points: 41}; true",
        "course: {range: [0, 350], points: 36}; true",
        "timer: {range: [0, 360], points: 41}; false",
        "angle: {range: [-0.5, 0.5], points: 41}; false",
        "angle: {range: [-pi, pi], points: 41, periodic: true}; false"
      })
  void aWholeTurnThatIsNotPeriodicIsPointedOut(String state, boolean warned) {
    String name = state.substring(0, state.indexOf(':'));
    Scenario scenario =
        Scenario.parse(
            "plant: {type: equations, state: {%s}, next: {%s: {mean: %2$s}}}"
                .formatted(state, name));
    assertEquals(warned, ScenarioWarnings.onModel(scenario).toString().contains("periodic: true"));
  }
}
