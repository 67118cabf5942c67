package dev.formiga.control.solve.finite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosedLoopTest {
  /**
   * A first block of states is left at a rate of 0.01, for the second three times in four and else
   * for the third. Neither of those is ever left. Short rows are factored, and long ones iterated.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 30})
  void theLimitSharesTransientStatesAmongTheClosedRegions(int block) {
    double[][] betweenBlocks = {{0.99, 0.0075, 0.0025}, {0, 1, 0}, {0, 0, 1}};
    int n = 3 * block;
    Kernel kernel =
        Kernel.of(
            n,
            1,
            (x, u, row) -> {
              for (int y = 0; y < n; y++) {
                double share = betweenBlocks[x / block][y / block];
                if (share > 0) row.add(y, share / block);
              }
            });
    double[][] law = {Vectors.filled(n, 1)};
    double[] limit =
        new ClosedLoop(kernel, law, Vectors.filled(n, 1.0 / n), null)
            .limitingDistribution()
            .orElseThrow();
    double[] shares = {0, 1.75 / 3, 1.25 / 3};
    // A single solution with restarts would leave 1e-9/0.01 of the first block's share in it.
    for (int x = 0; x < n; x++) assertEquals(shares[x / block], block * limit[x], 1e-10);
  }
}
