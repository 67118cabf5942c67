package dev.formiga.control.solve.finite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.model.kernel.Kernel;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResolventTest {
  private static final double EPSILON = 0.01;

  /** The solutions are put back into their equations, on chains whose moves lead one way only. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 17, 300})
  void solvesForValuesAndForDistributions(int n) {
    SplittableRandom random = new SplittableRandom(n);
    int[] next = random.ints(3L * n, 0, n).toArray();
    Kernel kernel =
        Kernel.of(
            n,
            1,
            (x, u, row) -> {
              for (int k = 0; k < 3; k++) row.add(next[3 * x + k], (k + 1) / 6.0);
            });
    double[][] law = new double[1][n];
    Arrays.fill(law[0], 1);
    Resolvent.Chain first = Resolvent.of(kernel, law, null).orElseThrow();
    Resolvent.Chain again = Resolvent.of(kernel, law, first).orElseThrow();
    double[] b = random.doubles(n, -1, 1).toArray();

    double[] values = b.clone();
    first.factor(EPSILON).solve(values);
    double[] ahead = kernel.expect(values)[0];
    double[] mass = b.clone();
    again.factor(EPSILON).solveTransposed(mass);
    double[] pushed = new double[n];
    kernel.pushForward(new double[][] {mass}, pushed);
    for (int x = 0; x < n; x++) {
      assertEquals(b[x], (1 + EPSILON) * values[x] - ahead[x], 1e-11);
      assertEquals(b[x], (1 + EPSILON) * mass[x] - pushed[x], 1e-11);
    }
  }
}
