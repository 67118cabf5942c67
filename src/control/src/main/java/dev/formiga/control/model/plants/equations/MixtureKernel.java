package dev.formiga.control.model.plants.equations;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;

/** s(x'|x,u) = Σ_d p_d(x,u)·s_d(x'|x,u), over the outcomes d of a plant's random variables. */
final class MixtureKernel extends Kernel {
  private final FactoredKernel[] components;

  /** The components in the form in which their expectations are taken. */
  private final Kernel[] forms;

  private final Cases cases;

  /** p_d, as [outcome][case]. */
  private final double[][] probabilities;

  MixtureKernel(FactoredKernel[] components, Cases cases, double[][] probabilities) {
    this(components, components, cases, probabilities);
  }

  private MixtureKernel(
      FactoredKernel[] components, Kernel[] forms, Cases cases, double[][] probabilities) {
    super(components[0].states(), components[0].actions());
    this.components = components;
    this.forms = forms;
    this.cases = cases;
    this.probabilities = probabilities;
  }

  @Override
  public Kernel forManyPasses() {
    Kernel[] exact = Arrays.stream(forms).map(Kernel::forManyPasses).toArray(Kernel[]::new);
    return new MixtureKernel(components, exact, cases, probabilities);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return mix(form -> form.expectFinite(values));
  }

  @Override
  public Expectation expectExact(double[] values) {
    return mix(form -> form.expectExact(values));
  }

  @Override
  protected Expectation expectUnbounded(double[] values) {
    return mix(form -> form.expectation(values));
  }

  private Expectation mix(Function<Kernel, Expectation> prepare) {
    Expectation[] parts = Arrays.stream(forms).map(prepare).toArray(Expectation[]::new);
    return (first, count, out) -> {
      double[][] part = new double[actions()][count];
      for (int u = 0; u < actions(); u++) Arrays.fill(out[u], 0, count, 0);
      for (int d = 0; d < parts.length; d++) {
        parts[d].into(first, count, part);
        for (int u = 0; u < actions(); u++)
          addWeighted(probabilities[d], u, first, part[u], out[u]);
      }
    };
  }

  /** An outcome that cannot occur adds nothing, even if its value is infinite. */
  private void addWeighted(double[] probability, int u, int first, double[] values, double[] sums) {
    for (int i = 0; i < values.length; i++) {
      double p = probability[cases.of(first + i, u)];
      if (p > 0) sums[i] += p * values[i];
    }
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    double[][] share = new double[actions()][states()];
    double[] part = new double[states()];
    Arrays.fill(next, 0);
    for (int d = 0; d < forms.length; d++) {
      double[] probability = probabilities[d];
      Parallel.ranges(
          states(),
          blockSize(),
          (from, to) -> {
            for (int u = 0; u < share.length; u++) {
              for (int x = from; x < to; x++)
                share[u][x] = mass[u][x] * probability[cases.of(x, u)];
            }
          });
      forms[d].pushForward(share, part);
      Vectors.combine(next, 1, part, next);
    }
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    listMixed(d -> components[d].factors, state, action, row);
  }

  private void listMixed(IntFunction<List<Factor>> factors, int state, int action, Row row) {
    for (int d = 0; d < components.length; d++) {
      double p = probabilities[d][cases.of(state, action)];
      if (p > 0) FactoredKernel.addProduct(factors.apply(d), state, action, p, row);
    }
    row.merge();
  }

  @Override
  public TransitionSampler sampler(Row scratch) {
    return new FactorSampler() {
      @Override
      int drawNext(int state, int action, RandomGenerator random) {
        scratch.clear();
        for (int d = 0; d < components.length; d++)
          scratch.add(d, probabilities[d][cases.of(state, action)]);
        int outcome = scratch.index(scratch.draw(random));
        return components[outcome].quantile(state, action, random.nextDouble());
      }

      @Override
      double probabilityOf(int state, int action, int next) {
        double sum = 0;
        for (int d = 0; d < components.length; d++)
          sum +=
              probabilities[d][cases.of(state, action)]
                  * components[d].transitionProbability(state, action, next);
        return sum;
      }
    };
  }

  /** The factors that all outcomes share are independent of the rest, and add their own entropy. */
  @Override
  public Expectation entropies() {
    for (Kernel form : forms) form.forManyPasses(); // It decides how the weights are laid out.
    List<Factor> shared = new ArrayList<>(components[0].factors);
    for (FactoredKernel component : components) shared.retainAll(component.factors);
    List<List<Factor>> mixed =
        Arrays.stream(components)
            .map(each -> each.factors.stream().filter(f -> !shared.contains(f)).toList())
            .toList();
    Expectation ofShared = FactoredKernel.entropies(shared, actions());
    return (first, count, out) -> {
      ofShared.into(first, count, out);
      Row row = new Row();
      for (int u = 0; u < actions(); u++) {
        for (int i = 0; i < count; i++) {
          row.clear();
          listMixed(mixed::get, first + i, u, row);
          out[u][i] += row.entropy();
        }
      }
    };
  }
}
