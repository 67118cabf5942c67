package dev.formiga.runtime.law;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.RealSpace;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SamplingTest {
  @Property(seed = "3")
  void aDrawPicksTheActionWhoseIntervalHoldsIt(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] weights = random.doubles(random.nextInt(2, 80)).map(w -> w < 0.4 ? 0 : w).toArray();
    weights[random.nextInt(weights.length)] = 1;
    double sum = Arrays.stream(weights).sum();
    double[] law = Arrays.stream(weights).map(w -> w / sum).toArray();
    int[] ends = new int[law.length];
    double total = 0;
    for (int u = 0; u < law.length; u++) {
      total += law[u];
      ends[u] = FixedPointCdf.quantize(total);
    }
    for (int u = 0; u < law.length; u++) {
      int start = u == 0 ? 0 : ends[u - 1];
      assertEquals(law[u], (ends[u] - start) / (double) FixedPointCdf.ONE, law[u] == 0 ? 0 : 1e-9);
      for (int draw : law[u] == 0 ? new int[0] : new int[] {start, ends[u] - 1}) {
        assertEquals(u, FixedPointCdf.pick(IntBuffer.wrap(ends), 0, law.length - 1, draw));
        assertEquals(u, FixedPointCdf.pick(law, draw));
      }
    }
  }

  @Test
  void aTableDrawsAtItsRateAndNotWhereItHasNoAction() {
    ProductSpace two = new ProductSpace(List.of(Axis.values("on", 0, 1)));
    IntBuffer block =
        IntBuffer.wrap(new int[] {FixedPointCdf.quantize(0.7), FixedPointCdf.NO_ACTION});
    Sampler sampler = new TableLaw(two, two, 2, new int[1], List.of(block)).sampler();
    SplittableRandom random = new SplittableRandom(4);
    double[] action = new double[1];
    int n = 100_000;
    double on = 0;
    for (int i = 0; i < n; i++) {
      assertTrue(sampler.sample(0, new double[] {0}, random, action));
      on += action[0];
    }
    // Binomial(n, 0.3): a correct sampler misses 5σ for under 1 seed in 10⁶.
    assertEquals(0.3 * n, on, 5 * Math.sqrt(n * 0.3 * 0.7));
    assertFalse(sampler.sample(0, new double[] {1}, random, action));
  }

  @Test
  void aGaussianLawHasItsMeanAndCovariance() {
    double[] block = {2, 1, 3, 0, -1, 0, 1, 2}; // K = (2, −1), k = (1, 0), L = [[3, 0], [1, 2]]
    Sampler sampler =
        new GaussianLaw(
                new RealSpace(List.of("x")),
                new RealSpace(List.of("a", "b")),
                List.of("x"),
                new int[1],
                List.of(block))
            .sampler();
    SplittableRandom random = new SplittableRandom(5);
    double[] u = new double[2];
    int n = 100_000;
    double mean = 0;
    double product = 0;
    for (int i = 0; i < n; i++) {
      assertTrue(sampler.sample(0, new double[] {4}, random, u));
      mean += u[0] / n;
      product += (u[0] - 9) * (u[1] + 4) / n;
    }
    // 5σ each: Var a = 9, and Var(ab) = Var a · Var b + Cov² = 9·5 + 9.
    assertEquals(9, mean, 5 * Math.sqrt(9.0 / n));
    assertEquals(3, product, 5 * Math.sqrt(54.0 / n));
    assertFalse(sampler.sample(0, new double[] {Double.NaN}, random, u));
  }

  @Test
  void aDrawThatOverflowsIsNoAction() {
    double[] block = {0, Double.MAX_VALUE, Double.MAX_VALUE};
    Sampler sampler =
        new GaussianLaw(
                new RealSpace(List.of("x")),
                new RealSpace(List.of("u")),
                List.of("x"),
                new int[1],
                List.of(block))
            .sampler();
    SplittableRandom random = new SplittableRandom(6);
    double[] u = new double[1];
    for (int i = 0; i < 100; i++) {
      assertEquals(sampler.sample(0, new double[1], random, u), Double.isFinite(u[0]));
    }
  }

  @Test
  void aTiltWithBoundsMovesEachProbabilityOnlyAsFarAsTheyAllow() {
    double[] bounds = {0.1, 1, 0.1, 1, 0, 0.5, 0, 1};
    Tilt tilt = new Tilt(1, 4, List.of(new double[] {0, 0, 1, 9}), bounds);
    double[] law = {0.1, 0.6, 0.3, 0};
    tilt.apply(0, 0, 1e300, law);
    // The third may rise by only 0.2, and the first has nothing to give.
    assertArrayEquals(new double[] {0.1, 0.4, 0.5, 0}, law, 1e-15);
    // No bound is reached, so the odds of the third fall by the whole factor of 4.
    tilt.apply(0, 0, -Math.log(4), law);
    assertArrayEquals(new double[] {0.16, 0.64, 0.2, 0}, law, 1e-15);
  }

  @Test
  void aTiltReweighsAndNeverEnablesAnAction() {
    Tilt tilt = new Tilt(1, 3, List.of(new double[] {0, 1, 50}));
    double[] law = {0.5, 0.5, 0};
    tilt.apply(0, 0, Math.log(3), law);
    assertEquals(0.75, law[1], 1e-15);
    tilt.apply(0, 0, 1e300, law);
    assertEquals(List.of(0.0, 1.0, 0.0), Arrays.stream(law).boxed().toList());
  }
}
