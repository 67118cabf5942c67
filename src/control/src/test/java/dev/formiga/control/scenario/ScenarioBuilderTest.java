package dev.formiga.control.scenario;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Axis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A scenario built in code must give the law of the same scenario in YAML. */
class ScenarioBuilderTest {
  private static final String TANK =
      """
      plant:
        type: equations
        constants: {keep: 0.75, gain: keep / 3}
        state: {x: {range: [0, 2], points: 21}}
        action: {u: {range: [0, 1], points: 5}}
        next: {x: {mean: keep * x + gain * u, std: 0.125}}
      """;
  private static final String LAMP =
      """
      plant:
        type: markov
        states: [dark, lit]
        actions: [rest, light]
        transitions: {rest: [[1, 0], [0.5, 0.5]], light: [[0.25, 0.75], [0, 1]]}
      """;
  private static final String LINEAR =
      "plant: {type: linear, A: [[1]], B: [[1]], noise: [[0.5]]}\n";

  private static ScenarioBuilder on(String plant) {
    return Scenario.builder(Scenario.parse(plant).plant());
  }

  private static void assertTwins(String yaml, ScenarioBuilder builder) {
    Design expected = Synthesizer.synthesize(Scenario.parse(yaml));
    Design actual = Synthesizer.synthesize(builder.build());
    assertNull(actual.controller().origin());
    assertEquals(expected.controller().withOrigin(null).digest(), actual.controller().digest());
    assertEquals(expected.cost(), actual.cost());
  }

