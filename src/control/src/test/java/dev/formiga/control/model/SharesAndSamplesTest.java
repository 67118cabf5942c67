package dev.formiga.control.model;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.io.InputException;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A distribution's {@code shares}, a part's {@code share}, and a {@code file} of points. */
class SharesAndSamplesTest {
  private static final String CORRIDOR =
      """
      plant: {type: grid, rows: ["....#."], zones: {hall: col <= 2, door: 2 <= col <= 3, wall: col == 4}}
      """;

  private static final String TANK =
      """
      plant:
        type: equations
        state: {temp: {range: [0, 2], points: 3}, mode: {values: [idle, heating]}}
        action: {run: {values: [0, 1]}}
        next: {temp: {mean: 0.5*temp + run, std: 0.3}, mode: mode}
      horizon: 2
      cost: temp
      """;

  @SuppressWarnings("NullAway.Init")
  @TempDir
  Path folder;

  private Scenario load(String yaml, String csv) throws IOException {
    Files.writeString(folder.resolve("states.csv"), csv);
    return Scenario.load(Files.writeString(folder.resolve("s.yaml"), yaml));
  }

  private static double[] initial(Scenario scenario) {
    return requireNonNull(((Ideals.Finite) scenario.ideals()).initial()).probabilities();
  }

  @Test
  void zonesGetTheirSharesAndOthersTheRest() {
    assertArrayEquals(
        new double[] {0.1, 0.1, 0.3, 0.2, 0.3},
        initial(Scenario.parse(CORRIDOR + "initial: {shares: {hall: 3, door: 4}, others: 3}")),
        1e-12);
    assertArrayEquals(
        new double[] {0.25, 1 / 12.0, 0.25, 1 / 12.0, 0.25, 1 / 12.0},
        initial(Scenario.parse(TANK + "initial: {shares: {heating: 1}, others: 3}")),
        1e-12);
  }

  @Test
  void aPartIsNormalisedForEachValueOfWhatItIsGiven() {
    Scenario scenario =
        Scenario.parse(
            CORRIDOR
                + "ideal: {state: {mixture: [{share: 0.6, forbid: col >= t}, {share: 0.4, cost: 50, forbid: col < 5}]}}");
    Distribution ideal = requireNonNull(((Ideals.Finite) scenario.ideals()).state());
    double[][] expected = {{0, 0, 0, 0, 1}, {0.6, 0, 0, 0, 0.4}, {0.3, 0.3, 0, 0, 0.4}};
    for (int t : new int[] {1, 2, 0, 1}) {
      assertArrayEquals(
          expected[t], Arrays.stream(ideal.logProbabilitiesAt(t)).map(Math::exp).toArray(), 1e-12);
    }
  }

  @Test
  void aTableIsSplitForTheDesignAndExactOnTheTruePlant() throws IOException {
    Scenario scenario =
        load(
            TANK + "initial: {file: states.csv}",
            "Survey\nMode;note;Temp;Weight\nidle;a;0,25;3\n\nHEATING;b;2;1\nidle;c;1;0\n");
    assertArrayEquals(new double[] {0.5625, 0, 0.1875, 0, 0, 0.25}, initial(scenario), 1e-12);
    Points points = new Points(2, 1000);
    new TruePlant(scenario).start().draw(points, new Noise(1, 0));
    for (int i = 0; i < points.count(); i++)
      assertEquals(points.state[1][i] == 0 ? 0.25 : 2, points.state[0][i]);
    // The heating share is Binomial(1000, 0.25)/1000, whose standard deviation is 0.0137.
    assertEquals(0.25, Arrays.stream(points.state[1]).average().orElseThrow(), 5 * 0.0137);
  }

  @Test
  void aMapsTableMayBeInMetres() throws IOException {
    assertArrayEquals(
        new double[] {0, 0.5, 0, 0, 0.5},
        initial(load(CORRIDOR + "initial: {file: states.csv}", "x,y\n1.3,0.4\n5.5,0.5\n")),
        1e-12);
  }

  @Test
  void aControllerCarriesTheRowsAndNoticesWhenTheyChange() throws IOException {
    String yaml = TANK + "initial: {file: states.csv}\nswarm: {agents: 2, coupling: shared}";
    Scenario scenario = load(yaml, "temp,mode\n0.5,idle\n");
    Controller controller = Synthesizer.synthesize(scenario).controller();
    assertFalse(StoredModel.matches(controller, load(yaml, "temp,mode\n0.6,idle\n")));
    Files.delete(folder.resolve("states.csv"));
    Scenario stored = StoredModel.read(controller).orElseThrow();
    assertArrayEquals(initial(scenario), initial(stored));
    assertTrue(StoredModel.matches(controller, stored));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | {shares: {hal: 1}}                   | ''                           | Did you mean "hall"
          true  | {shares: {wall: 1}}                  | ''                           | has no member
          true  | {shares: {hall: -1}}                 | ''                           | s.yaml:2
          true  | {mixture: [{share: 1, forbid: 1}]}   | ''                           | gives no weight
          true  | {mixture: [{share: 1, weight: 1}]}   | ''                           | has both
          true  | {file: states.csv}                   | row,col/0,1/0,4              | states.csv:3
          true  | {file: states.csv}                   | row,col                      | has no row
          false | {file: states.csv}                   | temp/1                       | no column "mode"
          false | {file: states.csv}                   | temp,mode/2.1,idle           | outside the range
          false | {file: states.csv}                   | temp,mode/1,idel             | Did you mean "idle"
          false | {file: states.csv}                   | temp,mode,weight/1,idle,-1   | states.csv:2
          """)
  void badInputIsRefusedByName(boolean onMap, String initial, String rows, String words) {
    String yaml = (onMap ? CORRIDOR : TANK) + "initial: " + initial;
    String message =
        requireNonNull(
            assertThrows(InputException.class, () -> load(yaml, rows.replace('/', '\n')))
                .getMessage());
    assertTrue(message.contains(words), message);
  }
}
