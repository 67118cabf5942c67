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
  int MEANS = 4;

  /** What each number is about. */
  ChartAxis ruler();

  /** Whether the numbers are probabilities, or else the means of action variables. */
  boolean givesProbabilities();

  /** The numbers, or null where the law has no action. */
  double @Nullable [] read(int step, double[] state);

  /** Reads at most {@code most} probabilities if they can show the law, and otherwise means. */
  static LawReader of(Law law, int most, boolean grouping) {
    Space actions = law.actions();
    boolean fits = actions.size() <= most || (grouping && actions.dimension() == 1);
    return fits && law.finite().isPresent()
        ? new Chances(actions, law.finite().get().sampler(), Bins.of(actions.size(), most))
        : new Means(law);
  }

  /** The probability of each run of neighbouring actions. */
  record Chances(Space actions, FiniteSampler sampler, Bins runs) implements LawReader {
    @Override
    public ChartAxis ruler() {
      String label = String.join(" ", actions.variables());
      List<Axis> axes = actions instanceof ProductSpace product ? product.axes() : List.of();
      if (axes.size() == 1 && axes.get(0).isRange()) {
        Axis axis = axes.get(0);
        double first = axis.min() + (runs.width() - 1) * axis.spacing() / 2;
        return ChartAxis.range(
            label,
            first,
            first + (runs.count() - 1.0) * runs.width() * axis.spacing(),
            runs.count());
      }
      return ChartAxis.named(label, IntStream.range(0, runs.count()).mapToObj(this::name).toList());
    }

    private String name(int run) {
      String first = actions.name(runs.first(run));
      return runs.width() == 1 ? first : first + " to " + actions.name(runs.last(run));
    }

    @Override
    public boolean givesProbabilities() {
      return true;
    }

    @Override
    public double @Nullable [] read(int step, double[] state) {
      double[] chances = new double[actions.size()];
      if (!sampler.probabilities(step, state, chances)) return null;
      double[] sums = new double[runs.count()];
      for (int u = 0; u < chances.length; u++) sums[u / runs.width()] += chances[u];
      return sums;
    }
  }

  /** The mean of each action variable. */
  record Means(Law law) implements LawReader {
    @Override
    public ChartAxis ruler() {
      return ChartAxis.named("", law.actions().variables().stream().limit(MEANS).toList());
    }

    @Override
    public boolean givesProbabilities() {
      return false;
    }

    @Override
    public double @Nullable [] read(int step, double[] state) {
      double[] means = law.meanAction(step, state);
      return means == null ? null : Arrays.copyOf(means, Math.min(MEANS, means.length));
    }
  }
}
