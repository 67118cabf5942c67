package dev.formiga.simulator;

import dev.formiga.control.io.Numbers;
import dev.formiga.control.scenario.Simulation;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Verdict;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.statistics.distribution.BetaDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** Judges the requirements over all runs, with one-sided 95% confidence bounds. */
final class Judge {
  private static final double CONFIDENCE = 0.95;

  private final World world;
  private final int[] failures;
  private final int[] firstRuns;
  private final int[] firstSteps;
  private int runs;

  Judge(World world) {
    this.world = world;
    failures = new int[world.conditions.size()];
    firstRuns = new int[failures.length];
    firstSteps = new int[failures.length];
  }

  void add(Score score) {
    for (int k = 0; k < failures.length; k++) {
      if (!score.hasSeen(k) || failures[k]++ > 0) continue;
      firstRuns[k] = runs;
      firstSteps[k] = score.firstSeen[k];
    }
    runs++;
  }

  List<Verdict> verdicts(List<Figure> figures) {
    List<Verdict> verdicts = new ArrayList<>();
    int condition = 0;
    for (Simulation.Requirement rule : world.scenario.simulation().requirements()) {
      if (rule instanceof Simulation.Limit limit) {
        verdicts.add(
            judge(
                limit,
                figures.stream()
                    .filter(figure -> figure.name().equals(limit.name()))
                    .findFirst()
                    .orElseThrow()));
      } else {
        verdicts.add(judge(rule, condition++));
      }
    }
    return List.copyOf(verdicts);
  }

  /** The bound is Student's. It must be within the limit; with no bound, the value must. */
  private Verdict judge(Simulation.Limit limit, Figure figure) {
    double samples =
        figure.name().equals("cost") && Figures.hasManyPaths(world)
            ? (double) world.plants * runs
            : runs;
    boolean bounded = Double.isFinite(figure.stderr());
    double bound =
        bounded
            ? figure.value()
                + TDistribution.of(samples - 1).inverseCumulativeProbability(CONFIDENCE)
                    * figure.stderr()
            : Double.NaN;
    boolean met = (bounded ? bound : figure.value()) <= limit.most();
    String evidence =
        Numbers.show(figure.value(), 4)
            + " in "
            + Numbers.count(runs, "run")
            + (bounded ? ": under " + Numbers.show(bound, 4, RoundingMode.CEILING) + " at 95%" : "")
            + (!met && figure.value() <= limit.most()
                ? "; more runs may show it within the limit"
                : "");
    return new Verdict(
        limit.name(),
        "at most " + Numbers.show(limit.most()),
        met,
        figure.value(),
        bound,
        evidence,
        -1,
        -1);
  }

  private Verdict judge(Simulation.Requirement never, int k) {
    int failed = failures[k];
    double bound = upperBound(failed, runs);
    String evidence =
        String.format(Locale.ROOT, "%,d of %s", failed, Numbers.count(runs, "run"))
            + (runs == 1 && failed == 0
                ? ", too few to bound its chance"
                : failed < runs
                    ? ": under "
                        + Numbers.show(
                            100 * bound - 1e-9, bound > 0.99 ? 5 : 2, RoundingMode.CEILING)
                        + "% at 95%"
                    : "")
            + (failed > 0
                ? String.format(
                    Locale.ROOT, "; first in run %,d at step %,d", firstRuns[k] + 1, firstSteps[k])
                : "");
    return new Verdict(
        never.name(),
        "never " + never.node().text(),
        failed == 0,
        (double) failed / runs,
        bound,
        evidence,
        failed > 0 ? firstRuns[k] : -1,
        failed > 0 ? firstSteps[k] : -1);
  }

  /** Clopper and Pearson's: the p at which so few failures have a chance of 5%. */
  static double upperBound(int failures, int runs) {
    if (failures == runs) return 1;
    if (failures == 0) return -Math.expm1(Math.log(1 - CONFIDENCE) / runs);
    return BetaDistribution.of(failures + 1, runs - failures)
        .inverseCumulativeProbability(CONFIDENCE);
  }
}
