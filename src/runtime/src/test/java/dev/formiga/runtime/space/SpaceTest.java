package dev.formiga.runtime.space;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SpaceTest {
  private final ProductSpace product =
      new ProductSpace(List.of(Axis.range("level", 0, 10, 101), Axis.values("on", 0, 1)));

  @Test
  void theFirstVariableVariesSlowest() {
    assertArrayEquals(new double[] {0.1, 1}, product.point(3));
    assertEquals("level=0.3 on=0", product.name(6));
  }

  @Test
  void aReadingMapsToTheNearestPointUnlessItIsWellOutside() {
    assertEquals(2 * 32 + 1, product.locate(new double[] {3.24, 1}));
    assertEquals(2 * 100, product.locate(new double[] {10.4, 0}));
    assertEquals(-1, product.locate(new double[] {10.6, 0}));
    assertEquals(-1, product.locate(new double[] {3, 2}));
    assertEquals(-1, product.locate(new double[] {Double.NaN, 0}));
    assertEquals(2 * 100, product.nearest(new double[] {99, 0}));
    assertEquals(-1, product.nearest(new double[] {Double.NaN, 0}));
  }

  @Test
  void listedValuesMayBeInAnyOrder() {
    double[] readings = {-9, 0.4, 0.6, 1, 2.9, 3.1, 9};
    assertArrayEquals(
        new int[] {0, 0, 1, 1, 1, 2, 2},
        Arrays.stream(readings).mapToInt(Axis.values("a", 0, 1, 5)::nearest).toArray());
    assertArrayEquals(
        new int[] {2, 2, 0, 0, 0, 1, 1},
        Arrays.stream(readings).mapToInt(Axis.values("a", 1, 5, 0)::nearest).toArray());
  }

  @Test
  void binaryNamesPutTheFirstVariableLeftmost() {
    ProductSpace genes = ProductSpace.binary(List.of("a", "b", "c"));
    assertArrayEquals(new double[] {1, 1, 0}, genes.point(genes.indexOf("110")));
    assertEquals("001", genes.name(1));
    assertEquals(-1, genes.indexOf("012"));
  }

  @Property(seed = "2", tries = 50)
  void freeCellsAreNumberedRowByRow(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int rows = random.nextInt(1, 30);
    int columns = random.nextInt(1, 30);
    double density = random.nextDouble();
    BitSet free = new BitSet();
    for (int cell = 0; cell < rows * columns; cell++)
      free.set(cell, random.nextDouble() < density * density);
    free.set(random.nextInt(rows * columns));
    CellSpace cells = CellSpace.of(rows, columns, free);
    int member = 0;
    for (int cell = 0; cell < rows * columns; cell++) {
      double[] point = {Math.floorDiv(cell, columns), cell % columns};
      assertEquals(free.get(cell) ? member : -1, cells.locate(point));
      if (free.get(cell)) assertArrayEquals(point, cells.point(member++));
    }
    assertEquals(member, cells.size());
  }
}
