package dev.formiga.simulator.run;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountSamplerTest {
  /**
   * Pearson's test, which a correct sampler fails for 1 seed in 10⁶. A chance of 0 must not occur.
   */
  private static void assertFits(double[] probabilities, long[] seen) {
    double total = (double) Arrays.stream(seen).sum();
    double statistic = 0;
    int cells = 0;
    for (int i = 0; i < seen.length; i++) {
      if (probabilities[i] == 0) {
        assertEquals(0, seen[i]);
        continue;
      }
      statistic += Math.pow(seen[i] - total * probabilities[i], 2) / (total * probabilities[i]);
      cells++;
    }
    assertTrue(
        statistic < ChiSquaredDistribution.of(cells - 1).inverseSurvivalProbability(1e-6),
        "chi-square is " + statistic);
  }

  @ParameterizedTest
  @CsvSource({
    "1,0.3",
    "7,0.5",
    "19,0.5",
    "20,0.5",
    "40,0.9",
    "101,0.1",
    "1000,0.37",
    "5000,0.5",
    "2000000000,3e-9",
    "2000000000,0.25"
  })
  void binomialsFollowTheirDistribution(int n, double p) {
    BinomialDistribution exact = BinomialDistribution.of(n, p);
    int[] edges =
        IntStream.range(1, 50)
            .map(i -> exact.inverseCumulativeProbability(i / 50.0))
            .distinct()
            .toArray();
    double[] probabilities = new double[edges.length + 1];
    for (int i = 0; i < probabilities.length; i++)
      probabilities[i] =
          exact.probability(i == 0 ? -1 : edges[i - 1], i == edges.length ? n : edges[i]);
    long[] seen = new long[probabilities.length];
    SplittableRandom random = new SplittableRandom(n);
    for (int i = 0; i < 300_000; i++) {
      int found = Arrays.binarySearch(edges, CountSampler.binomial(n, p, random));
      seen[found >= 0 ? found : -found - 1]++;
    }
    assertFits(probabilities, seen);
  }

  @ParameterizedTest
  @CsvSource({"1", "3", "5", "60", "1000000000"})
  void multinomialsKeepTheirTotalAndTheirZeros(int n) {
    double[] probabilities = {0, 0.5, 0.01, 0, 0.29, 0.2, 0};
    SplittableRandom random = new SplittableRandom(n);
    int[] counts = new int[probabilities.length];
    long[] seen = new long[probabilities.length];
    for (int i = 0; i < 20_000; i++) {
      CountSampler.multinomial(n, probabilities, probabilities.length, random, counts);
      assertEquals(n, Arrays.stream(counts).sum());
      Arrays.setAll(seen, k -> seen[k] + counts[k]);
    }
    assertFits(probabilities, seen);
  }
}
