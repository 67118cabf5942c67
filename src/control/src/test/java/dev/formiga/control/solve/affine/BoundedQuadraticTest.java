package dev.formiga.control.solve.affine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.ejml.simple.SimpleMatrix;

class BoundedQuadraticTest {
  /** Karush, Kuhn and Tucker's conditions are sufficient for a convex problem. */
  @Property(seed = "1")
  void eachEntryHasNoSlopeOrIsPushedAgainstItsLimit(
      @ForAll @IntRange(min = 1, max = 8) int size, @ForAll long seed) {
    Random random = new Random(seed);
    SimpleMatrix root = SimpleMatrix.random_DDRM(size, size, -1, 1, random);
    SimpleMatrix h = root.mult(root.transpose()).plus(0.01, SimpleMatrix.identity(size));
    BoundedQuadratic step = new BoundedQuadratic(size);
    step.curvature.setTo(h.getDDRM());
    for (int i = 0; i < size; i++) {
      step.slope[i] = random.nextGaussian();
      step.least[i] = -random.nextInt(3);
      step.most[i] = step.least[i] + 2;
    }
    double[] d = new double[size];
    assertTrue(step.solve(d));
    SimpleMatrix slope = h.mult(new SimpleMatrix(d)).plus(new SimpleMatrix(step.slope));
    for (int i = 0; i < size; i++) {
      double downhill = Math.max(step.least[i], Math.min(step.most[i], d[i] - slope.get(i)));
      assertEquals(downhill, d[i], 1e-9);
    }
  }
}
