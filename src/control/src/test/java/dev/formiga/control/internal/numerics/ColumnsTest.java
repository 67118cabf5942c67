package dev.formiga.control.internal.numerics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ColumnsTest {
  @Test
  void exponentialsKeepTheirStatedAccuracy() {
    double[] x = IntStream.rangeClosed(-7000, 7000).mapToDouble(i -> i / 10.0).toArray();
    double[] exp = new double[x.length];
    double[] weights = new double[x.length];
    Columns.exp(1, x, exp, x.length);
    Columns.weights(x, 0, weights, x.length);
    for (int i = 0; i < x.length; i++) {
      assertEquals(1, exp[i] / Math.exp(x[i]), Math.abs(x[i]) <= 100 ? 2e-12 : 1e-6);
      if (x[i] <= 64) assertEquals(exp[i], weights[i]);
    }
  }

  @Test
  void exponentialsSaturate() {
    double infinity = Double.POSITIVE_INFINITY;
    double[] x = {-infinity, -1e300, -1e5, 0, Double.NaN, 1e5, infinity};
    double[] out = new double[x.length];
    Columns.exp(1, x, out, x.length);
    assertArrayEquals(new double[] {0, 0, 0, 1, Double.NaN, infinity, infinity}, out);
    Columns.weights(x, 0, out, x.length);
    assertArrayEquals(new double[] {0, 0, 0, 1, Double.NaN}, Arrays.copyOf(out, 5));
    assertEquals(64, Math.log(out[6]), 1e-6);
  }
}
