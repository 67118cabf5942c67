package dev.formiga.control.solve.population;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.TableLaw;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** On tiny chains with two actions, against a search over the law's own probabilities. */
class DirectMinimumTest {
  private static final int STEPS = 3;

  /** No restriction, and two ways to keep the chance of each action above 0.2. */
  private static final List<String> FAMILIES =
      List.of(
          "",
          "\ncontroller: {family: categorical, min: 0.2}",
          "\ncontroller: {family: mixture, components: [[0.8, 0.2], [0.5, 0.5], [0.2, 0.8]]}");

  private interface Loss {
    double at(int t, double[] marginal);
  }

  /** A law is the chance of action 1, as [t][x]. The ideal's is 1/(1 + exp(state − t)). */
  private static final class Tiny {
    final double[][][] s;
    final double[] initial;
    final double effort;

    Tiny(SplittableRandom random) {
      s = Chains.random(random, random.nextInt(2, 5), 2, 0.8 * random.nextDouble());
      initial = Chains.distribution(random, s[0].length, 0.4);
      effort = Math.pow(10, random.nextDouble(-1.5, 1));
    }

    Design design(String stateIdeal, String rest) {
      return Synthesizer.synthesize(
          Scenario.parse(
              Chains.plant(s)
                  + "ideal: {%s action: {cost: action*(state - t)}}\ninitial: %s\nhorizon: %d\neffort: %s\n"
                      .formatted(stateIdeal, Arrays.toString(initial), STEPS, effort)
                  + rest));
    }

    double cost(double[][] law, Loss loss) {
      double[] marginal = initial;
      double cost = 0;
      for (int t = 0; t < STEPS; t++) {
        double[] next = new double[marginal.length];
        for (int x = 0; x < marginal.length; x++) {
          double p = law[t][x];
          double ideal = 1 / (1 + Math.exp(x - t));
          cost += effort * marginal[x] * (term(p, ideal) + term(1 - p, 1 - ideal));
          for (int y = 0; y < next.length; y++)
            next[y] += marginal[x] * (p * s[1][x][y] + (1 - p) * s[0][x][y]);
        }
        marginal = next;
        cost += loss.at(t + 1, marginal);
      }
      return cost;
    }

    /** The cost is convex in each probability, so trisect one at a time until nothing is gained. */
    double minimum(Loss loss, double least) {
      double[][] law = new double[STEPS][initial.length];
      for (double[] step : law) Arrays.fill(step, 0.5);
      double before;
      do {
        before = cost(law, loss);
        for (double[] step : law) {
          for (int x = 0; x < step.length; x++) trisect(law, step, x, loss, least);
        }
      } while (before - cost(law, loss) > 1e-9 * before);
      return cost(law, loss);
    }

    private void trisect(double[][] law, double[] step, int x, Loss loss, double least) {
      double low = least;
      double high = 1 - least;
      while (high - low > 1e-8) {
        double third = (high - low) / 3;
        step[x] = low + third;
        double left = cost(law, loss);
        step[x] = high - third;
        if (left < cost(law, loss)) high -= third;
        else low += third;
      }
    }

    void check(Design design, Loss loss, double least) {
      TableLaw stored = (TableLaw) design.controller().law();
      double[][] law = new double[STEPS][initial.length];
      for (int t = 0; t < STEPS; t++) {
        for (int x = 0; x < initial.length; x++) {
          law[t][x] = stored.probability(t, x, 1);
          assertEquals(0.5, law[t][x], 0.5 - least + 1e-6);
        }
      }
      double bound = PopulationSolverTest.figure(design, "bound");
      double minimum = minimum(loss, least);
      assertEquals(cost(law, loss), design.cost(), 1e-10 * (1 + design.cost()));
      assertTrue(bound <= minimum + 1e-10, bound + " is no bound on " + minimum);
      assertEquals(minimum, design.cost(), 1e-3 * minimum + 1e-9);
      assertEquals(bound, design.cost(), 1e-3 * bound + 1e-9);
    }
  }

  private static double term(double p, double ideal) {
    return p > 0 ? p * Math.log(p / ideal) : 0;
  }

