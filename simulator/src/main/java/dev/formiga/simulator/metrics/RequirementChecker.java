package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Simulation;
import dev.formiga.simulator.result.Breach;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.RequirementResult;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** Judges the requirements over all runs, with one-sided 95% confidence bounds. */
public final class RequirementChecker {
  private static final double CONFIDENCE = 0.95;

  /** With fewer clean runs than this, a condition might still occur in over half of all runs. */
  public static final int MIN_RUNS = 5;

  private final List<Simulation.Requirement> requirements;
  private final List<Occurrences> conditions;
  private final List<BreachTotals> breaches;
  private int runs;

  public RequirementChecker(List<Simulation.Requirement> requirements, Measurements measurements) {
    this.requirements = requirements;
    conditions = measurements.conditions.stream().map(condition -> new Occurrences()).toList();
    breaches = measurements.forbidden.stream().map(BreachTotals::new).toList();
  }

  public void add(RunTotals totals) {
    for (int k = 0; k < conditions.size(); k++) conditions.get(k).add(runs, totals.firstSeen[k]);
    for (int k = 0; k < breaches.size(); k++) breaches.get(k).add(totals.breaches[k]);
    runs++;
  }

  /** The totals of each forbidden set that was breached. */
  public List<Breach> breaches() {
    return breaches.stream().flatMap(ofSet -> ofSet.breach().stream()).toList();
  }

  /** A sentence for each forbidden set whose breaches did not fail the trial. */
  public List<String> notes() {
    return breaches.stream().flatMap(ofSet -> ofSet.note().stream()).toList();
  }

  /** The scenario's requirements, and then a failure for each set that was deeply breached. */
  public List<RequirementResult> verdicts(List<Figure> figures, FigureAggregator aggregator) {
    List<RequirementResult> verdicts = new ArrayList<>();
    int condition = 0;
    for (Simulation.Requirement rule : requirements) {
      if (rule instanceof Simulation.Limit limit) {
        Figure figure =
            figures.stream()
                .filter(one -> one.name().equals(limit.name()))
                .findFirst()
                .orElseThrow();
        verdicts.add(judge(limit, figure, aggregator.samples(figure)));
      } else {
        verdicts.add(judge(rule, conditions.get(condition++)));
      }
    }
    for (BreachTotals ofSet : breaches) ofSet.failure().ifPresent(verdicts::add);
    return List.copyOf(verdicts);
  }

  /**
   * Judges a limit. Student's upper bound must be within it or, if there is no bound, the value.
   */
  private RequirementResult judge(Simulation.Limit limit, Figure figure, double samples) {
    boolean bounded = Double.isFinite(figure.stderr());
    double bound =
        bounded
            ? figure.value()
                + TDistribution.of(samples - 1).inverseCumulativeProbability(CONFIDENCE)
                    * figure.stderr()
            : Double.NaN;
    boolean met = (bounded ? bound : figure.value()) <= limit.max();
    String evidence =
        Numbers.show(figure.value(), 4)
            + " in "
            + Numbers.count(runs, "run")
            + (bounded
                ? ": under " + Numbers.show(bound, 4, RoundingMode.CEILING) + " at 95%"
                : met ? ", too few to bound it" : "")
            + (!met && figure.value() <= limit.max()
                ? "; more runs may show it within the limit"
                : "");
    return new RequirementResult(
        limit.name(),
        "at most " + Numbers.show(limit.max()),
        met,
        figure.value(),
        bound,
        evidence,
        -1,
        -1);
  }

  private RequirementResult judge(Simulation.Requirement never, Occurrences seen) {
    int failed = seen.runs;
    double bound = failed == 0 && runs < MIN_RUNS ? Double.NaN : upperBound(failed, runs);
    String evidence = String.format(Locale.ROOT, "%,d of %s", failed, Numbers.count(runs, "run"));
    if (Double.isNaN(bound)) {
      evidence += ", too few to bound its chance";
    } else if (failed < runs) {
      String percent = Numbers.show(100 * bound - 1e-9, bound > 0.99 ? 5 : 2, RoundingMode.CEILING);
      evidence += ": under " + percent + "% at 95%";
    }
    return new RequirementResult(
        never.name(),
        "never " + ((Simulation.Never) never).formula().text(),
        failed == 0,
        (double) failed / runs,
        bound,
        failed == 0 ? evidence : evidence + "; " + seen.earliest(),
        seen.run,
        seen.step);
  }

  /** Clopper and Pearson's upper bound: the p at which so few failures have a probability of 5%. */
  public static double upperBound(int failures, int runs) {
    if (failures == runs) return 1;
    if (failures == 0) return -Math.expm1(Math.log(1 - CONFIDENCE) / runs);
    return BetaDistribution.of(failures + 1, runs - failures)
        .inverseCumulativeProbability(CONFIDENCE);
  }
}
