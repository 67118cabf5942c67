package dev.formiga.control.internal.numerics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;

class SmallProductsTest {
  private final Random random = new Random(1);

  @Test
  void productsOfAnyShapeAndShareOfZerosAreThoseOfEjml() {
    for (int trial = 0; trial < 300; trial++) {
      int rows = 1 + random.nextInt(13);
      DMatrixRMaj a = wholeNumbers(rows, 1 + random.nextInt(13));
      DMatrixRMaj b = wholeNumbers(rows, 1 + random.nextInt(13));
      DMatrixRMaj sum = wholeNumbers(a.numCols, b.numCols);
      DMatrixRMaj expected = sum.copy();
      CommonOps_DDRM.multAddTransA(a, b, expected);
      SmallProducts.add(a, b, sum);
      assertArrayEquals(expected.data, sum.data, 0);

      DMatrixRMaj square = new DMatrixRMaj(a.numCols, a.numCols);
      SmallProducts.addSymmetric(a, a, square);
      assertArrayEquals(CommonOps_DDRM.multTransA(a, a, null).data, square.data, 0);
    }
  }

  /** Sums of products of small whole numbers are exact in any order. */
  private DMatrixRMaj wholeNumbers(int rows, int columns) {
    DMatrixRMaj matrix = new DMatrixRMaj(rows, columns);
    double share = random.nextDouble();
    for (int k = 0; k < rows * columns; k++)
      matrix.data[k] = random.nextDouble() < share ? random.nextInt(-3, 4) : 0;
    return matrix;
  }
}
