package dev.formiga.control.solve.parametric;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static dev.formiga.control.Designs.table;
import static org.junit.jupiter.api.Assertions.*;

import dev.formiga.control.Chains;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.StateBlock;
import dev.formiga.runtime.law.TableLaw;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PerStateFamiliesTest {
  /** From the ledge, "run" may fall. From the path, "run" leads to the ledge. */
  static final String LEDGE =
      """
      plant:
        type: markov
        states: [path, ledge, fallen]
        actions: [wait, run]
        transitions:
          wait: [[1, 0, 0], [1, 0, 0], [0, 0, 1]]
          run: [[0, 1, 0], [0, 0.9, 0.1], [0, 0, 1]]
      ideal: {state: [1, 5, 0]}
      initial: [1, 0, 0]
      """;

  /**
   * The optimum's condition: no action that can give has a higher ln(c/c̃) than one that can take.
   */
  @Property(tries = 500, seed = "1")
  void clippingIsOptimal(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int n = random.nextInt(1, 9);
    double[] inside = Chains.normalized(random.doubles(n, 0.01, 1).toArray());
    List<Double> min = Arrays.stream(inside).mapToObj(p -> p * random.nextInt(3) / 2).toList();
    List<Double> max =
        Arrays.stream(inside).mapToObj(p -> Math.min(1, p * random.nextInt(1, 4))).toList();
    double scale = Math.pow(10, random.nextInt(3));
    double[] logs = random.doubles(n, -scale, scale).toArray();
    StateBlock block = new StateBlock(n, 1);
    block.cover(0, 1);
    for (int u = 0; u < n; u++) block.law[u][0] = logs[u];
    new BoundsProjection(new Family.Bounds(min, max), BlockedMoves.NONE).project(block);

    double[] law = Arrays.stream(block.law).mapToDouble(row -> row[0]).toArray();
    assertEquals(1, Arrays.stream(law).sum(), 1e-12);
    assertEquals(
        IntStream.range(0, n)
            .filter(u -> law[u] > 0)
            .mapToDouble(u -> law[u] * (Math.log(law[u]) - logs[u]))
            .sum(),
        block.least[0],
        1e-10);
    for (int u = 0; u < n; u++) {
      assertTrue(law[u] >= min.get(u) && law[u] <= max.get(u));
      for (int v = 0; v < n; v++) {
        if (law[u] < min.get(u) + 1e-12 || law[v] > max.get(v) - 1e-12) continue;
        assertTrue(Math.log(law[u]) - logs[u] <= Math.log(law[v]) - logs[v] + 1e-9);
      }
    }
  }

  @Property(tries = 10, seed = "2")
  void noBlendOfTheComponentsBeatsTheMixture(@ForAll long seed) {
    double[][] components = {{0.7, 0.2, 0.1}, {0, 0, 1}, {0.1, 0.9, 0}};
    Paths paths = new Paths(seed);
    Design design =
        design(
            paths.yaml(
                "3", "{family: mixture, components: " + Arrays.deepToString(components) + "}"));
    Paths.Policy best = Paths.of((TableLaw) design.controller().law(), 3);
    assertEquals(paths.cost(best, 3), design.cost(), 1e-7);
    for (int i = 0; i < 3 * Paths.STATES * components.length; i++) {
      int place = i / components.length;
      double[] towards = components[i % components.length];
      Paths.Policy nudged =
          (t, x) -> {
            double[] law = best.at(t, x);
            if (t * Paths.STATES + x == place)
              Arrays.setAll(law, u -> 0.99 * law[u] + 0.01 * towards[u]);
            return law;
          };
      assertTrue(paths.cost(nudged, 3) > design.cost() - 1e-7);
    }
  }

  @Test
  void aLowerBoundOnARiskyActionMakesItsStateImpossible() {
    String bounded = LEDGE + "controller: {family: categorical, min: {run: 0.1}}\nhorizon: ";
    assertEquals(5 / 6.0, table(bounded + 1).probability(0, 0, 1), 1e-8);
    assertRefused(bounded + 2, "from the initial state \"path\"");
  }

  @Test
  void anUpperBoundOnTheOnlySafeActionKeepsTheLawAway() {
    TableLaw law = table(LEDGE + "controller: {family: categorical, max: {run: 0.3}}\nhorizon: 3");
    assertEquals(0.3, law.probability(0, 0, 1), 1e-8);
    assertEquals(0, law.probability(0, 1, 1));
    assertRefused(
        LEDGE + "controller: {family: categorical, max: {wait: 0.9}}\nhorizon: 3",
        "no controller exists");
  }

  @Test
  void aRiskyComponentIsNeverBlendedIn() {
    TableLaw law =
        table(LEDGE + "controller: {family: mixture, components: [[1, 0], [1, 1]]}\nhorizon: 3");
    assertEquals(0, law.probability(0, 1, 1));
    assertEquals(0.5, law.probability(0, 0, 1), 1e-8);
    assertRefused(
        LEDGE + "controller: {family: mixture, components: [[9, 1], [1, 1]]}\nhorizon: infinite",
        "no controller exists");
  }

  @Test
  void componentsMayDependOnTheState() {
    Scenario scenario =
        Scenario.parse(
            LEDGE
                + "controller: {family: mixture, components: [{forbid: action*state}, [3, 1]]}\nhorizon: 3");
    assertArrayEquals(
        new double[] {0.25, 0.5}, Families.projection(scenario).secondActionRange(0), 1e-15);
    assertArrayEquals(
        new double[] {0, 0.25}, Families.projection(scenario).secondActionRange(1), 1e-15);
    assertEquals(
        0, ((TableLaw) Synthesizer.synthesize(scenario).controller().law()).probability(0, 1, 1));
  }

  @Test
  void badSectionsAreRefusedByName() {
    String start = LEDGE + "horizon: 2\ncontroller: ";
    assertRefused(start + "{family: categorical, min: 0.6}", "controller.min sums to 1.2");
    assertRefused(start + "{family: categorical, max: [0.5, 0.4]}", "controller.max sums to 0.9");
    assertRefused(
        start + "{family: categorical, min: {run: 0.5}, max: {run: 0.4}}",
        "\"run\" has min 0.5 and max 0.4");
    assertRefused(start + "{family: categorical, min: {rnu: 0.5}}", "unknown name \"rnu\"");
    assertRefused(start + "{family: mixture, components: []}", "is empty");
    assertRefused(start + "{family: mixture, components: [[0, 0]]}", "no weight");
    assertRefused(start + "{family: mixture, components: [[1, 2, 3]]}", "Give 2");
    assertRefused(start + "{family: mixture, min: 0.1}", "unknown key \"min\"");
  }
}
