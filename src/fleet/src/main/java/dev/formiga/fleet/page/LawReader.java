package dev.formiga.fleet.page;

import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is drawn of a law at one state: a few numbers. It serves one thread. */
interface LawReader {
  /** The most action variables whose means are drawn. */
  int MAX_MEANS = 4;

  /** What each number is about. */
  ChartAxis axis();

  /** Whether the numbers are probabilities, or else the means of action variables. */
  boolean givesProbabilities();

  /** The numbers, or null where the law has no action. */
  double @Nullable [] read(int step, double[] state);

  /** Reads at most {@code max} probabilities if they can show the law, and otherwise means. */
  static LawReader of(Law law, int max, boolean grouping) {
    Space actions = law.actions();
    boolean fits = actions.size() <= max || (grouping && actions.dimension() == 1);
    return fits && law.finite().isPresent()
        ? new Probabilities(actions, law.finite().get().sampler(), Bins.of(actions.size(), max))
        : new Means(law);
  }

  /** The probability of each bin of neighbouring actions. */
  record Probabilities(Space actions, FiniteSampler sampler, Bins bins) implements LawReader {
    @Override
    public ChartAxis axis() {
      String label = String.join(" ", actions.variables());
      List<Axis> axes = actions instanceof ProductSpace product ? product.axes() : List.of();
      if (axes.size() == 1 && axes.get(0).isRange()) {
        Axis axis = axes.get(0);
        double first = axis.min() + (bins.width() - 1) * axis.spacing() / 2;
        return ChartAxis.range(
            label,
            first,
            first + (bins.count() - 1.0) * bins.width() * axis.spacing(),
            bins.count());
      }
      return ChartAxis.named(label, IntStream.range(0, bins.count()).mapToObj(this::name).toList());
    }

    private String name(int bin) {
      String first = actions.name(bins.first(bin));
      return bins.width() == 1 ? first : first + " to " + actions.name(bins.last(bin));
    }

    @Override
    public boolean givesProbabilities() {
      return true;
    }

    @Override
    public double @Nullable [] read(int step, double[] state) {
      double[] probabilities = new double[actions.size()];
      if (!sampler.probabilities(step, state, probabilities)) return null;
      double[] sums = new double[bins.count()];
      for (int u = 0; u < probabilities.length; u++) sums[u / bins.width()] += probabilities[u];
      return sums;
    }
  }

  /** The mean of each action variable. */
  record Means(Law law) implements LawReader {
    @Override
    public ChartAxis axis() {
      return ChartAxis.named("", law.actions().variables().stream().limit(MAX_MEANS).toList());
    }

    @Override
    public boolean givesProbabilities() {
      return false;
    }

    @Override
    public double @Nullable [] read(int step, double[] state) {
      double[] means = law.meanAction(step, state);
      return means == null ? null : Arrays.copyOf(means, Math.min(MAX_MEANS, means.length));
    }
  }
}
