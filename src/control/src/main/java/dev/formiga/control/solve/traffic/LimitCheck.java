package dev.formiga.control.solve.traffic;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.floor.DistinctStart;
import dev.formiga.control.model.objective.BoundTerm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * Whether fresh rehearsals show that a law keeps the limits. For a limit on an expectation,
 * Student's bound on the mean of independent rehearsals must lie within it. For one with a risk,
 * the {@link Peaks} must. A law is accepted only if every side passes, so the chance of accepting a
 * law that breaks some side is no more than that of one test, however many sides there are.
 *
 * <p>Slow robots may not yet have reached the place where they break a limit. So half of the
 * rehearsals start where a lone robot would be in the long run, and if the halves differ, the worse
 * one counts.
 */
final class LimitCheck {
  /** The chance that a mean which only just breaks its limit is taken to keep it. */
  private static final double FALSE_ACCEPTANCE = 4e-5;

  final MeasuredLaw measured;

  private final TrafficTerms terms;
  private final List<LimitSide> sides;
  private final Peaks peaks;

  /** By how many standard errors a mean must lie within its limit. */
  private final double errors;

  /** Checks a law. Checks that differ in their {@code number} share no random stream. */
  LimitCheck(
      TrafficTerms terms,
      List<LimitSide> sides,
      FleetFamily.Member law,
      StageSizes work,
      int number) {
    this.terms = terms;
    this.sides = sides;
    int count = work.checkingRehearsals(terms.model.robots);
    DistinctStart longRun = new LoneRobot(terms.model).longRunStart(law.table());
    measured = new MeasuredLaw(terms, law, longRun, count, work.measuringSteps(), number);
    errors = TDistribution.of(count - 1).inverseSurvivalProbability(FALSE_ACCEPTANCE);
    peaks = new Peaks(terms, law.table(), number);
    while (!peaks.isComplete() && (peaks.done() == 0 || holds())) peaks.rehearseBatch();
  }

  /** The tightest level on a side that the law is shown to keep, as a statistic. */
  private double shown(LimitSide side) {
    double drift = side.sign * measured.drift(side.term, side.number, errors);
    if (side.hasRisk) return peaks.level(side.term, side.sign) + side.sign * Math.max(0, drift);
    double error = errors * measured.standardError(side.term, side.number);
    return mean(side) + side.sign * (error + Math.abs(drift) / 2);
  }

  private double mean(LimitSide side) {
    return measured.statistics[side.term][side.number];
  }

  boolean holds() {
    return worstExcess() == 0;
  }

  /** For each term and number: 1 if the law is near a max, −1 if it is near a min, and else 0. */
  double[][] binding() {
    double[][] signs = terms.zeros();
    for (LimitSide side : sides) {
      if (side.isNear(shown(side))) signs[side.term][side.number] = side.sign;
    }
    return signs;
  }

  /** Whether the law is near no limit. */
  boolean isSlack() {
    return sides.stream().noneMatch(side -> side.isNear(shown(side)));
  }

  /** The most by which a side is passed, in proportion to its size. */
  double worstExcess() {
    return sides.stream().mapToDouble(side -> side.relativeExcess(shown(side))).max().orElse(0);
  }

  /** Moves the aims by what it found, and returns whether another law is worth trying. */
  boolean adjustAims() {
    boolean again = false;
    for (LimitSide side : sides) {
      double shown = shown(side);
      if (side.hasRisk && !peaks.isComplete() && side.excess(shown) == 0) continue;
      again |= side.adjust(mean(side), shown);
    }
    return again;
  }

  /** The refusal, to throw, of limits that this law has come nearest to keeping. */
  InputException refusal() {
    while (!peaks.isComplete()) peaks.rehearseBatch();
    List<LimitSide> passed = sides.stream().filter(side -> side.excess(shown(side)) > 0).toList();
    List<String> advice = new ArrayList<>();
    for (int k = 0; k < terms.count(); k++) {
      BoundTerm limit = terms.term(k);
      int term = k;
      for (int sign : new int[] {-1, 1}) {
        passed.stream()
            .filter(side -> side.term == term && side.sign == sign)
            .map(side -> side.excess(shown(side)))
            .max(Comparator.naturalOrder())
            .ifPresent(excess -> advice.add(limit.loosening(sign * excess)));
      }
    }
    return terms
        .term(passed.get(0).term)
        .term()
        .header()
        .location()
        .error(
            "no law was found that keeps the limits when the robots block each other",
            "For the nearest that a law kept, "
                + String.join(", and ", advice)
                + terms.family.furtherAdvice());
  }
}
