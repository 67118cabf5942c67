package dev.formiga.control.model.finite;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;

/**
 * Transitions as a full table. The pairs, numbered u·states + x, are cut into runs called
 * <i>tiles</i>. A tile has one array for each next state, so that E[V] adds up whole arrays in
 * vector instructions.
 */
public final class DenseKernel extends Kernel {
  private static final int MAX_TILE_SIZE = 2048;

  private final int tileSize;
  private final double[][][] tiles; // [tile][x'][pair within the tile]

  /** Copies the probabilities from [u][x][x']. */
  public DenseKernel(double[][][] rows) {
    super(rows[0].length, rows.length);
    int states = rows[0].length;
    int pairs = states * rows.length;
    int count =
        Math.min(
            pairs, (1 + (pairs - 1) / (MAX_TILE_SIZE * Parallel.threads())) * Parallel.threads());
    tileSize = (pairs + count - 1) / count;
    tiles = new double[count][states][tileSize];
    for (int pair = 0; pair < pairs; pair++) {
      double[] row = rows[pair / states][pair % states];
      double[][] tile = tiles[pair / tileSize];
      for (int y = 0, i = pair % tileSize; y < states; y++) tile[y][i] = row[y];
    }
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    int pair = action * states() + state;
    double[][] tile = tiles[pair / tileSize];
    for (int y = 0, i = pair % tileSize; y < tile.length; y++) row.add(y, tile[y][i]);
  }

  private interface Sums {
    void add(double[][] tile, double[] sums);
  }

  private Expectation byTile(Sums sums) {
    double[] all = new double[tiles.length * tileSize];
    Parallel.forEach(
        tiles.length,
        k -> {
          double[] part = new double[tileSize];
          sums.add(tiles[k], part);
          System.arraycopy(part, 0, all, k * tileSize, tileSize);
        });
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++)
        System.arraycopy(all, u * states() + first, out[u], 0, count);
    };
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return byTile(
        (tile, sums) -> {
          int y = 0;
          for (; y + 4 <= tile.length; y += 4) addFour(tile, values, y, sums);
          for (; y < tile.length; y++) {
            for (int i = 0; i < sums.length; i++) sums[i] += values[y] * tile[y][i];
          }
        });
  }

  private static void addFour(double[][] tile, double[] values, int y, double[] sums) {
    double[] a = tile[y], b = tile[y + 1], c = tile[y + 2], d = tile[y + 3];
    double va = values[y], vb = values[y + 1], vc = values[y + 2], vd = values[y + 3];
    for (int i = 0; i < sums.length; i++) sums[i] += va * a[i] + vb * b[i] + vc * c[i] + vd * d[i];
  }

  @Override
  public Expectation entropies() {
    return byTile(
        (tile, sums) -> {
          for (double[] column : tile) {
            for (int i = 0; i < sums.length; i++)
              sums[i] -= column[i] > 0 ? column[i] * Math.log(column[i]) : 0;
          }
        });
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    double[] weights = new double[tiles.length * tileSize];
    for (int u = 0; u < actions(); u++)
      System.arraycopy(mass[u], 0, weights, u * states(), states());
    Parallel.ranges(
        states(),
        64,
        (from, to) -> {
          for (int y = from; y < to; y++) {
            double sum = 0;
            for (int k = 0, pair = 0; k < tiles.length; k++) {
              for (double probability : tiles[k][y]) sum += weights[pair++] * probability;
            }
            next[y] = sum;
          }
        });
  }
}
