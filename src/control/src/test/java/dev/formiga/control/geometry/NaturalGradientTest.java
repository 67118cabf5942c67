package dev.formiga.control.geometry;

import static dev.formiga.control.geometry.Coordinates.EXPONENTIAL;
import static dev.formiga.control.geometry.Coordinates.MIXTURE;
import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.simple.SimpleMatrix;
import org.junit.jupiter.api.Test;

class NaturalGradientTest {
  private static final double[] PUBLISHED = {0.2494, 0.0025, 0.7481};

  private static Descent.Objective divergenceFrom(double[] q) {
    return (p, gradient) -> {
      Arrays.setAll(gradient, i -> Math.log(p[i] / q[i]));
      return Simplex.divergence(p, q);
    };
  }

  @Property(tries = 200, seed = "1")
  void linearFormSolvesTheMetric(@ForAll long seed) {
    Draws draws = new Draws(seed);
    double[] p = draws.distribution(draws.size(2, 12), 3);
    double[] gradient = draws.vector(p.length, 5);
    gradient[0] = 0;
    SimpleMatrix inTheta = new SimpleMatrix(Arrays.copyOfRange(gradient, 1, p.length));
    SimpleMatrix solved = new SimpleMatrix(Simplex.fisherMetric(p)).solve(inTheta);
    NaturalGradient natural = new NaturalGradient(p, gradient);
    double[] direction = natural.direction();
    assertArrayEquals(solved.getDDRM().data, Arrays.copyOfRange(direction, 1, p.length), 1e-11);
    assertEquals(solved.dot(inTheta), natural.squaredNorm(), 1e-10);
    assertEquals(natural.squaredNorm(), Simplex.fisherProduct(p, direction, direction), 1e-10);
  }

  @Property(tries = 200, seed = "2")
  void theStepIntervalEndsExactlyAtTheBoundary(@ForAll long seed) {
    Draws draws = new Draws(seed);
    double[] p = draws.distribution(draws.size(2, 12), 8);
    NaturalGradient natural = new NaturalGradient(p, draws.vector(p.length, 50));
    double[] direction = natural.direction();
    for (double limit : new double[] {natural.longestDescent(), -natural.longestAscent()}) {
      double[] inside = natural.step(MIXTURE, 0.999 * limit);
      double least = 1;
      for (int i = 0; i < p.length; i++) {
        assertTrue(inside[i] > 0);
        assertEquals(p[i] - 0.999 * limit * direction[i], inside[i], 1e-7);
        least = Math.min(least, 1 - limit * direction[i] / p[i]);
      }
      assertEquals(0, least, 1e-12);
      assertThrows(IllegalArgumentException.class, () -> natural.step(MIXTURE, 1.001 * limit));
      assertEquals(1, Arrays.stream(natural.step(EXPONENTIAL, 1000 * limit)).sum(), 1e-12);
    }
  }

  @Test
  void thePublishedDescentReachesItsTargetFromInside() {
    double[] p = Simplex.uniform(3);
    double[] gradient = new double[3];
    for (int i = 0; i < 200; i++) {
      divergenceFrom(PUBLISHED).evaluate(p, gradient);
      p = new NaturalGradient(p, gradient).step(MIXTURE, 0.18);
    }
    assertArrayEquals(PUBLISHED, p, 1e-12);
  }

  @Test
  void everyRuleAndChartFindsTheMinimum() {
    for (Coordinates coordinates : Coordinates.values()) {
      for (Descent.Rule rule : Descent.Rule.values()) {
        Descent.Result result =
            new Descent(coordinates, 5, rule, 1e-13, 1000)
                .minimize(divergenceFrom(PUBLISHED), Simplex.uniform(3));
        assertTrue(result.converged(), coordinates + " " + rule);
        assertArrayEquals(PUBLISHED, result.point(), 1e-6);
      }
    }
  }

  @Test
  void theGapSeesWhatTheNormMissesAtTheBoundary() {
    double[] corner = {1e-30, 1e-30, 1};
    double[] gradient = new double[3];
    double value = divergenceFrom(PUBLISHED).evaluate(corner, gradient);
    NaturalGradient natural = new NaturalGradient(corner, gradient);
    assertTrue(natural.squaredNorm() < 1e-20);
    assertTrue(natural.gap() >= value);
  }

  @Test
  void runningOutOfStepsIsNotConvergence() {
    assertFalse(
        new Descent(MIXTURE, 0.01, Descent.Rule.GAP, 1e-9, 2)
            .minimize(divergenceFrom(PUBLISHED), Simplex.uniform(3))
            .converged());
  }

  /** The metric alone would take 8 TB. */
  @Test
  void aMillionParametersNeedNoMatrix() {
    double[] q = new Draws(3).distribution(1_000_001, 10);
    Descent.Result result =
        Descent.toGap(1e-9, 5).minimize(divergenceFrom(q), Simplex.uniform(q.length));
    assertTrue(result.converged());
    assertEquals(0, Simplex.divergence(result.point(), q), 1e-9);
  }
}
