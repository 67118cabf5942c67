package dev.formiga.runtime.law;

import static org.junit.jupiter.api.Assertions.*;

import com.sun.management.ThreadMXBean;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ParametricLawsTest {
  private static final double NEVER = Double.NEGATIVE_INFINITY;
  private static final Space STATES = new ProductSpace(List.of(Axis.range("x", 0, 3, 4)));
  private static final Space ACTIONS = new ProductSpace(List.of(Axis.range("u", -1, 1, 3)));

  /** At step 1, u = 1 is forbidden at x = 2, and everything at x = 3. */
  private static ExponentialLaw exponential() {
    BaseMeasure.Builder base = new BaseMeasure.Builder(2);
    base.set(0, new double[][] {{0, 0, 0, 0}, {1, 1, 1, 1}, {0, 0, 0, 0}});
    base.set(1, new double[][] {{0, 0, 0, NEVER}, {1, 1, 1, NEVER}, {0, 0, NEVER, NEVER}});
    return new ExponentialLaw(
        STATES,
        ACTIONS,
        List.of("u*sin(x)", "u^2"),
        FeatureSignals.NONE,
        List.of(new double[] {0.5, -1}, new double[] {1e6, 0}),
        base.build());
  }

  private static GaussianLaw gaussian() {
    return new GaussianLaw(
        STATES, ACTIONS, List.of("sin(x)"), new int[1], List.of(new double[] {0.5, 0.5, 0.3}));
  }

  private static byte[] bytes(Law law) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Encoder out = new Encoder((buffer, length) -> bytes.write(buffer, 0, length));
    law.write(out);
    out.flush();
    return bytes.toByteArray();
  }

  @Test
  void aGaussianLawOverListedActionsIsRefused() throws IOException {
    byte[] stored = bytes(gaussian());
    for (Space listed :
        List.of(
            new NamedSpace("u", List.of("off", "on")),
            new ProductSpace(List.of(Axis.values("u", 0, 1))))) {
      IllegalArgumentException refusal =
          assertThrows(
              IllegalArgumentException.class, () -> Law.read(Decoder.of(stored), STATES, listed));
      assertEquals("a Gaussian law's actions are not continuous", refusal.getMessage());
    }
  }

  @Test
  void theExponentialLawFollowsItsFormulaAfterARoundTrip() throws IOException {
    FiniteSampler sampler =
        ((FiniteLaw) Law.read(Decoder.of(bytes(exponential())), STATES, ACTIONS)).sampler();
    double[] weights = {Math.exp(-0.5 * Math.sin(2) - 1), Math.E, Math.exp(0.5 * Math.sin(2) - 1)};
    double sum = Arrays.stream(weights).sum();
    double[] law = new double[3];
    assertTrue(sampler.probabilities(0, new double[] {2.2}, law));
    assertArrayEquals(Arrays.stream(weights).map(weight -> weight / sum).toArray(), law, 1e-15);

    int n = 100_000;
    int[] counts = new int[3];
    double[] action = new double[1];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < n; i++) {
      assertTrue(sampler.sample(0, new double[] {2}, random, action));
      counts[(int) action[0] + 1]++;
    }
    // Each count is binomial: a correct sampler misses 5σ for under 2 seeds in 10⁶.
    for (int u = 0; u < 3; u++)
      assertEquals(n * law[u], counts[u], 5 * Math.sqrt(n * law[u] * (1 - law[u])));
  }

  @Test
  void noParameterOutweighsAForbiddenAction() {
    FiniteSampler sampler = exponential().sampler();
    double[] law = new double[3];
    assertTrue(sampler.probabilities(1, new double[] {1}, law));
    assertArrayEquals(new double[] {0, 0, 1}, law);
    assertTrue(sampler.probabilities(1, new double[] {2}, law));
    assertArrayEquals(new double[] {0, 1, 0}, law);
    for (double x : new double[] {3, 9, Double.NaN})
      assertFalse(sampler.probabilities(1, new double[] {x}, law));
  }

  @Test
  void theGaussianLawIsClampedToTheRange() {
    Sampler sampler = gaussian().sampler();
    SplittableRandom random = new SplittableRandom(2);
    double[] action = new double[1];
    int n = 40_000;
    int clamped = 0;
    for (int i = 0; i < n; i++) {
      assertTrue(sampler.sample(0, new double[] {Math.PI / 2}, random, action));
      assertTrue(Math.abs(action[0]) <= 1);
      if (action[0] == 1) clamped++;
    }
    // The mean is the range's end, so the count is Binomial(n, 1/2), and this is 5σ.
    assertEquals(n / 2.0, clamped, 2.5 * Math.sqrt(n));
  }

  @Test
  void aDamagedLawIsRefusedOrStillGivesDistributions() throws IOException {
    byte[] whole = bytes(exponential());
    int refused = 0;
    for (int bit = 0; bit < 8 * whole.length; bit++) {
      byte[] damaged = whole.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      Law law;
      try {
        law = Law.read(Decoder.of(damaged), STATES, ACTIONS);
      } catch (IllegalArgumentException e) {
        refused++;
        continue;
      }
      double[] chances = new double[3];
      for (int i = 0; i < 4 * law.steps(); i++) {
        if (!((FiniteLaw) law).sampler().probabilities(i / 4, new double[] {i % 4}, chances))
          continue;
        assertEquals(1, Arrays.stream(chances).sum(), 1e-12);
      }
    }
    assertTrue(refused > 0);
  }

  @Test
  void aDrawAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    SplittableRandom random = new SplittableRandom(3);
    double[] state = {1.3};
    double[] action = new double[1];
    int draws = 100_000;
    for (Law law : List.of(exponential(), gaussian())) {
      Sampler sampler = law.sampler();
      assertTrue(sampler.sample(0, state, random, action));
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < draws; i++) sampler.sample(0, state, random, action);
      // The smallest object takes 16 bytes, so this leaves room only for the JVM's one-off work.
      assertTrue(threads.getCurrentThreadAllocatedBytes() - before < draws);
    }
  }
}
