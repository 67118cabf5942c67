package dev.formiga.control.geometry;

import static org.junit.jupiter.api.Assertions.*;

import dev.formiga.control.Chains;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GeodesicsTest {
  private static double angle(double[] p, double[] q) {
    double cosine = 0;
    for (int i = 0; i < p.length; i++) cosine += Math.sqrt(p[i] * q[i]);
    return Math.acos(Math.min(1, cosine));
  }

  @Test
  void measuresHaveTheirClosedForms() {
    assertEquals(Math.log(8), Simplex.entropy(Simplex.uniform(8)), 1e-15);
    assertEquals(Math.log(2), Simplex.divergence(new double[] {1, 0}, Simplex.uniform(2)), 1e-15);
    assertEquals(
        Double.POSITIVE_INFINITY, Simplex.divergence(Simplex.uniform(2), new double[] {1, 0}));
    assertThrows(IllegalArgumentException.class, () -> Simplex.entropy(new double[] {0.5, 0.6}));
    assertThrows(
        IllegalArgumentException.class, () -> Simplex.entropy(new double[] {Double.NaN, 1}));
    assertThrows(
        IllegalArgumentException.class,
        () -> Simplex.divergence(Simplex.uniform(2), Simplex.uniform(3)));
  }

  @Property(tries = 100, seed = "1")
  void theAlphaFamilyHoldsItsThreeNamedPaths(@ForAll long seed) {
    Draws draws = new Draws(seed);
    double[] r = draws.distribution(6, 4);
    double[] q = draws.distribution(6, 4);
    double[] geometric = new double[6];
    Arrays.setAll(geometric, i -> Math.pow(r[i], 0.7) * Math.pow(q[i], 0.3));
    assertArrayEquals(Chains.normalized(geometric), Geodesics.exponential(r, q, 0.3), 1e-14);
    assertArrayEquals(Chains.normalized(geometric), Geodesics.alpha(r, q, 1 - 1e-12, 0.3), 1e-10);
    assertArrayEquals(Geodesics.mixture(r, q, 0.3), Geodesics.alpha(r, q, -1, 0.3), 1e-14);
    double[] between = Geodesics.alpha(r, q, 0, 0.3);
    assertEquals(angle(r, q), angle(r, between) + angle(between, q), 1e-10);
  }

  @Test
  void zerosFollowEachPathsRule() {
    double[] r = {0.5, 0.5, 0, 0};
    double[] q = {0, 0.5, 0.5, 0};
    assertArrayEquals(new double[] {0.25, 0.5, 0.25, 0}, Geodesics.alpha(r, q, -1, 0.5), 1e-15);
    assertArrayEquals(new double[] {0, 1, 0, 0}, Geodesics.exponential(r, q, 0.5));
    assertArrayEquals(new double[] {0, 1, 0, 0}, Geodesics.alpha(r, q, 3, 0.5));
    assertThrows(
        IllegalArgumentException.class,
        () -> Geodesics.exponential(r, new double[] {0, 0, 0, 1}, 0.5));
  }

  /** D(p‖q) = D(p‖r) + D(r‖q) − ⟨mixture tangent to p, exponential tangent to q⟩ at r. */
  @Property(tries = 100, seed = "2")
  void theLawOfCosinesHolds(@ForAll long seed) {
    Draws draws = new Draws(seed);
    double[] p = draws.distribution(5, 1);
    double[] q = draws.distribution(5, 1);
    double[] r = draws.distribution(5, 1);
    double h = 1e-7;
    double[] toP = Geodesics.mixture(r, p, h);
    double[] toQ = Geodesics.exponential(r, q, h);
    Arrays.setAll(toP, i -> (toP[i] - r[i]) / h);
    Arrays.setAll(toQ, i -> (toQ[i] - r[i]) / h);
    double sides = Simplex.divergence(p, r) + Simplex.divergence(r, q);
    assertEquals(Simplex.divergence(p, q), sides - Simplex.fisherProduct(r, toP, toQ), 1e-5);
  }
}
