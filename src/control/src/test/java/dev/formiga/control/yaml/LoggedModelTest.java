package dev.formiga.control.yaml;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Transitions and ideal actions that come from logs. In the tables below, a slash ends a line. */
class LoggedModelTest {
  private static final String CHAIN =
      """
      plant: {type: markov, states: [a, b], actions: [go, wait], transitions: {log: log.csv}}
      horizon: 3
      cost: state == b
      """;

  private static final String MOVES = "state,action/a,go/b,go/a,go/a,go/b,wait/b,go/a,";

  @TempDir Path folder;

  private Scenario load(String yaml, String log) throws IOException {
    Files.writeString(folder.resolve("log.csv"), log.replace('/', '\n'));
    return Scenario.load(Files.writeString(folder.resolve("s.yaml"), yaml));
  }

  private static double[] row(Scenario scenario, int state, int action) {
    Row row = new Row();
    ((FinitePlant) scenario.plant()).kernel(0).row(state, action, row);
    return new double[] {row.dot(new double[] {1, 0}), row.dot(new double[] {0, 1})};
  }

  private static double[] idealAt(Scenario scenario, int state) {
    return Arrays.stream(new FiniteMdp(scenario).logIdealAction(0))
        .mapToDouble(logs -> Math.exp(logs[state]))
        .toArray();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        MOVES,
        "Shift log//Action;State/GO;A/go;b/go;a/go;a//wait;b/go;b/wait;a",
        "agent,state,action/1,a,go/2,a,go/1,b,go/2,b,wait/1,a,go/2,b,go/1,a,wait/2,a,wait",
        "episode,state,action/1,a,go/1,b,go/1,a,go/1,a,wait/2,a,go/2,b,wait/2,b,go/2,a,wait",
        "step,state,action/9,a,go/8,b,go/7,b,wait/6,a,go/3,a,wait/2,a,go/1,b,go/0,a,go",
        "state,action/a,go/b,go/a,go/a,wait/NA,wait/a,go/b,wait/b,go/a,go"
      })
  void eachProbabilityIsAShareOfTheMoves(String log) throws IOException {
    Scenario scenario = load(CHAIN, log);
    assertArrayEquals(new double[] {1 / 3.0, 2 / 3.0}, row(scenario, 0, 0));
    assertArrayEquals(new double[] {1, 0}, row(scenario, 1, 0));
    assertArrayEquals(new double[] {0, 1}, row(scenario, 1, 1));
    assertTrue(scenario.plant().warnings().get(0).endsWith("may use: \"wait\" in \"a\"."));
  }

  @Test
  void aNumberedStateMayBeSavedAsADecimal() throws IOException {
    Scenario scenario =
        load(
            CHAIN.replace("[a, b]", "2").replace("== b", "== 1"),
            "state,action/0.0,go/1.0,go/0.0,");
    assertArrayEquals(new double[] {0, 1}, row(scenario, 0, 0));
  }

  @Test
  void noLawUsesAPairThatWasNeverSeenEvenIfItLooksBest() throws IOException {
    Scenario scenario = load(CHAIN, MOVES);
    assertTrue(new Synthesizer(scenario).warnings().toString().contains("\"wait\" in \"a\""));
    double[] law = new double[2];
    Controller controller = Synthesizer.synthesize(scenario).controller();
    for (int t = 0; t < 3; t++) {
      assertTrue(
          controller.law().finite().orElseThrow().sampler().probabilities(t, new double[1], law));
      assertArrayEquals(new double[] {1, 0}, law);
    }
  }

  @Test
  void aControllerCarriesBothWithoutTheFile() throws IOException {
    String tracking =
        """
        ideal: {action: {log: log.csv, others: 0.5}}
        outputs: {full: state == b}
        objective: {type: track, output: full, reference: 0.5, weight: 1}
        """;
    Scenario scenario = load(CHAIN + tracking, MOVES);
    Controller controller = Synthesizer.synthesize(scenario).controller();
    Files.delete(folder.resolve("log.csv"));
    Scenario stored = StoredModel.read(controller).orElseThrow();
    assertArrayEquals(row(scenario, 0, 0), row(stored, 0, 0));
    assertArrayEquals(new double[] {1, 0}, idealAt(stored, 0), 1e-12);
    assertArrayEquals(new double[] {2 / 3.0, 1 / 3.0}, idealAt(stored, 1), 1e-12);
    assertTrue(StoredModel.matches(controller, stored));
  }

  @Test
  void demonstrationsCountAtTheNearestStateAndOtherFactorsMultiplyThem() throws IOException {
    Scenario scenario =
        load(
            """
            plant:
              type: equations
              state: {x: {range: [0, 2], points: 3}}
              action: {u: {values: [-1, 0, 1]}}
              next: {x: x + u}
            ideal: {action: {log: log.csv, others: 0.5, forbid: x + u > 2}}
            """,
            "u,x/1,0.1/1,0.4/0,0/,0/1,1.9/-1,2");
    assertArrayEquals(new double[] {1 / 7.0, 2 / 7.0, 4 / 7.0}, idealAt(scenario, 0), 1e-12);
    assertArrayEquals(new double[] {1 / 3.0, 1 / 3.0, 1 / 3.0}, idealAt(scenario, 1), 1e-12);
    assertArrayEquals(new double[] {2 / 3.0, 1 / 3.0, 0}, idealAt(scenario, 2), 1e-12);
  }

  @Test
  void anActionThatIsNamedLogStillTakesAMatrix() throws IOException {
    String yaml =
        CHAIN.replace("[go, wait]", "[log, wait]").replace("log.csv", "log.csv, wait: log.csv");
    assertEquals(0.25, row(load(yaml, "0.25,0.75/1,0"), 0, 0)[0]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state,action/a,go/c,go                   | log.csv:3: unknown name "c"
          state,action/a,go                        | no two rows
          step,state,action/0,a,go/1,b,go/0,b,go   | fall on one step
          t,state,action/0,a,go/1,b,go/2,a,go/9,b,go | Add time: t to plant.transitions
          agent,state,action/1,a,go/,b,go          | whose it is
          """)
  void aBadLogIsRefused(String log, String words) {
    String message = assertThrows(InputException.class, () -> load(CHAIN, log)).getMessage();
    assertTrue(message.contains(words), message);
  }
}
