package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Breach;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.RequirementResult;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** Judges the requirements over all runs, with one-sided 95% confidence bounds. */
public final class RequirementChecker {
  private static final double CONFIDENCE = 0.95;

  /** With fewer clean runs than this, a condition might still occur in over half of all runs. */
  public static final int MIN_RUNS = 5;

  private final List<Simulation.Requirement> requirements;
  private final List<Measurements> classes;

  /** By {@link #key}: a condition on each plant, of whichever classes have it. */
  private final Map<String, Occurrences> conditions = new HashMap<>();

  private final List<Occurrences> fleetConditions;
  private final List<BreachTotals> breaches;
  private final List<LimitBreaches> limits;
  private int runs;

  /** Takes each class's context and measurements. */
  public RequirementChecker(List<TrialContext> contexts, List<Measurements> classes) {
    this.classes = classes;
    Scenario fleet = contexts.get(0).fleet;
    requirements = new ArrayList<>(fleet.simulation().requirements());
    breaches = new ArrayList<>();
    limits = LimitBreaches.of(contexts.get(0));
    for (int c = 0; c < classes.size(); c++) {
      for (Simulation.Never rule : classes.get(c).conditions) {
        if (conditions.putIfAbsent(key(rule), new Occurrences()) == null && fleet.isMixed())
          requirements.add(rule);
      }
      for (ForbiddenSet set : classes.get(c).forbidden)
        breaches.add(new BreachTotals(set, contexts.get(c).label(set.name)));
    }
    fleetConditions =
        classes.get(0).outputs.conditions.stream().map(condition -> new Occurrences()).toList();
  }

  private static String key(Simulation.Condition rule) {
    return rule.name() + " " + rule.risk() + " " + rule.formula().text();
  }

  /** Takes in a run, as the totals of each class. */
  public void add(List<RunTotals> totals) {
    Map<String, Integer> earliest = new HashMap<>();
    Iterator<BreachTotals> sets = breaches.iterator();
    for (int c = 0; c < classes.size(); c++) {
      RunTotals own = totals.get(c);
      for (int k = 0; k < own.firstSeen.length; k++) {
        if (own.hasSeen(k))
          earliest.merge(key(classes.get(c).conditions.get(k)), own.firstSeen[k], Math::min);
      }
      for (BreachCount count : own.breaches) sets.next().add(count);
    }
    conditions.forEach((key, seen) -> seen.add(runs, earliest.getOrDefault(key, -1)));
    for (int k = 0; k < fleetConditions.size(); k++)
      fleetConditions.get(k).add(runs, totals.get(0).outputs.firstSeen[k]);
    for (LimitBreaches limit : limits) limit.add(runs, totals.get(0).objective);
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

  /**
   * The scenario's requirements, each limit that has a risk, and a failure for each set that was
   * deeply breached.
   */
  public List<RequirementResult> verdicts(List<Figure> figures, FigureAggregator aggregator) {
    List<RequirementResult> verdicts = new ArrayList<>();

    Iterator<Occurrences> ofFleet = fleetConditions.iterator();
    for (Simulation.Requirement rule : requirements) {
      if (rule instanceof Simulation.Limit limit) {
        Figure figure =
            figures.stream()
                .filter(one -> one.name().equals(limit.name()))
                .findFirst()
                .orElseThrow();
        verdicts.add(judge(limit, figure, aggregator.samples(figure)));
      } else if (rule instanceof Simulation.Condition condition) {
        verdicts.add(
            judge(
                condition,
                rule instanceof Simulation.Never
                    ? Objects.requireNonNull(conditions.get(key(condition)))
                    : ofFleet.next()));
      }
    }
    for (LimitBreaches limit : limits) verdicts.add(limit.verdict(runs));
    for (BreachTotals ofSet : breaches) ofSet.failure().ifPresent(verdicts::add);
    return List.copyOf(verdicts);
  }

  /**
   * Judges a figure's limits. Student's bound on each limited side must be within its limit or, if
   * there is no bound, the value. Both sides together still hold at 95%, since the true value can
   * lie beyond only one of them.
   */
  private RequirementResult judge(Simulation.Limit limit, Figure figure, double samples) {
    boolean bounded = Double.isFinite(figure.stderr());
    double margin =
        bounded
            ? TDistribution.of(samples - 1).inverseCumulativeProbability(CONFIDENCE)
                * figure.stderr()
            : 0;
    double low = figure.value() - margin;
    double high = figure.value() + margin;
    boolean met = limit.min() <= low && high <= limit.max();
    boolean hasMin = Double.isFinite(limit.min());
    boolean hasMax = Double.isFinite(limit.max());
    StringJoiner bounds = new StringJoiner(" and ", ": ", " at 95%");
    if (hasMin) bounds.add("over " + Numbers.show(low, 4, RoundingMode.FLOOR));
    if (hasMax) bounds.add("under " + Numbers.show(high, 4, RoundingMode.CEILING));
    String evidence =
        Numbers.show(figure.value(), 4)
            + " in "
            + Numbers.count(runs, "run")
            + (bounded ? bounds.toString() : met ? ", too few to bound it" : "")
            + (!met && limit.min() <= figure.value() && figure.value() <= limit.max()
                ? "; more runs may show it within the limit"
                : "");
    boolean minIsNearer = !hasMax || (hasMin && low - limit.min() < limit.max() - high);
    return new RequirementResult(
        limit.name(),
        limit.rule(),
        met,
        figure.value(),
        !bounded ? Double.NaN : minIsNearer ? low : high,
        evidence,
        -1,
        -1,
        /* fewestRuns= */ 2);
  }

  private RequirementResult judge(Simulation.Condition rule, Occurrences seen) {
    String when = rule.formula().text().strip();
    String text =
        rule.risk() == 0
            ? "never " + when
            : when + " in at most " + Numbers.show(100 * rule.risk()) + "% of runs";
    return seen.verdict(rule.name(), text, rule.risk(), runs, /* hasMargins= */ false);
  }

  /** The fewest runs whose upper bound is within a risk above 0, if none of them fails. */
  static long cleanRunsFor(double risk) {
    return (long) Math.ceil(Math.log(1 - CONFIDENCE) / Math.log1p(-risk));
  }

  /** Clopper and Pearson's upper bound: the p at which so few failures have a probability of 5%. */
  public static double upperBound(int failures, int runs) {
    if (failures == runs) return 1;
    if (failures == 0) return -Math.expm1(Math.log(1 - CONFIDENCE) / runs);
    return BetaDistribution.of(failures + 1, runs - failures)
        .inverseCumulativeProbability(CONFIDENCE);
  }
}
