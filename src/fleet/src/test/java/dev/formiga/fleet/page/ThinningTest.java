package dev.formiga.fleet.page;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ThinningTest {
  @Property(seed = "1")
  void binsLoseNoSpike(
      @ForAll @IntRange(min = 1, max = 5000) int length,
      @ForAll @IntRange(min = 1, max = 500) int max,
      @ForAll long seed) {
    double[] values = new double[length];
    values[new SplittableRandom(seed).nextInt(length)] = 9;
    Bins bins = Bins.of(length, max);
    assertTrue(bins.count() <= max);
    assertEquals(9, Arrays.stream(bins.max(values)).max().orElseThrow());
  }

  @Test
  void binsSkipGaps() {
    double[] values = {1, 3, Double.NaN, 5, Double.NaN};
    assertArrayEquals(new double[] {2, 5, Double.NaN}, Bins.of(5, 3).mean(values));
    assertArrayEquals(new double[] {0.5, 2.5, 4}, Bins.of(5, 3).centres());
    assertArrayEquals(new int[] {0, 5, 10}, Bins.pick(11, 3));
  }

  @Test
  void blocksAddUpTheirCellsAndKeepWalls() {
    BitSet free = new BitSet();
    free.set(0, 8); // of 3 × 3, all but the last corner
    MapBlocks blocks = new MapBlocks(CellSpace.of(3, 3, free), 2);
    assertArrayEquals(
        new double[] {1 + 2 + 4 + 5, 3 + 6, 7 + 8, Double.NaN},
        blocks.sum(new double[] {1, 2, 3, 4, 5, 6, 7, 8}));
  }

  @Property(seed = "1")
  void packedValuesAreCloseAndOnlyZeroReadsAsZero(@ForAll long seed) {
    double[] values = new SplittableRandom(seed).doubles(50).map(u -> Math.pow(u, 12)).toArray();
    values[0] = 0;
    values[1] = 1;
    double[] read = unpack(Raster.pack(values));
    // Half a byte's step, where d(b/254)²/db is greatest, is 1/254.
    assertArrayEquals(values, read, 1.0 / 254);
    for (int i = 0; i < values.length; i++) assertEquals(values[i] == 0, read[i] == 0);
  }

  static double[] unpack(Map<?, ?> packed) {
    byte[] bytes = (byte[]) packed.get("bytes");
    double min = (Double) packed.get("min");
    double max = (Double) packed.get("max");
    double[] values = new double[bytes.length];
    Arrays.setAll(
        values,
        i ->
            bytes[i] == -1
                ? Double.NaN
                : min + (max - min) * Math.pow((bytes[i] & 255) / 254.0, 2));
    return values;
  }
}
