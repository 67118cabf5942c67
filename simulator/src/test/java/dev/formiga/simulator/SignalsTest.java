package dev.formiga.simulator;

import static dev.formiga.simulator.TestScenarios.means;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Axis;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignalsTest {
  /** The state takes the signal's last value, whatever the action is. */
  private static final String FOLLOWER =
      """
      plant:
        type: equations
        state: {x: {range: [0, 20], points: 21}}
        action: {u: {values: [0, 1]}}
        next: {x: s}
      cost: u
      """;

  private static final String FROM_ZERO = FOLLOWER + "initial: {forbid: x > 0}\n";

  @TempDir Path folder;

  private static Outcome run(String yaml) {
    return TestScenarios.run(yaml, Plan.of(1));
  }

  private static double cost(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml.replace("~", "\n"))).cost();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {type: markov, states: 2, actions: 2, transitions: {0: [[1, 0], [1, 0]], 1: [[0, 1], [0, 1]]}} | cost: %s*state
          {type: grid, rows: ["..."]} | cost: %s*col
          {type: graph, edges: [[A, B]]} | cost: %s*(state == B)
          {type: boolean, rules: {a: u}, inputs: [u]} | ideal: {state: {cost: %s*a}}
          {type: equations, state: {x: {values: [0, 1]}}, action: {u: {values: [0, 1]}}, next: {x: u}} | final_cost: %s*x
          """)
  void aListDesignsAsTheSameFunctionOfTimeDoes(String plant, String goal) {
    String common = "plant: " + plant + "~horizon: 3~";
    assertEquals(
        cost(common + goal.formatted("(t^2)")),
        cost(common + "signals: {s: [0, 1, 4, 9]}~" + goal.formatted("s")),
        1e-12);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          signals: {s: [1, 2]}~horizon: 3 | step 2 needs one
          signals: {s: [1, 2, 3]}~horizon: 3~final_cost: s*x | step 3 needs one
          signals: {s: [1, 2, 3]}~horizon: infinite | a signal that changes
          signals: {s: 1, r: [1, 2]}~horizon: infinite~sensor: {y: {mean: x + r, std: 1}} | a signal that changes
          signals: {s: x}~horizon: 3 | signals.s
          signals: {s: r, r: s}~horizon: 3 | defined by itself
          signals: {s: 1}~horizon: 3~simulation: {truth: {z: 1}} | unknown key "z"
          signals: {s: 1}~horizon: 3~period: 2 weeks | unknown unit
          signals: {s: 1}~horizon: 3~start: 2027-01-01T00:00 | no offset or zone
          signals: {s: 1}~horizon: 3~start: 2027-10-31T02:30[Europe/Oslo] | comes twice
          """)
  void aRefusalNamesItsCause(String keys, String words) {
    String message = assertThrows(InputException.class, () -> cost(FOLLOWER + keys)).getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void signalsAndConditionsStartAgainInEachCycle() {
    Outcome outcome =
        run(
            FROM_ZERO
                + """
                signals: {s: [1, 2], before: [2, 1]}
                horizon: 2
                then: repeat
                simulation: {steps: 5, runs: 5, require: {never: {lost: t > 0 and x != before}}}
                """);
    assertArrayEquals(new double[] {0, 1, 2, 1, 2, 1}, means(outcome, "x"), 1e-12);
    assertArrayEquals(new double[] {1, 2, 1, 2, 1, 2}, means(outcome, "s"));
    assertTrue(outcome.passed());
  }

  @Test
  void onlyThePlantFeelsTheTruth() {
    String yaml = FROM_ZERO + "signals: {base: [1, 2, 3], s: 2*base}\nhorizon: 3\n";
    Outcome outcome = run(yaml + "simulation: {runs: 2, truth: {base: base + 3}}");
    assertArrayEquals(new double[] {0, 8, 10, 12}, means(outcome, "x"), 1e-12);
    Series signal =
        outcome.series().stream().filter(one -> one.name().equals("s")).findFirst().orElseThrow();
    assertArrayEquals(new double[] {2, 4, 6, Double.NaN}, signal.predicted());
    assertTrue(StoredModel.matches(outcome.controller(), Scenario.parse(yaml)));
  }

  @Test
  void aTrueSignalMayChangeUnderALawWithNoEnd() {
    String yaml =
        FROM_ZERO
            + "signals: {s: 1}\nhorizon: infinite\nsimulation: {runs: 2, truth: {s: [4, 5, 6]}, steps: %d}";
    assertArrayEquals(new double[] {0, 4, 5, 6}, means(run(yaml.formatted(3)), "x"), 1e-12);
    String message = assertThrows(InputException.class, () -> run(yaml.formatted(4))).getMessage();
    assertTrue(message.contains("step 3 needs one"), message);
  }

  @Test
  void aNominalStartHoldsTheSignalsAtStepZero() {
    Outcome outcome =
        run(FOLLOWER + "signals: {s: [7, 2]}\nhorizon: 2\ninitial: nominal\nsimulation: {runs: 2}");
    assertArrayEquals(new double[] {7, 7, 2}, means(outcome, "x"), 1e-9);
  }

  @Test
  void aControllerCarriesItsSignalsAndItsStart() throws IOException {
    Path table =
        Files.writeString(
            folder.resolve("s.csv"), "at,s\n2027-07-15 12:00,2\n2027-07-15 13:00,10\n");
    ScenarioFile file =
        ScenarioFile.parse(
            folder.resolve("a.yaml"),
            FROM_ZERO
                + """
                period: 15 min
                start: 2027-07-15T12:15[Europe/Oslo]
                horizon: 4
                signals: {s: {file: s.csv, column: s, time: at}}
                final_cost: x
                swarm: {agents: 1, coupling: shared}
                """);
    Design design = Synthesizer.synthesize(file.toScenario());
    design.controller().save(folder.resolve("a.fpc"));
    Controller controller = Controller.load(folder.resolve("a.fpc"));
    assertEquals(OffsetDateTime.parse("2027-07-15T12:15+02:00"), controller.schedule().start());
    assertTrue(StoredModel.matches(controller, file.with("period", "900").toScenario()));

    Files.writeString(table, "at,s\n2027-07-15 12:00,2\n2027-07-15 13:00,11\n");
    assertFalse(StoredModel.matches(controller, file.toScenario()));
    Files.delete(table);
    assertEquals(
        design.cost(), Synthesizer.synthesize(StoredModel.read(controller).orElseThrow()).cost());
  }

  @Test
  void aReferenceMayNameASignalOrBeReadByTime() throws IOException {
    Path table = Files.writeString(folder.resolve("r.csv"), "at,r\n4,1\n0,0\n");
    String column = "{file: '" + table + "', column: r, time: at, unit: step}";
    String track =
        FOLLOWER.replace("x: s", "x: u")
            + "horizon: 4\nobjective: {type: track, output: x, weight: 9, reference: %s}\n";
    double wanted = cost(track.formatted("t/4"));
    assertEquals(wanted, cost(track.formatted(column)), 1e-12);
    assertEquals(wanted, cost(track.formatted("r") + "signals: {r: " + column + "}"), 1e-12);
  }

  @Test
  void aScenarioInCodeTakesSignals() {
    Plant plant =
        EquationsPlant.builder()
            .action(Axis.values("u", new double[] {0, 1}))
            .signal("s", step -> step + 1)
            .state(Axis.range("x", 0, 20, 21), "s", "0")
            .build();
    Scenario scenario =
        Scenario.builder(plant)
            .horizon(2)
            .signal("price", "2*s")
            .initial(start -> start.forbid("x > 0"))
            .cost("price")
            .simulation(world -> world.runs(2).truth("s", "s + 3"))
            .build();
    Design design = Synthesizer.synthesize(scenario);
    assertEquals(2 + 4, design.cost(), 1e-12);
    assertArrayEquals(
        new double[] {0, 4, 5}, means(new Trial(scenario, design, Plan.of(1)).run(), "x"), 1e-12);
  }
}
