package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.scenario.ScenarioBuilder;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Axis;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plant in Java must give the seeded figures of the same plant in expressions. */
class CodedPlantTrialTest {
  private static List<Double> figures(Plant plant, boolean shared) {
    ScenarioBuilder builder =
        Scenario.builder(plant)
            .horizon(6)
            .idealState(ideal -> ideal.normal("level", 5, 1))
            .initial(start -> start.normal("level", 4, 0.4))
            .simulation(settings -> settings.runs(3).vary(Map.of("kept", 0.1)));
    Scenario scenario = (shared ? builder.sharedPlant(20) : builder.independentAgents(20)).build();
    Controller controller = Synthesizer.synthesize(scenario).controller();
    return new Trial(scenario, controller, Plan.of(7))
        .run().figures().stream().map(figure -> figure.value()).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void simulatesAsExpressionsDo(boolean shared) {
    Plant coded =
        EquationsPlant.builder()
            .constant("kept", 0.8)
            .action(Axis.values("pump", 0, 1))
            .state(
                Axis.range("level", -2, 12, 71),
                List.of("kept", "level", "pump"),
                (in, count, mean, std) -> {
                  for (int i = 0; i < count; i++) {
                    mean[i] = in[0][i] * in[1][i] + 2 * in[2][i];
                    std[i] = 0.3;
                  }
                })
            .build();
    List<Double> expected = figures(Scenario.parse(TestScenarios.TANK).plant(), shared);
    assertFalse(expected.isEmpty());
    assertEquals(expected, figures(coded, shared));
  }
}
