package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.kernel.SparseKernel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * s(x'|x,u) = Π_d s_d(x'_d|x,u), kept as its factors. The product is stored only if its rows are
 * very short. Otherwise expectations are taken by {@link Elimination}.
 */
final class FactoredKernel extends Kernel {
  /** Rows with at most this many next states are faster to store than to sum factor by factor. */
  static final double MAX_STORED_ROW = 4;

  /**
   * This finite number stands in for +∞, so that a weight of 0 cancels it. No product of weights is
   * small enough to bring it below {@link #LEAST_INFINITE}, and no finite cost is that large.
   */
  private static final double INFINITE = 1e300;

  private static final double LEAST_INFINITE = 1e100;

  final List<Factor> factors;
  private @Nullable List<MeanInterpolation> interpolations;
  private @Nullable Kernel exact;

  FactoredKernel(int states, int actions, List<Factor> factors) {
    super(states, actions);
    this.factors = factors;
  }

  private synchronized List<MeanInterpolation> interpolations() {
    if (interpolations == null)
      interpolations =
          factors.size() == 1
              ? MeanInterpolation.of(factors.get(0), states(), actions())
              : List.of();
    return interpolations;
  }

  @Override
  public Expectation expectFinite(double[] values) {
    for (MeanInterpolation each : interpolations()) {
      Expectation interpolated = each.expectation(values);
      if (interpolated != null) return interpolated;
    }
    return expectExact(values);
  }

  @Override
  public Expectation expectExact(double[] values) {
    return forManyPasses().expectFinite(values);
  }

  @Override
  protected Expectation expectUnbounded(double[] values) {
    return forManyPasses().expectation(values);
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    forManyPasses().pushForward(mass, next);
  }

  /** This kernel with no interpolation. It is built when first needed. */
  @Override
  public synchronized Kernel forManyPasses() {
    if (exact == null) {
      Optional<Kernel> stored =
          rowSize() <= MAX_STORED_ROW ? SparseKernel.copyIfSmall(this) : Optional.empty();
      exact = stored.orElseGet(Eliminated::new);
    }
    return exact;
  }

  @Override
  public double rowSize() {
    return factors.stream().mapToDouble(f -> f.bands().meanWidth()).reduce(1, (a, b) -> a * b);
  }

  @Override
  public Expectation entropies() {
    List<MeanInterpolation> all = interpolations();
    Expectation interpolated = all.isEmpty() ? null : all.get(all.size() - 1).entropies();
    if (interpolated != null) return interpolated;
    forManyPasses(); // It decides how the weights are laid out, so it must come first.
    return entropies(factors, actions());
  }

  /** The sum of some factors' entropies. */
  static Expectation entropies(List<Factor> factors, int actions) {
    double[][] ofBand = factors.stream().map(f -> f.bands().entropies()).toArray(double[][]::new);
    return (first, count, out) -> {
      for (int u = 0; u < actions; u++) {
        Arrays.fill(out[u], 0, count, 0);
        for (int d = 0; d < ofBand.length; d++) {
          Factor factor = factors.get(d);
          for (int i = 0; i < count; i++) out[u][i] += ofBand[d][factor.bandOf(first + i, u)];
        }
      }
    };
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    addProduct(factors, state, action, 1, row);
  }

  /** Adds the product of some factors at a pair to a row, scaled by a probability. */
  static void addProduct(List<Factor> factors, int state, int action, double probability, Row row) {
    Bands[] bands = new Bands[factors.size()];
    int[] chosen = new int[bands.length];
    for (int d = 0; d < bands.length; d++) {
      bands[d] = factors.get(d).bands();
      chosen[d] = factors.get(d).bandOf(state, action);
    }
    expand(bands, chosen, 0, 0, probability, row);
  }

