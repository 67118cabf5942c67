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
    check(x, w, levels, new Quantiles().of(x, w, n, levels));
  }

  @Property(tries = 30, seed = "2")
  void thoseOfParticlesInBlocksAreTooAtEachStep(@ForAll long seed) {
    Random random = new Random(seed);
    ParticleSet particles = new ParticleSet(1, 1 + random.nextInt(18_000));
    ParticleQuantiles quantiles = new ParticleQuantiles(particles);
    for (int step = 0; step < 2; step++) {
      int kind = random.nextInt(4);
      for (ParticleBlock block : particles.blocks) {
        boolean weightless = block.first > 0 && random.nextInt(4) == 0;
        for (int i = 0; i < block.count(); i++) {
          double u = random.nextDouble();
          block.points.state[0][i] =
              new double[] {u, Math.floor(3 * u), Math.pow(Math.tan(3 * u), 5), 7}[kind];
          block.logWeights[i] = weightless ? Double.NEGATIVE_INFINITY : random.nextGaussian();
        }
        block.summarize(particles.scratch(0));
      }
      particles.pool();
      double[] x = new double[particles.count];
      double[] w = new double[particles.count];
      particles.column(0, x);
      particles.weights(w);
      double[] levels = {1e-9, random.nextDouble(), 0.5, 1 - 1e-9};
      check(x, w, levels, quantiles.of(0, levels));
    }
  }

  private static void check(double[] x, double[] w, double[] levels, double[] found) {
    int n = x.length;
    List<Integer> order =
        IntStream.range(0, n).boxed().sorted(Comparator.comparingDouble(i -> x[i])).toList();
    for (int k = 0; k < levels.length; k++) {
      int rank = 0;
      for (double sum = w[order.get(0)]; sum < levels[k]; ) sum += w[order.get(++rank)];
      assertEquals(x[order.get(rank)], found[k]);
    }
  }
}
