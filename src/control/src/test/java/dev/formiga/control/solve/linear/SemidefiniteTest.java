package dev.formiga.control.solve.linear;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;

/** Linear plants whose noise or weights are singular. */
class SemidefiniteTest {
  private static final String CART =
      """
      plant: {type: linear, A: [[1, 0.1], [0, 1]], B: [[0], [0.1]], noise: [[%s, 0], [0, 0.01]]}
      ideal:
        state: {mean: [2, 1], %s}
        action: {precision: %s}
      horizon: %s
      """;

  private static final String POSITION = "precision: [[25, 0], [0, 0]]";

  private static GaussianLaw law(Design design) {
    return (GaussianLaw) design.controller().law();
  }

  @Test
  void theCostIsTheLimitOfDefiniteOnesWithoutItsInfiniteConstants() {
    for (String horizon : new String[] {"10", "infinite"}) {
      Design singular = design(CART.formatted(0, POSITION, 0.25, horizon));
      Design near =
          design(CART.formatted(1e-11, "covariance: [[0.04, 0], [0, 1e11]]", 0.25, horizon));
      int steps = horizon.equals("10") ? 10 : 1;
      assertEquals(near.cost() - steps * Math.log(1e11), singular.cost(), 1e-6);
      assertEquals(law(near).gain(0, 0, 1), law(singular).gain(0, 0, 1), 1e-8);
      assertEquals(law(near).offset(0, 0), law(singular).offset(0, 0), 1e-8);
    }
  }

  @Test
  void anUnseenModeThatDriftsIsLeftAlone() {
    Design cruise = design(CART.formatted(0, "precision: [[0, 0], [0, 4]]", 0.25, "infinite"));
    Design speed =
        design(
            """
            plant: {type: linear, A: 1, B: 0.1, noise: 0.01}
            ideal: {state: {mean: [1], precision: 4}, action: {precision: 0.25}}
            horizon: infinite
            """);
    assertEquals(0, law(cruise).gain(0, 0, 0), 1e-12);
    assertEquals(law(speed).gain(0, 0, 0), law(cruise).gain(0, 0, 1), 1e-12);
    assertEquals(law(speed).offset(0, 0), law(cruise).offset(0, 0), 1e-12);
    assertTrue(cruise.solution().notes().toString().contains("may drift"));
  }

  /** The least effort mirrors the eigenvalue in the unit circle. */
  @Test
  void anUnseenModeThatGrowsIsStabilised() {
    Design design =
        design(
            """
            plant: {type: linear, A: 2, B: 1, noise: 1}
            ideal: {state: {precision: 0}, action: {precision: 1}}
            horizon: infinite
            """);
    assertEquals(0.5, 2 + law(design).gain(0, 0, 0), 1e-12);
    assertTrue(design.solution().notes().toString().contains("eigenvalue 2. It grows"));
  }

  @Test
  void anActionWithNoWeightIsDeadbeat() {
    GaussianLaw law = law(design(CART.formatted(0, POSITION, 0, "infinite")));
    SimpleMatrix loop =
        new SimpleMatrix(
            new double[][] {{1, 0.1}, {0.1 * law.gain(0, 0, 0), 1 + 0.1 * law.gain(0, 0, 1)}});
    assertEquals(0, loop.mult(loop).normF(), 1e-10);
  }

  @Test
  void aProblemWithNoBestLawSaysWhy() {
    assertRefused(CART.formatted(0, POSITION, 0, 5), "no law is best at step 4");
    assertRefused(
        CART.formatted(0, "precision: [[0, 0], [0, 0]]", 0, "infinite"), "no law is best");
    assertRefused(
        CART.formatted(0, POSITION, 0, "infinite") + "safe_action: nominal", "is no distribution");
    assertRefused(
        CART.formatted(0, "precision: [[1, 2], [2, 1]]", 1, 5), "not positive semidefinite");
    assertRefused(CART.formatted(0, "covariance: [[1, 0], [0, 0]]", 1, 5), "not positive definite");
    assertRefused(
        CART.formatted(0, POSITION + ", covariance: [[1, 0], [0, 1]]", 1, 5), "precision");
    String modes =
        """
        plant: {type: linear, A: [[2, 0], [0, 1]], B: [[%s], [1]], noise: [[0, 0], [0, 0]]}
        ideal: {state: {precision: [[0, 0], [0, %s]]}, action: {precision: 1}}
        horizon: infinite
        """;
    assertRefused(modes.formatted(1, 0), "not detectable");
    assertRefused(modes.formatted(0, 1), "no action moves A's mode with eigenvalue 2");
  }

  @Property(seed = "43", tries = 60)
  void singularWeightsHaveAStabilisingSolution(@ForAll long seed) {
    Random random = new Random(seed);
    int n = 2 + random.nextInt(5);
    SimpleMatrix a = SimpleMatrix.random_DDRM(n, n, -1, 1, random);
    SimpleMatrix b = SimpleMatrix.random_DDRM(n, 2, -1, 1, random);
    SimpleMatrix c = SimpleMatrix.random_DDRM(1 + random.nextInt(n - 1), n, -1, 1, random);
    SimpleMatrix q = c.transpose().mult(c);
    SimpleMatrix r = SimpleMatrix.diag(1, random.nextInt(2));
    SimpleMatrix x = Dare.solve(a, b, q, r).orElseThrow().x();
    SimpleMatrix loop =
        a.minus(b.mult(r.plus(b.transpose().mult(x).mult(b)).solve(b.transpose().mult(x).mult(a))));
    assertEquals(0, a.transpose().mult(x).mult(loop).plus(q).minus(x).normF() / x.normF(), 1e-11);
    assertTrue(loop.eig().getEigenvalues().stream().allMatch(mode -> mode.getMagnitude() < 1));
  }
}
