package dev.formiga.control.dynamics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;

class NoiseTest {
  @Test
  void normalsFitTheirDensityIntoTheTails() {
    // Bins of 0.05 out to ±4.5, past the ziggurat's base at 4.04, and one for each tail.
    int bins = 182;
    long[] counts = new long[bins];
    Noise noise = new Noise(1, 0);
    double[] block = new double[1001];
    for (int i = 0; i < 20_000; i++) {
      noise.normals(block, block.length);
      for (double x : block) counts[(int) Math.max(0, Math.min(bins - 1, 91 + 20 * x))]++;
    }
    NormalDistribution normal = NormalDistribution.of(0, 1);
    double statistic = 0;
    for (int bin = 0; bin < bins; bin++) {
      double expected =
          20_000
              * 1001.0
              * normal.probability(
                  bin == 0 ? -50 : (bin - 91) / 20.0, bin == bins - 1 ? 50 : (bin - 90) / 20.0);
      statistic += Math.pow(counts[bin] - expected, 2) / expected;
    }
    // A correct sampler passes this quantile for 1 seed in 10⁶.
    assertTrue(
        statistic < ChiSquaredDistribution.of(bins - 1).inverseSurvivalProbability(1e-6),
        "χ² = " + statistic);
  }

  @Test
  void neighbouringDrawsStreamsAndSeedsAreUncorrelated() {
    int n = 400_000;
    double[] base = draws(0, 0, n + 1);
    for (double[] other :
        new double[][] {
          Arrays.copyOfRange(base, 1, n + 1), draws(0, 1, n), draws(1, 0, n), draws(1, -1, n)
        }) {
      double product = 0;
      double squares = 0;
      for (int i = 0; i < n; i++) {
        product += base[i] * other[i] / n;
        squares += (base[i] * base[i] - 1) * (other[i] * other[i] - 1) / n;
      }
      // The terms have std 1 and 2; allow 5σ.
      assertEquals(0, product, 5 / Math.sqrt(n));
      assertEquals(0, squares, 10 / Math.sqrt(n));
    }
    assertTrue(DoubleStream.of(base).noneMatch(x -> x == 0), "a place was left unfilled");
  }

  private static double[] draws(long seed, long stream, int count) {
    double[] draws = new double[count];
    new Noise(seed, stream).normals(draws, count);
    return draws;
  }
}
