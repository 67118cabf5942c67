package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.simulator.result.RequirementResult;
import java.math.RoundingMode;
import java.util.Locale;
import org.apache.commons.statistics.distribution.BinomialDistribution;

/** The runs of a trial in which something happened, and the earliest step at which it did. */
final class Occurrences {
  /** Runs refute a risk if, at that risk, so many would fail with less than this chance. */
  private static final double REFUTING_CHANCE = 0.01;

  int runs;

  /** The earliest step over all runs, or −1 if it never happened. */
  int step = -1;

  /** The first run in which it happened at that step, counted from 0, or −1. */
  int run = -1;

  /** Adds a run in which it first happened at a step, or never did if that is −1. */
  void add(int number, int firstStep) {
    if (firstStep < 0) return;
    if (runs++ > 0 && firstStep >= step) return;
    step = firstStep;
    run = number;
  }

  /**
   * Judges the share of all runs in which it happened. Unless the share's upper bound is within the
   * risk, a result that is met has no bound, so that the trial cannot be a go.
   *
   * @param hasMargins whether the design aims at this very risk. A sound design then exceeds it in
   *     some trials by chance, so it fails only if the runs refute the risk
   */
  RequirementResult verdict(
      String name, String rule, double risk, int allRuns, boolean hasMargins) {
    double share = (double) runs / allRuns;
    boolean met = share <= risk || (hasMargins && !refute(risk, allRuns));
    double bound = RequirementChecker.upperBound(runs, allRuns);
    long fewest = risk == 0 ? RequirementChecker.MIN_RUNS : RequirementChecker.cleanRunsFor(risk);
    boolean tooFew = met && (risk == 0 ? allRuns < fewest : bound > risk);
    String evidence = String.format(Locale.ROOT, "%,d of %s", runs, Numbers.count(allRuns, "run"));
    if (tooFew && risk == 0) {
      evidence += ", too few to bound its chance";
    } else if (met && share > risk) {
      evidence += ": over the risk, but perhaps by chance, and more runs are needed to tell";
    } else if (runs < allRuns) {
      String percent = Numbers.show(100 * bound - 1e-9, bound > 0.99 ? 5 : 2, RoundingMode.CEILING);
      evidence += ": under " + percent + "% at 95%";
      if (tooFew)
        evidence +=
            ", and "
                + (runs == 0 ? Numbers.count(fewest, "clean run") : "more runs")
                + " are needed to show it within the risk";
    }
    return new RequirementResult(
        name,
        rule,
        met,
        share,
        tooFew ? Double.NaN : bound,
        runs == 0 ? evidence : evidence + "; " + earliest(),
        run,
        step,
        fewest);
  }

  private boolean refute(double risk, int allRuns) {
    return BinomialDistribution.of(allRuns, risk).survivalProbability(runs - 1) < REFUTING_CHANCE;
  }

  String earliest() {
    return String.format(Locale.ROOT, "first occurred at step %,d, in run %,d", step, run + 1);
  }
}
