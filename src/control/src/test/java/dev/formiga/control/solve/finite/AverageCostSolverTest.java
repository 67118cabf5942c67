package dev.formiga.control.solve.finite;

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
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AverageCostSolverTest {
  private static Design design(String yaml, Object horizon) {
    return Synthesizer.synthesize(Scenario.parse(yaml + "\nhorizon: " + horizon));
  }

  /** Sparse chains are often periodic, or split into classes with different rates. */
  @Property(seed = "21", tries = 60)
  void theRateIsTheSlopeOfLongFiniteCosts(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int states = random.nextInt(2, 7);
    double[][][] s =
        Chains.random(random, states, random.nextInt(1, 3), random.nextDouble(0.7, 1.2));
    String yaml =
        Chains.plant(s)
            + "ideal: {state: "
            + Arrays.toString(Chains.distribution(random, states, 0))
            + "}";
    // Both horizons are multiples of every period that six states allow.
    assertEquals(
        (design(yaml, 6000).cost() - design(yaml, 3000).cost()) / 3000,
        design(yaml, "infinite").cost(),
        1e-6);
  }

  @Test
  void aPeriodicChainConverges() {
    String yaml =
        Chains.plant(new double[][][] {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}})
            + "ideal: {state: [1, 2, 5]}";
    assertEquals(Math.log(8 * 4 * 1.6) / 3, design(yaml, "infinite").cost(), 1e-10);
  }

  @Test
  void aForkLeadsToTheRegionWithTheBetterRate() {
    double[][][] s = {{{0, 1, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 0, 1}, {0, 1, 0}, {0, 0, 1}}};
    Design design =
        design(Chains.plant(s) + "ideal: {state: [1, 1000, 1001]}\ninitial: [1, 1, 0]", "infinite");
    assertEquals((Math.log(2002 / 1000.0) + Math.log(2002 / 1001.0)) / 2, design.cost(), 1e-9);
    assertEquals(1, ((TableLaw) design.controller().law()).probability(0, 0, 1), 1e-6);
  }

  /**
   * In a corridor whose two ends are forbidden, exp(−V) is the top eigenvector of the uniform walk,
   * with eigenvalue (3 + 2·cos(π/(n + 1)))/5. Half steps alone would need millions of sweeps.
   */
  @Test
  void slowMixingIsLeaptOver() {
    int n = 1000;
    Design design =
        design(
            "plant: {type: grid, rows: [%s]}\nideal: {state: {forbid: (col == 0) + (col > %d)}}\ninitial: {forbid: col != 9}"
                .formatted(".".repeat(n + 2), n),
            "infinite");
    assertEquals(
        Math.log(n) - Math.log((3 + 2 * Math.cos(Math.PI / (n + 1))) / 5), design.cost(), 1e-10);
    assertTrue((int) design.solution().figures().get("iterations") < 5000);
  }

  @Test
  void theNominalStartIsTheLongRunOfASlowChain() {
    double[][][] s = {{{1 - 1e-6, 1e-6, 0}, {3e-6, 1 - 3e-6, 0}, {0, 0, 1}}};
    double[] initial =
        new FiniteMdp(Scenario.parse(Chains.plant(s) + "initial: nominal")).initial();
    assertArrayEquals(new double[] {0.5, 1 / 6.0, 1 / 3.0}, initial, 1e-6);
  }
}