  private static String refusal(Executable attempt) {
    return assertThrows(InputException.class, attempt)
        .getMessage()
        .lines()
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aPlantInJavaGivesTheLawOfItsEquations() {
    Plant tank =
        EquationsPlant.builder()
            .action(Axis.range("u", 0, 1, 5))
            .state(
                Axis.range("x", 0, 2, 21),
                List.of("x", "u"),
                (in, count, mean, std) -> {
                  for (int i = 0; i < count; i++) {
                    mean[i] = 0.75 * in[0][i] + 0.25 * in[1][i];
                    std[i] = 0.125;
                  }
                })
            .build();
    assertTwins(
        TANK
            + """
        ideal:
          state: {mixture: [{weight: 1, cost: x}, {weight: 3, normal: {x: {mean: t / 4, std: 0.5}}}]}
          action: {cost: u, forbid: u > 0.8}
        initial: {normal: {x: {mean: 0.5, std: 0.25}}}
        horizon: 4
        then: repeat
        period: 0.5
        effort: 2
        swarm: {agents: 6, coupling: shared}
        safe_action: {u: 0}
        """,
        Scenario.builder(tank)
            .idealState(
                s -> s.part(1, p -> p.cost("x")).part(3, p -> p.normal("x", "t / 4", "0.5")))
            .idealAction(a -> a.cost("u").forbid("u > 0.8"))
            .initial(s -> s.normal("x", 0.5, 0.25))
            .repeat()
            .period(0.5)
            .horizon(4)
            .effort(2)
            .sharedPlant(6)
            .safeAction(0));
  }

  @Test
  void eachFamilyGivesTheLawOfItsKeys() {
    String yaml =
        TANK + "ideal: {state: {normal: {x: {mean: 1, std: 0.5}}}}\nhorizon: 2\ncontroller: ";
    ScenarioBuilder builder = on(TANK).idealState(s -> s.normal("x", 1, 0.5)).horizon(2);
    assertTwins(yaml + "{family: gaussian, features: [x]}", builder.family(f -> f.gaussian("x")));
    assertTwins(
        yaml + "{family: exponential, features: [keep * u]}",
        builder.family(f -> f.exponential("keep * u")));
    assertTwins(
        yaml + "{family: mixture, components: [{cost: u}, {cost: -u}]}",
        builder.family(f -> f.mixture(List.of(c -> c.cost("u"), c -> c.cost("-u")))));
  }

  @Test
  void objectivesGiveTheLawOfTheirKeys() {
    assertTwins(
        LAMP
            + """
        objective: {type: track, output: state, reference: [0.5, 0.75], weight: 9}
        horizon: 2
        safe_action: rest
        """,
        on(LAMP).track("state", new double[] {0.5, 0.75}, 9).horizon(2).safeAction("rest"));
    assertTwins(
        LAMP
            + """
        ideal: {state: {weights: {lit: 3}, others: 1}, action: [2, 1]}
        initial: nominal
        objective: {type: density, from: 2}
        controller: {family: categorical, min: [0.25, 0]}
        horizon: 3
        safe_action: nominal
        """,
        on(LAMP)
            .idealState(s -> s.weights(Map.of("lit", 3.0), 1))
            .idealAction(a -> a.weights(2, 1))
            .nominalInitial()
            .density(2)
            .family(f -> f.bounds(new double[] {0.25, 0}, new double[] {1, 1}))
            .horizon(3)
            .nominalSafeAction());
  }

  @Test
  void aLinearPlantGivesTheLawOfItsKeys() {
    assertTwins(
        LINEAR
            + """
        ideal: {state: {mean: [2], covariance: [[1]]}, action: {covariance: [[3]]}}
        initial: {mean: [1], covariance: [[0]]}
        horizon: infinite
        safe_action: none
        """,
        on(LINEAR)
            .idealState(new double[] {2}, new double[][] {{1}})
            .idealAction(new double[] {0}, new double[][] {{3}})
            .initial(new double[] {1}, new double[][] {{0}})
            .infiniteHorizon()
            .silentSafeAction());
  }

  @Test
  void aRefusalNamesThePart() {
    assertEquals("scenario.effort: effort is NaN.", refusal(() -> on(TANK).effort(Double.NaN)));
    assertEquals(
        "scenario.ideal.state.cost: unknown name \"y\" in ideal.state.cost.",
        refusal(() -> on(TANK).idealState(s -> s.cost("y"))));
    assertEquals(
        "scenario.safe_action: safe_action gives u a value that it cannot take.",
        refusal(() -> on(TANK).safeAction(2)));
    assertEquals(
        "scenario.safe_action: safe_action is 0.5.", refusal(() -> on(LAMP).safeAction(0.5)));
    assertEquals(
        "scenario.objective.reference: objective.reference has 1 numbers.",
        refusal(() -> on(LAMP).track("state", new double[] {1}, 1).horizon(2).build()));
    assertEquals(
        "scenario.ideal: ideal has no \"state\".",
        refusal(() -> Synthesizer.synthesize(on(LAMP).horizon(2).build())));
    assertEquals(
        "scenario.effort: effort is 0.", refusal(() -> Scenario.parse(LAMP).toBuilder().effort(0)));
  }

  @Test
  void aBuiltScenarioDoesNotChangeWithItsBuilder() {
    ScenarioBuilder builder = on(TANK).effort(2).sensor("y", "x", "1");
    Scenario first = builder.build();
    builder.effort(3).sensor("z", "x", "1");
    assertEquals(2, first.effort());
    assertEquals(List.of("y"), first.sensors().orElseThrow().names());
  }

  @Test
  void otherConstantsReachThePlantAndItsStartButNotTheIdeal() {
    Scenario designed =
        on(TANK).idealState(s -> s.cost("gain * x")).initial(s -> s.cost("gain * x")).build();
    Scenario changed = designed.withConstants(Map.of("keep", 1.5));
    assertEquals(Map.of("keep", 1.5, "gain", 0.5), changed.plant().constants());
    Ideals.Finite ideals = (Ideals.Finite) changed.ideals();
    assertEquals(-0.5, ideals.initial().logWeight(10, new double[] {1}));
    assertEquals(-0.25, ideals.state().logWeight(10, new double[] {1, 0, 0, 0}));
  }

  @Test
  void aVariantReadsNoFileAndClaimsNoFingerprint(@TempDir Path folder) throws IOException {
    Path table = Files.writeString(folder.resolve("light.csv"), "0.25,0.75\n0,1\n");
    String yaml =
        LAMP.replace("[[0.25, 0.75], [0, 1]]", "light.csv")
            + "ideal: {state: [1, 3]}\nhorizon: 2\n";
    Scenario written = Scenario.load(Files.writeString(folder.resolve("lamp.yaml"), yaml));
    Controller controller = Synthesizer.synthesize(written).controller();
    Files.delete(table);
    Scenario variant = written.toBuilder().effort(2).build();
    assertTrue(StoredModel.matches(controller, written));
    assertFalse(StoredModel.matches(controller, variant));
    assertTwins(LAMP + "ideal: {state: [1, 3]}\nhorizon: 2\neffort: 2", variant.toBuilder());
  }
}
