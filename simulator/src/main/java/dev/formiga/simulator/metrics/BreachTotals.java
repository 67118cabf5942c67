package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.simulator.result.Breach;
import dev.formiga.simulator.result.RequirementResult;
import java.util.Locale;
import java.util.Optional;

/** Adds up the breaches of one forbidden set over a trial's runs, and judges them. */
final class BreachTotals {
  private final ForbiddenSet set;
  private final String name;
  private final Occurrences any = new Occurrences();
  private final Occurrences deep = new Occurrences();
  private long count;
  private long deepCount;
  private int runs;

  BreachTotals(ForbiddenSet set, String name) {
    this.name = name;
    this.set = set;
  }

  void add(BreachCount run) {
    any.add(runs, run.firstStep);
    deep.add(runs, run.firstDeepStep);
    count += run.all;
    deepCount += run.deep;
    runs++;
  }

  /** The totals, if there was a breach. */
  Optional<Breach> breach() {
    return count == 0
        ? Optional.empty()
        : Optional.of(new Breach(name, set.text, count, any.runs, any.step, deepCount));
  }

  /** The failed requirement that a deep breach amounts to. */
  Optional<RequirementResult> failure() {
    if (deepCount == 0) return Optional.empty();
    String depth =
        set.hasTolerance()
            ? "; " + Numbers.count(deepCount, "time") + " by more than the grid's spacing, which "
            : "; ";
    return Optional.of(
        new RequirementResult(
            name,
            "never " + set.text,
            false,
            (double) deep.runs / runs,
            RequirementChecker.upperBound(deep.runs, runs),
            "broken " + frequency() + depth + deep.earliest(),
            deep.run,
            deep.step,
            /* fewestRuns= */ 1));
  }

  /** A sentence about breaches that were all too shallow to fail the trial. */
  Optional<String> note() {
    if (count == 0 || deepCount > 0) return Optional.empty();
    return Optional.of(
        String.format(
            Locale.ROOT,
            "The true plant broke %s (%s) %s; this %s. Each breach was within the grid's spacing of an allowed point, so none fails the trial. To rule them out, forbid a wider margin and add a never condition.",
            name,
            set.text,
            frequency(),
            any.earliest()));
  }

  private String frequency() {
    return String.format(
        Locale.ROOT,
        "%s in %,d of %s",
        Numbers.count(count, "time"),
        any.runs,
        Numbers.count(runs, "run"));
  }
}
