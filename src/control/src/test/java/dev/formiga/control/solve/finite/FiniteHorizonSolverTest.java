package dev.formiga.control.solve.finite;

import static dev.formiga.control.Designs.table;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.TableLaw;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FiniteHorizonSolverTest {
  private static final int STEPS = 3;

  private interface Ideal {
    double weight(int t, int before, int action, int state);
  }

  /** The divergence of a law, summed path by path. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Paths(double[][][] s, Ideal ideal, double effort) {
    double cost(double[][][] law, int t, int x, double chance, double log) {
      if (t == STEPS) return chance * log;
      double sum = 0;
      double actionTotal =
          IntStream.range(0, s.length).mapToDouble(u -> Math.exp(-0.3 * u * (x - t))).sum();
      for (int u = 0; u < s.length; u++) {
        double total = 0;
        for (int y = 0; y < s[0].length; y++) total += ideal.weight(t + 1, x, u, y);
        for (int y = 0; y < s[0].length; y++) {
          double step = law[t][u][x] * s[u][x][y];
          if (step == 0) continue;
          double more =
              Math.log(s[u][x][y] * total / ideal.weight(t + 1, x, u, y))
                  + effort * Math.log(law[t][u][x] * actionTotal / Math.exp(-0.3 * u * (x - t)));
          sum += cost(law, t + 1, y, chance * step, log + more);
        }
      }
      return sum;
    }

    double cost(double[][][] law, double[] initial) {
      return IntStream.range(0, initial.length)
          .mapToDouble(x -> cost(law, 0, x, initial[x], 0))
          .sum();
    }
  }

  @Property(seed = "11", tries = 60)
  void theLawHasTheCostOfItsPathsAndNoNearbyLawHasLess(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][][] s =
        Chains.random(random, random.nextInt(2, 5), random.nextInt(2, 4), random.nextDouble());
    double[] initial = Chains.distribution(random, s[0].length, 0.3);
    double effort = random.nextDouble(0.3, 3);
    int form = random.nextInt(3);
    String[] written = {
      "{cost: state*sin(t)}", "{cost: abs(state - prev_state - action)*t}", "plant"
    };
    Ideal[] ideals = {
      (t, x, u, y) -> Math.exp(-y * Math.sin(t)),
      (t, x, u, y) -> Math.exp(-Math.abs(y - x - u) * t),
      (t, x, u, y) -> s[u][x][y]
    };
    Scenario scenario =
        Scenario.parse(
            Chains.plant(s)
                + "ideal: {state: %s, action: {cost: 0.3*action*(state - t)}}\ninitial: %s\neffort: %s\nhorizon: %d"
                    .formatted(written[form], Arrays.toString(initial), effort, STEPS));
    Design design = Synthesizer.synthesize(scenario);
    TableLaw table = (TableLaw) design.controller().law();
    double[][][] law =
        IntStream.range(0, STEPS).mapToObj(t -> table.table(t)).toArray(double[][][]::new);
    Paths paths = new Paths(s, ideals[form], effort);
    // The stored law is within 1e-7 of the optimum, which moves the cost only in second order.
    assertEquals(paths.cost(law, initial), design.cost(), 1e-8);

    PolicyEvaluation prediction =
        new PolicyEvaluation(Synthesizer.coupling(new FiniteMdp(scenario)), table);
    for (int t = 0; t < STEPS; t++) prediction.advance();
    assertEquals(design.cost(), prediction.cost(), 1e-8);

    for (int trial = 0; trial < 10; trial++) {
      double[][][] other =
          IntStream.range(0, STEPS).mapToObj(t -> table.table(t)).toArray(double[][][]::new);
      double[][] step = other[random.nextInt(STEPS)];
      int x = random.nextInt(initial.length);
      int from = random.nextInt(s.length);
      double moved = 0.01 * step[from][x];
      step[from][x] -= moved;
      step[(from + 1) % s.length][x] += moved;
      assertTrue(paths.cost(other, initial) > design.cost() - 1e-8);
    }
  }

  /** Leaping leads to a ledge, from which the only way on is into the pit. */
  private static final String LEDGE =
      """
      plant:
        type: markov
        states: [path, ledge, pit]
        actions: [walk, leap]
        transitions:
          walk: [[1, 0, 0], [0, 0, 1], [0, 0, 1]]
          leap: [[0.999999, 0.000001, 0], [0, 0, 1], [0, 0, 1]]
      ideal: {state: [1e-300, 1, 0]}
      initial: [1, 0, 0]
      horizon: 5000
      """;

  @Test
  void anActionThatMayLaterReachAForbiddenStateGetsExactlyZero() {
    TableLaw law = table(LEDGE);
    for (int t = 0; t < 4999; t++) assertEquals(0, law.probability(t, 0, 1));
    assertTrue(law.probability(4999, 0, 1) > 0.5);
    assertEquals(-1, law.pick(0, 1, 0));
    assertEquals(2, law.storedSteps());
  }

  @Test
  void aRepeatingScheduleDoesNotEndWhereItCannotStartAgain() {
    assertEquals(0, table(LEDGE + "then: repeat").probability(4999, 0, 1));
  }

  @Test
  void valuesFarOutsideTheRangeOfExpGiveAFiniteCost() {
    // The walker stays on the path, and pays ln 1e300 for the state and ln 2 for the action.
    double cost = Synthesizer.synthesize(Scenario.parse(LEDGE + "then: repeat")).cost();
    assertEquals(5000 * (300 * Math.log(10) + Math.log(2)), cost, 1e-5);
  }

  @Test
  void aPlantMayChangeWithTime() {
    // The push takes effect only on the move from step 1, so only then is it worth anything.
    TableLaw law =
        table(
            """
        plant: {type: equations, state: {x: {values: [0, 1]}}, action: {u: {values: [0, 1]}}, next: {x: {mean: u*(t == 1)}}}
        ideal: {state: [1, 9]}
        horizon: 3
        """);
    assertArrayEquals(
        new double[] {0.5, 0.9, 0.5},
        IntStream.range(0, 3).mapToDouble(t -> law.probability(t, 0, 1)).toArray(),
        1e-9);
  }

  @Property(seed = "12")
  void theFastSoftmaxIsTheExactOne(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double spread = Math.pow(10, random.nextDouble(-2, 3));
    double[] logs = random.doubles(random.nextInt(1, 300)).map(z -> 700 - spread * z).toArray();
    StateBlock block = new StateBlock(logs.length, 1);
    block.cover(0, 1);
    for (int u = 0; u < logs.length; u++) block.law[u][0] = logs[u];
    Projection.FREE.project(block);
    double top = Arrays.stream(logs).max().orElseThrow();
    double logSum = top + Math.log(Arrays.stream(logs).map(a -> Math.exp(a - top)).sum());
    assertEquals(-logSum, block.least[0], 1e-12);
    for (int u = 0; u < logs.length; u++)
      assertEquals(Math.exp(logs[u] - logSum), block.law[u][0], 1e-12);
  }
}
