package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import java.util.random.RandomGenerator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ResamplingTest {
  private static int[] children(Resampling scheme, double[] weights, RandomGenerator random) {
    int[] ancestors = new int[weights.length];
    Arrays.fill(ancestors, -1);
    scheme.choose(weights, ancestors, random);
    int[] children = new int[weights.length];
    for (int parent : ancestors) {
      assertTrue(weights[parent] > 0, scheme + " chose " + parent);
      children[parent]++;
    }
    return children;
  }

  @Test
  void offsetsAtEitherEndStayOnWeightedParticles() {
    double[] tenths = new double[10];
    Arrays.fill(tenths, 0.1);
    double[] padded = new double[13];
    Arrays.fill(padded, 1, 11, 0.1);
    for (Resampling scheme : Resampling.values()) {
      for (long bits : new long[] {0, -1}) { // offsets of 0, and of just under 1
        assertEquals(10, Arrays.stream(children(scheme, tenths, () -> bits)).sum());
        assertEquals(13, Arrays.stream(children(scheme, padded, () -> bits)).sum());
      }
    }
  }

  @Property(tries = 40, seed = "1")
  void countsStayNearTheirExpectations(@ForAll long seed) {
    Random random = new Random(seed);
    double[] weights = new double[1 + random.nextInt(15_000)];
    int from = random.nextInt(weights.length);
    int to = from + 1 + random.nextInt(weights.length - from);
    for (int i = from; i < to; i++)
      weights[i] = i > from && random.nextBoolean() ? 0 : Math.exp(3 * random.nextGaussian());
    double scale = weights.length / Arrays.stream(weights).sum();
    int[] systematic = children(Resampling.SYSTEMATIC, weights, random);
    int[] stratified = children(Resampling.STRATIFIED, weights, random);
    int[] residual = children(Resampling.RESIDUAL, weights, random);
    for (int i = 0; i < weights.length; i++) {
      assertEquals(scale * weights[i], systematic[i], 1);
      assertEquals(scale * weights[i], stratified[i], 2);
      assertTrue(residual[i] > scale * weights[i] - 1 - 1e-9);
    }
  }

  @Test
  void everySchemeIsUnbiased() {
    double[] weights = {0.05, 0, 0.42, 0.3, 0.23};
    int runs = 20_000;
    Random random = new Random(2);
    for (Resampling scheme : Resampling.values()) {
      int[] total = new int[weights.length];
      for (int run = 0; run < runs; run++) {
        int[] children = children(scheme, weights, random);
        Arrays.setAll(total, i -> total[i] + children[i]);
      }
      // No scheme's variance passes the multinomial's; allow 5σ of that.
      for (int i = 0; i < total.length; i++)
        assertEquals(
            5 * runs * weights[i],
            total[i],
            5 * Math.sqrt(5 * runs * weights[i] * (1 - weights[i])),
            scheme.name());
    }
  }
}
