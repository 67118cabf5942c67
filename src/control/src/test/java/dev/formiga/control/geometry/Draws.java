package dev.formiga.control.geometry;

import static dev.formiga.control.Chains.normalized;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Random inputs for the geometry's tests. */
final class Draws {
  private final SplittableRandom random;

  Draws(long seed) {
    random = new SplittableRandom(seed);
  }

  int size(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  double[] vector(int n, double scale) {
    return random.doubles(n, -scale, scale).toArray();
  }

  /** Probabilities whose logarithms spread over twice {@code spread}. */
  double[] distribution(int n, double spread) {
    return normalized(Arrays.stream(vector(n, spread)).map(Math::exp).toArray());
  }

  /** Rows of which about a share {@code zeros} of the entries are 0. */
  double[][] rows(int count, int n, double spread, double zeros) {
    double[][] rows = new double[count][];
    for (int k = 0; k < count; k++) {
      double[] row = distribution(n, spread);
      int kept = random.nextInt(n);
      Arrays.setAll(row, i -> i != kept && random.nextDouble() < zeros ? 0 : row[i]);
      rows[k] = normalized(row);
    }
    return rows;
  }
}
