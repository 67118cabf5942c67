package dev.formiga.control.scenario;

import static dev.formiga.control.Designs.refusal;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.check.ScenarioWarnings;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.space.NamedSpace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioTest {
  private static final String ROW = "plant: {type: grid, rows: ['...']}\n";
  private static final String TANK =
      """
      plant:
        type: equations
        constants: {leak: 0.5}
        state: {x: {range: [0, 4], points: 41}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: leak*x + 2*u, std: 0.1}}
      ideal: {state: {normal: {x: {mean: 2, std: 0.5}}}}
      horizon: 3
      safe_action: {u: 0}
      """;

  private static void assertWeights(String yaml, double... weights) {
    assertArrayEquals(
        Chains.normalized(weights), new FiniteMdp(Scenario.parse(yaml)).initial(), 1e-14);
  }

  @Test
  void everyFormOfDistributionHasItsWeights() {
    assertWeights(ROW, 1, 1, 1);
    assertWeights(ROW + "initial: [2, 0, 5]", 2, 0, 5);
    assertWeights(
        ROW + "initial: {picture: [X.X], others: 0.5, cost: col}", 1, 0.5 / Math.E, Math.exp(-2));
    assertWeights(ROW + "initial: {forbid: col == 0, cost: -log(col - 0.5)}", 0, 0.5, 1.5);
    assertWeights(
        ROW + "initial: {normal: {col: {mean: 0, std: 1 + col}}}",
        1,
        Math.exp(-1 / 8.0) / 2,
        Math.exp(-2 / 9.0) / 3);
    assertWeights(
        ROW + "initial: {mixture: [{weight: 3, forbid: col > 0}, {weight: 1, forbid: col > 1}]}",
        4,
        1,
        0);
  }

  @Test
  void anImageIsScaledToTheMapAndItsInkMarksCells(@TempDir Path folder) throws IOException {
    BufferedImage image = new BufferedImage(6, 2, BufferedImage.TYPE_INT_ARGB);
    for (int i = 0; i < 4; i++) image.setRGB(2 + i % 2, i / 2, 0xFF000000);
    ImageIO.write(image, "png", folder.resolve("mask.png").toFile());
    assertWeights(ROW + "initial: {picture: '" + folder.resolve("mask.png") + "'}", 0, 1, 0);
  }

  @Test
  void namesStayAsTyped() {
    String yaml =
        "plant: {type: markov, states: [007, 1e1, no], transitions: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}\ninitial: {weights: {007: 1e1, no: 2}, others: 1}";
    assertEquals(
        List.of("007", "1e1", "no"), ((NamedSpace) Scenario.parse(yaml).plant().states()).names());
    assertWeights(yaml, 10, 1, 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "leak*x | laek*x | :6: unknown name \"laek\" | Did you mean \"leak\"?",
        "horizon: 3 | horizn: 3 | :8: unknown key \"horizn\" | Did you mean \"horizon\"?",
        "horizon: 3 | horizon: 2.5 | :8: horizon is 2.5 | whole number",
        "horizon: 3 | horizon: 1e9 | :8: horizon | limit",
        "horizon: 3 | plant: 3 | :8: the key \"plant\" is repeated | Keep one",
        "horizon: 3 | horizon: [3 | :9: this is not valid YAML | line 8",
        "{u: 0} | {u: 2} | :9: safe_action | cannot take",
        "std: 0.1 | std: x - 1 | :6: plant.next.x.std is -1 at x=0 | 0 or more",
        "leak*x | log(x) | :6: plant.next.x.mean is -Infinity at x=0 | finite",
        "std: 0.5 | std: 0 | :7: ideal.state.normal.x.std | spread",
        "mean: 2, | mean: sqrt(x - 1), | :7: the weight of ideal.state is NaN at x=0 | finite",
        "points: 41 | points: 1e12 | :4: plant.state.x.points | limit",
        "{leak: 0.5} | {leak: 0.5, x: 1} | :3: the name \"x\" | Rename",
        "ideal: {state: { | ideal: {state: {forbid: x > 0.5, | no controller exists | x="
      })
  void aMistakeGetsItsLineCauseAndFix(String right, String wrong, String cause, String fix) {
    String message = refusal(TANK.replace(right, wrong));
    assertTrue(message.contains(cause) && message.contains(fix), message);
  }

  @Test
  void severalMistakesAreReportedAtOnce() {
    String message =
        refusal(TANK.replace("mean: 2", "mean: y") + "efort: 1\nperiod: -1\ninitial: unifrom");
    assertEquals(
        4, message.lines().filter(line -> line.startsWith("scenario.yaml:")).count(), message);
  }

  @Test
  void aliasesWorkUntilTheyExplode() {
    assertWeights(
        ROW + "ideal: {state: &goal {cost: col}}\ninitial: {<<: *goal, forbid: col == 1}",
        1,
        0,
        Math.exp(-2));
    String bomb =
        IntStream.range(1, 40)
            .mapToObj(i -> "k%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1))
            .reduce("k0: &a0 x\n", String::concat);
    assertTrue(refusal(bomb).contains("limit of 500000 values"));
    assertTrue(refusal("[".repeat(100_000)).contains("limit of 50 levels"));
    assertTrue(refusal("a: &a [*a]").contains("anchor"));
  }

  @Test
  void adviceNamesANarrowRangeAndACoarseGrid() {
    assertEquals(List.of(), ScenarioWarnings.onModel(Scenario.parse(TANK)));
    assertTrue(
        ScenarioWarnings.onModel(Scenario.parse(TANK.replace("2*u", "9*u")))
            .get(0)
            .contains("clamps 50%"));
    assertTrue(
        ScenarioWarnings.onModel(
                Scenario.parse(TANK.replace("leak*x + 2*u, std: 0.1", "x + 0.001*u")))
            .get(0)
            .contains("too coarse"));
  }
}