  @Property(seed = "51", tries = 40)
  void aMovingDensityIsMetAsWellAsAnyLawCan(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Tiny tiny = new Tiny(random);
    int from = random.nextInt(1, STEPS + 1);
    String family = FAMILIES.get(random.nextInt(FAMILIES.size()));
    Design design =
        tiny.design(
            "state: {cost: 2*state*sin(2*t)},",
            "objective: {type: density, from: " + from + "}" + family);
    tiny.check(
        design,
        (t, marginal) -> {
          double total = 0;
          double loss = 0;
          for (int x = 0; x < marginal.length; x++) {
            double weight = Math.exp(-2 * x * Math.sin(2.0 * t));
            total += weight;
            loss += term(marginal[x], weight);
          }
          return t < from ? 0 : loss + Math.log(total);
        },
        family.isEmpty() ? 0 : 0.2);
  }

  @Property(seed = "52", tries = 40)
  void aReferenceIsTrackedAsWellAsAnyLawCan(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Tiny tiny = new Tiny(random);
    double weight = Math.pow(10, random.nextDouble(-1, 1));
    double[] output = random.doubles(tiny.initial.length, -2, 2).toArray();
    double[] reference = random.doubles(STEPS, -2, 2).toArray();
    String family = FAMILIES.get(random.nextInt(FAMILIES.size()));
    Design design =
        tiny.design(
            "",
            "objective: {type: track, output: %s, reference: %s, weight: %s}"
                    .formatted(Arrays.toString(output), Arrays.toString(reference), weight)
                + family);
    tiny.check(
        design,
        (t, marginal) -> {
          double error = -reference[t - 1];
          for (int x = 0; x < marginal.length; x++) error += marginal[x] * output[x];
          return weight / 2 * error * error;
        },
        family.isEmpty() ? 0 : 0.2);
  }

  /** Agents reach few of the map's cells, and which laws are allowed depends on the walls. */
  @Test
  void aSlackLimitLeavesTheCostOfAFamilyOnALargeMapAsItIs() {
    String row = "\"" + "...#".repeat(10) + "\", \"" + ".".repeat(40) + "\", ";
    String own =
        """
        plant: {type: grid, slip: 0.1, rows: [%s]}
        initial: {forbid: row != 7 or col != 9}
        cost: -0.5*col
        horizon: 4
        """
            .formatted(row.repeat(16));
    for (String family :
        List.of("categorical, min: 0.1", "mixture, components: [uniform, {weights: {east: 1}}]")) {
      String yaml = own + "controller: {family: " + family + "}\n";
      // No cell can hold more than all of the agents, so the limit changes nothing.
      Design limited =
          Synthesizer.synthesize(
              Scenario.parse(yaml + "objective: {type: limit, per: cell, max: 2}"));
      assertEquals(Synthesizer.synthesize(Scenario.parse(yaml)).cost(), limited.cost(), 1e-6);
    }
  }

  /** Too stiff for the direct search, so the bound that it has checked above is the judge. */
  @Property(seed = "53", tries = 150)
  void theGapClosesAtAnyScale(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int states = random.nextInt(2, 12);
    String plant =
        Chains.plant(
            Chains.random(
                random,
                states,
                random.nextInt(1, 5),
                random.nextBoolean() ? 1 : random.nextDouble()));
    String goal =
        random.nextBoolean()
            ? "ideal: {state: {cost: %s*state*sin(t)}}\nobjective: {type: density, from: %d}"
                .formatted(Math.pow(10, random.nextDouble(-1, 1.5)), random.nextInt(1, 13))
            : "objective: {type: track, output: 100 + state, reference: 100 + %d*sin(t/3)^2, weight: %s}"
                .formatted(states, Math.pow(10, random.nextDouble(-3, 5)));
    Design design =
        Synthesizer.synthesize(
            Scenario.parse(
                plant
                    + goal
                    + "\nhorizon: 12\ninitial: %s\neffort: %s"
                        .formatted(
                            Arrays.toString(Chains.distribution(random, states, 0.8)),
                            Math.pow(10, random.nextDouble(-4, 3)))));
    double bound = PopulationSolverTest.figure(design, "bound");
    assertEquals(bound, design.cost(), 1e-3 * bound + 2e-9);
  }
}
