package dev.formiga.control.check;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.LogSum;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.LogWeights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds a {@code mixture} whose parts do not get the shares that their weights suggest. A part with
 * a {@code weight} is not normalised, so its share is in proportion to its weight times its mass,
 * which is its sum over the members.
 */
final class MixtureShares {
  /** Where the parts depend on given variables, about this many members are weighed in all. */
  private static final long MAX_POINTS = 1 << 18;

  private static final int MAX_STEPS = 8;

  /** A share may differ from its weight by this much, and by this factor, without a warning. */
  private static final double NEGLIGIBLE_GAP = 0.02;

  private static final double NEGLIGIBLE_FACTOR = 1.5;

  private final Distribution whole;
  private final Location mixture;
  private final GivenValues givens;
  private final List<Distribution.MixturePart> parts;

  /** The parts' weights, scaled to sum to 1. */
  private final double[] weights;

  private MixtureShares(Scenario scenario, Distribution whole, Distribution owner) {
    this.whole = whole;
    mixture = owner.location().near("mixture");
    parts = owner.parts();
    double[] stated = parts.stream().mapToDouble(Distribution.MixturePart::weight).toArray();
    double total = Arrays.stream(stated).sum();
    weights = Arrays.stream(stated).map(weight -> weight / total).toArray();
    Set<String> named = new HashSet<>(whole.slots());
    named.removeIf(name -> !whole.uses(name));
    givens = new GivenValues(scenario, whole, named);
  }

  /** A warning for each such mixture in a distribution. */
  static List<String> in(Scenario scenario, Distribution distribution) {
    List<String> warnings = new ArrayList<>();
    search(scenario, distribution, distribution, warnings);
    return warnings;
  }

  private static void search(
      Scenario scenario, Distribution whole, Distribution owner, List<String> warnings) {
    if (owner.parts().isEmpty()) return;
    new MixtureShares(scenario, whole, owner).warning().ifPresent(warnings::add);
    for (Distribution.MixturePart part : owner.parts())
      search(scenario, whole, part.distribution(), warnings);
  }

  private Optional<String> warning() {
    if (parts.size() < 2 || parts.stream().allMatch(Distribution.MixturePart::isShare))
      return Optional.empty();
    long budget = MAX_POINTS / whole.space().size() / parts.size();
    int[] steps = givens.steps(Math.min(MAX_STEPS, budget));
    long[] points = givens.points(budget / steps.length);
    double[] slots = new double[whole.slots().size()];
    for (int t : steps) {
      if (whole.uses("t")) slots[slots.length - 1] = t;
      for (long point : points) {
        givens.write(point, slots);
        double[] logMasses = logMasses(slots);
        double[] logs = new double[weights.length];
        double[] shares = new double[weights.length];
        Arrays.setAll(logs, i -> Math.log(weights[i]) + logMasses[i]);
        if (Double.isFinite(LogWeights.normalize(logs, shares)) && differ(shares))
          return Optional.of(message(shares, logMasses, slots));
      }
    }
    return Optional.empty();
  }

  /** The logarithm of each part's sum over the members that the whole distribution allows. */
  private double[] logMasses(double[] slots) {
    double[] masses = Vectors.filled(parts.size(), Double.NEGATIVE_INFINITY);
    for (int index = 0; index < whole.space().size(); index++) {
      whole.space().point(index, slots, 0);
      if (whole.logWeight(index, slots) == Double.NEGATIVE_INFINITY) continue;
      for (int i = 0; i < masses.length; i++)
        masses[i] = LogSum.of(masses[i], parts.get(i).logWeight(index, slots));
    }
    return masses;
  }

  private boolean differ(double[] shares) {
    for (int i = 0; i < shares.length; i++) {
      // A part with no mass at all is switched off on purpose, as by a forbid that names t.
      if (shares[i] == 0 && weights[i] > 0 && dependsOnGivens()) return false;
    }
    for (int i = 0; i < shares.length; i++) {
      double factor = Math.max(shares[i] / weights[i], weights[i] / shares[i]);
      if (Math.abs(shares[i] - weights[i]) > NEGLIGIBLE_GAP || factor > NEGLIGIBLE_FACTOR)
        return true;
    }
    return false;
  }

  private boolean dependsOnGivens() {
    return whole.slots().stream().skip(whole.space().dimension()).anyMatch(whole::uses);
  }

  private String message(double[] shares, double[] logMasses, double[] slots) {
    List<String> own = whole.space().variables();
    String where =
        Numbers.atPoint(whole.slots(), slots, name -> !own.contains(name) && whole.uses(name));
    String fix =
        Arrays.stream(logMasses).allMatch(Double::isFinite)
            ? "To give each part what it states, write share in place of weight"
            : "A part has no weight on any allowed member: correct it, or remove it";
    return mixture.place()
        + ": the parts of "
        + mixture.path()
        + " differ in mass, so weights of "
        + percentages(weights)
        + " give them shares of "
        + percentages(shares)
        + where
        + ". "
        + fix
        + ".";
  }

  private static String percentages(double[] shares) {
    return Arrays.stream(shares)
        .mapToObj(share -> Numbers.show(100 * share, 3) + "%")
        .collect(Collectors.joining(", "));
  }
}
