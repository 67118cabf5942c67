package dev.formiga.control.filter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class QuantilesTest {
  @Property(tries = 100, seed = "1")
  void theyAreThoseOfASortedList(@ForAll long seed) {
    Random random = new Random(seed);
    int n = 1 + random.nextInt(3000);
    boolean tied = random.nextBoolean();
    double[] x =
        random
            .doubles(n)
            .map(u -> tied ? Math.floor(4 * u) : Math.pow(Math.tan(3 * u), 5))
            .toArray();
    double[] raw =
        IntStream.range(0, n)
            .mapToDouble(i -> i > 0 && random.nextInt(3) == 0 ? 0 : random.nextDouble())
            .toArray();
    double total = Arrays.stream(raw).sum();
    double[] w = Arrays.stream(raw).map(weight -> weight / total).toArray();
    double[] levels = {1e-9, random.nextDouble(), 0.5, 1 - 1e-9};
    double[] found = new Quantiles().of(x, w, levels);
    List<Integer> order =
        IntStream.range(0, n).boxed().sorted(Comparator.comparingDouble(i -> x[i])).toList();
    for (int k = 0; k < levels.length; k++) {
      int rank = 0;
      for (double sum = w[order.get(0)]; sum < levels[k]; ) sum += w[order.get(++rank)];
      assertEquals(x[order.get(rank)], found[k]);
    }
  }
}
