package dev.formiga.control.geometry;

import static org.junit.jupiter.api.Assertions.*;

import dev.formiga.control.Chains;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ProjectionsTest {
  @Property(tries = 300, seed = "1")
  void theExponentialProjectionMatchesMomentsAndIsPythagorean(@ForAll long seed) {
    Draws draws = new Draws(seed);
    int n = draws.size(2, 12);
    double[][] features = new double[draws.size(1, 5)][];
    Arrays.setAll(features, k -> draws.vector(n, 2));
    ExponentialFamily family = new ExponentialFamily(draws.distribution(n, 5), features);
    double[] p = draws.distribution(n, 2);
    double[] r = family.point(family.project(p));
    double[] q = family.point(draws.vector(features.length, 1));
    assertArrayEquals(family.moments(p), family.moments(r), 1e-9);
    assertEquals(
        Simplex.divergence(p, q), Simplex.divergence(p, r) + Simplex.divergence(r, q), 1e-7);
  }

  @Test
  void theExponentialProjectionTakesRedundantFeaturesAndEdgeMoments() {
    ExponentialFamily family =
        new ExponentialFamily(Simplex.uniform(3), new double[][] {{0, 1, 2}, {0, 2, 4}, {7, 7, 7}});
    assertArrayEquals(
        new double[] {1 / 7.0, 2 / 7.0, 4 / 7.0},
        family.point(family.project(new double[] {2 / 7.0, 0, 5 / 7.0})),
        1e-10);
    assertArrayEquals(
        new double[] {0, 0, 1}, family.point(family.project(new double[] {0, 0, 1})), 1e-10);
  }

  /** For any member p, D(p‖q) ≥ D(p‖r) + D(r‖q). At the vertices this proves that r is nearest. */
  @Property(tries = 300, seed = "2")
  void theMixtureProjectionIsPythagorean(@ForAll long seed) {
    Draws draws = new Draws(seed);
    int n = draws.size(2, 12);
    double[][] components =
        draws.rows(draws.size(1, 24), n, draws.size(0, 8) + 0.01, draws.size(0, 3) / 3.0);
    double[] q = draws.distribution(n, Math.pow(4, draws.size(-1, 4)));
    MixtureFamily family = new MixtureFamily(components);
    MixtureFamily.Nearest nearest = family.project(q);
    double[] r = nearest.point();
    assertArrayEquals(family.point(nearest.weights()), r);
    assertEquals(Simplex.divergence(r, q), nearest.divergence(), 1e-10);
    for (int k = 0; k < components.length; k++) {
      double slack =
          Simplex.divergence(components[k], q)
              - Simplex.divergence(components[k], r)
              - nearest.divergence();
      assertTrue(slack > -1e-10, "component " + k + " would help by " + -slack);
      assertEquals(0, nearest.weights()[k] * slack, 1e-10);
    }
  }

  @Test
  void aComponentWithWeightOutsideTheTargetIsNotUsed() {
    MixtureFamily family = new MixtureFamily(new double[][] {{0.5, 0.5, 0}, {0.1, 0.8, 0.1}});
    assertArrayEquals(new double[] {1, 0}, family.project(new double[] {0.1, 0.9, 0}).weights());
    assertEquals(Double.POSITIVE_INFINITY, family.project(new double[] {0, 0.5, 0.5}).divergence());
  }

  @Test
  void capacitiesHaveTheirClosedForms() {
    double flip = 0.11;
    double entropy = -(flip * Math.log(flip) + (1 - flip) * Math.log(1 - flip)) / Math.log(2);
    assertEquals(
        1 - entropy,
        Capacity.of(new double[][] {{1 - flip, flip}, {flip, 1 - flip}}).bits(),
        1e-10);
    assertEquals(
        0.75, Capacity.of(new double[][] {{0.75, 0.25, 0}, {0, 0.25, 0.75}}).bits(), 1e-10);
    Capacity z = Capacity.of(new double[][] {{1, 0}, {0.5, 0.5}});
    assertEquals(Math.log(1.25) / Math.log(2), z.bits(), 1e-10);
    assertArrayEquals(new double[] {0.6, 0.4}, z.input(), 1e-9);
    assertEquals(0, Capacity.of(new double[][] {{0.3, 0.7}, {0.3, 0.7}}).bits(), 1e-15);
  }

  @Property(tries = 100, seed = "3")
  void noInputBeatsTheCapacity(@ForAll long seed) {
    Draws draws = new Draws(seed);
    assertTight(
        draws.rows(
            draws.size(1, 200),
            draws.size(1, 20),
            Math.pow(3, draws.size(-4, 3)),
            draws.size(0, 3) / 3.0));
  }

  /**
   * Neighbouring inputs are nearly alike, and only a few are used. First-order steps crawl here.
   */
  @Test
  void aFinelyCutGaussianChannelConverges() {
    double[][] channel = new double[500][60];
    for (int x = 0; x < channel.length; x++) {
      double sent = 8.0 * x / (channel.length - 1) - 4;
      Arrays.setAll(channel[x], y -> Math.exp(-Math.pow(0.25 * (y - 29.5) - sent, 2) / 2));
      channel[x] = Chains.normalized(channel[x]);
    }
    assertTight(channel);
  }

  private static void assertTight(double[][] channel) {
    Capacity capacity = Capacity.of(channel);
    double[] output = new MixtureFamily(channel).point(capacity.input());
    double information = 0;
    for (int x = 0; x < channel.length; x++) {
      double bits = Simplex.divergence(channel[x], output) / Math.log(2);
      assertTrue(bits <= capacity.bits() + 1e-10);
      information += capacity.input()[x] * bits;
    }
    assertEquals(information, capacity.bits(), 1e-12);
  }
}