  /** Lists the product of one band of each variable from {@code d} on, given the earlier points. */
  static void expand(Bands[] bands, int[] chosen, int d, int index, double probability, Row row) {
    double[] weights = bands[d].weights();
    int size = bands[d].axis.size();
    int start = bands[d].start[chosen[d]];
    int point = bands[d].first[chosen[d]];
    for (int i = start; i < start + bands[d].width[chosen[d]]; i++) {
      if (d == bands.length - 1) row.add(index * size + point, probability * weights[i]);
      else if (weights[i] > 0)
        expand(bands, chosen, d + 1, index * size + point, probability * weights[i], row);
      point = point + 1 < size ? point + 1 : 0;
    }
  }

  @Override
  public TransitionSampler sampler(Row scratch) {
    return new FactorSampler() {
      @Override
      int drawNext(int state, int action, RandomGenerator random) {
        return quantile(state, action, random.nextDouble());
      }

      @Override
      double probabilityOf(int state, int action, int next) {
        return transitionProbability(state, action, next);
      }
    };
  }

  /**
   * The next state at which a row's running total passes a level. Each variable's point is found in
   * turn, and the level is then scaled to that point's weight.
   */
  int quantile(int state, int action, double level) {
    int next = 0;
    double left = level;
    for (Factor factor : factors) {
      Bands bands = factor.bands();
      double[] weights = bands.weights();
      int band = factor.bandOf(state, action);
      int start = bands.start[band];
      int last = start + bands.width[band] - 1;
      int i = start;
      while (i < last && left >= weights[i]) left -= weights[i++];
      while (weights[i] == 0) i--; // Rounding can leave a little past the last possible point.
      left /= weights[i];
      next = next * bands.axis.size() + (bands.first[band] + i - start) % bands.axis.size();
    }
    return next;
  }

  /** s(next|state, action). */
  double transitionProbability(int state, int action, int next) {
    double probability = 1;
    for (int d = factors.size() - 1, rest = next; d >= 0; d--) {
      Factor factor = factors.get(d);
      probability *= factor.bands().weight(factor.bandOf(state, action), rest % factor.axis.size());
      rest /= factor.axis.size();
    }
    return probability;
  }

  /** The same rows, with every expectation taken by elimination. */
  private final class Eliminated extends Kernel {
    private final Elimination elimination;

    Eliminated() {
      super(FactoredKernel.this.states(), FactoredKernel.this.actions());
      elimination =
          new Elimination(factors.toArray(Factor[]::new), super.states(), super.actions());
    }

    @Override
    protected void listRow(int state, int action, Row row) {
      addProduct(factors, state, action, 1, row);
    }

    @Override
    public Expectation expectFinite(double[] values) {
      return elimination.expect(values);
    }

    @Override
    protected Expectation expectUnbounded(double[] values) {
      double[] capped = new double[values.length];
      for (int x = 0; x < capped.length; x++)
        capped[x] = values[x] < INFINITE ? values[x] : INFINITE;
      Expectation expectation = elimination.expect(capped);
      return new Expectation() {
        @Override
        public void into(int first, int count, double[][] out) {
          expectation.into(first, count, out);
          for (int u = 0; u < actions(); u++) {
            for (int i = 0; i < count; i++) {
              if (out[u][i] > LEAST_INFINITE) out[u][i] = Double.POSITIVE_INFINITY;
            }
          }
        }

        @Override
        public void release() {
          expectation.release();
        }
      };
    }

    @Override
    public void pushForward(double[][] mass, double[] next) {
      elimination.pushForward(mass, next);
    }

    @Override
    public double workPerPair() {
      double work = EliminationOrder.work(factors.toArray(Factor[]::new), super.actions());
      return Math.min(rowSize(), work / super.states() / super.actions());
    }

    @Override
    public Expectation entropies() {
      return FactoredKernel.entropies(factors, super.actions());
    }

    @Override
    public TransitionSampler sampler(Row scratch) {
      return FactoredKernel.this.sampler(scratch);
    }
  }
}
