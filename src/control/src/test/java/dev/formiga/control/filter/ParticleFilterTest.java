package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;

class ParticleFilterTest {
  @Test
  void theLikelihoodIsUnbiasedAtEveryThresholdAndUnderEveryScheme() {
    double exact = Models.run(Models.CHAIN, FilterOptions.DEFAULT, Models.SEEN).logLikelihood();
    int runs = 3000;
    for (Resampling scheme : Resampling.values()) {
      for (double threshold : new double[] {1, 1.4, Double.POSITIVE_INFINITY}) {
        Filters filters =
            new Filters(
                Models.CHAIN, Models.particles(5).withThreshold(threshold).withResampling(scheme));
        double[] ratios =
            IntStream.range(0, runs)
                .mapToDouble(
                    seed -> {
                      Filter filter = filters.start(seed);
                      for (double reading : Models.SEEN) filter.next(reading);
                      return Math.exp(filter.logLikelihood() - exact);
                    })
                .toArray();
        double variance = Arrays.stream(ratios).map(r -> (r - 1) * (r - 1)).sum() / runs;
        // With 5 particles a bias of order 1/N would be plain. Allow 5 standard errors.
        assertEquals(
            1,
            Arrays.stream(ratios).sum() / runs,
            5 * Math.sqrt(variance / runs),
            scheme + " at " + threshold);
      }
    }
  }

  @Test
  void errorsShrinkAsOneOverRootN() {
    // Each RMS of 200 errors is known to 1/√400, so their ratio to 7%; allow 5σ in its log.
    assertEquals(Math.log(8), Math.log(rmsError(100) / rmsError(6400)), 5 * Math.sqrt(2 / 400.0));
  }

  private static double rmsError(int particles) {
    double[] readings = Models.walk(15);
    double exact = Models.run(Models.WALK, FilterOptions.DEFAULT, readings).mean(0);
    return Math.sqrt(
        IntStream.range(0, 200)
                .mapToDouble(
                    seed ->
                        Math.pow(
                            Models.run(
                                        Models.WALK,
                                        Models.particles(particles).withSeed(seed),
                                        readings)
                                    .mean(0)
                                - exact,
                            2))
                .sum()
            / 200);
  }

  @Test
  void weightsDoNotSurviveResampling() {
    double[] readings = Models.walk(100);
    Filter exact = Models.run(Models.WALK, FilterOptions.DEFAULT, readings);
    // The variance is a few times Σ (H − 1)/N = 100 · 0.3/50,000, so the std is under 0.05.
    assertEquals(
        exact.logLikelihood(),
        Models.run(Models.WALK, Models.particles(50_000).withThreshold(1), readings)
            .logLikelihood(),
        0.25);
  }

  @Test
  void oneWildReadingIsSetAsideAndTheFilterGoesOn() {
    for (FilterOptions options : List.of(FilterOptions.DEFAULT, Models.particles(2000))) {
      for (double wild : new double[] {100_000, 1e300}) {
        Filter filter = Models.run(Models.WALK, options, 1000, 1010);
        Filter spared = Models.run(Models.WALK, options, 1000, 1010, Double.NaN, 990);
        assertEquals(Filter.ReadingOutcome.SET_ASIDE, filter.next(wild));
        assertEquals(Filter.ReadingOutcome.USED, filter.next(990));
        assertEquals(spared.mean(0), filter.mean(0), 1e-9);
        assertTrue(Double.isFinite(filter.logLikelihood()) && filter.logLikelihood() < -744);
      }
    }
  }

  @Test
  void aLastingJumpIsFollowed() {
    for (FilterOptions options : List.of(FilterOptions.DEFAULT, Models.particles(2000))) {
      Filter filter = Models.run(Models.WALK, options, 1000, 9000, 9000);
      assertEquals(Filter.ReadingOutcome.FORCED, filter.next(9000));
      for (int t = 0; t < 150; t++) filter.next(9000);
      assertEquals(9000, filter.mean(0), filter.std(0));
    }
  }

  @Test
  void impossibleReadingsMakeItStartAgain() {
    Scenario stuck =
        Scenario.parse(
            "plant: {type: markov, states: 2, transitions: [[1, 0], [0, 1]]}\nsensor: {table: [[1, 0], [0, 1]]}\ninitial: [1, 0]");
    for (FilterOptions options : List.of(FilterOptions.DEFAULT, Models.particles(100))) {
      Filter filter = Models.run(stuck, options, 0, 1, 1);
      assertEquals(0, filter.mean(0));
      assertEquals(Filter.ReadingOutcome.RESTARTED, filter.next(1));
      assertEquals(1, filter.mean(0));
      assertTrue(Double.isFinite(filter.logLikelihood()));
    }
  }

  @Test
  void heavyTailsAndAVaryingStdHaveTheirDensity() {
    Scenario known =
        Scenario.parse(
            """
        plant: {type: markov, states: 3, transitions: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
        sensor: {a: {mean: state, std: 3*exp(state/2), student: 2.5}, b: {mean: t, std: 1 + state}}
        initial: [0, 0, 1]
        """);
    Filter filter = Filters.of(known, Models.particles(10));
    filter.next(30, 6);
    double scale = 3 * Math.E;
    assertEquals(
        TDistribution.of(2.5).logDensity(28 / scale)
            - Math.log(scale)
            - 2
            - Math.log(3 * Math.sqrt(2 * Math.PI)),
        filter.logLikelihood(),
        1e-10);
  }

  @Test
  void undefinedParticlesAreDroppedAndAnUndefinedPlantIsRefused() {
    Scenario partly =
        ScenarioFile.of(Models.WALK)
            .with("plant.next.level.mean", "1000 + sqrt(level - 1000)")
            .toScenario();
    ParticleFilter filter =
        (ParticleFilter) Models.run(partly, Models.particles(4000), Double.NaN, 1000);
    assertEquals(2000, (double) filter.dropped(), 5 * Math.sqrt(1000));
    assertEquals(1010, filter.mean(0), 10);
    Scenario wholly =
        ScenarioFile.of(Models.WALK)
            .with("plant.next.level.mean", "sqrt(-1 - level^2)")
            .toScenario();
    assertThrows(InputException.class, () -> Models.run(wholly, Models.particles(100), 1000, 1000));
  }

  @Test
  void aLargeMeanDoesNotSwampASmallSpread() {
    Scenario far =
        ScenarioFile.of(Models.WALK)
            .with("initial.normal.level.mean", "1e9")
            .with("initial.normal.level.std", "0.01")
            .toScenario();
    assertEquals(
        0.01,
        Models.run(far, Models.particles(20_000), Double.NaN).std(0),
        5 * 0.01 / Math.sqrt(40_000));
  }
}
