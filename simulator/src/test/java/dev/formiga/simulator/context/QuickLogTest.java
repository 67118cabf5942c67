package dev.formiga.simulator.context;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class QuickLogTest {
  @Test
  void itIsWithinRoundingOfTheLogarithm() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 200_000; i++) {
      double x =
          Math.scalb(
              random.nextDouble(1, 2),
              i % 2 == 0 ? random.nextInt(-2, 2) : random.nextInt(-1022, 1024));
      double exact = StrictMath.log(x);
      // There are six roundings, of r, ln c, ln 2, e·ln 2 and two sums. Each adds at most about an
      // ulp of the result, or of 1 if that is more.
      assertEquals(exact, QuickLog.of(x), 6 * Math.ulp(Math.max(1, Math.abs(exact))));
    }
  }

  @Test
  void itAgreesExactlyAtOneAndOutsideTheNormalNumbers() {
    for (double x : new double[] {1, 0, -1, Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NaN})
      assertEquals(Math.log(x), QuickLog.of(x), 0);
  }
}
