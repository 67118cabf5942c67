package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.RequirementResult;
import java.util.List;
import java.util.stream.IntStream;

/** The runs in which a fleet passed a limit that has a risk. */
final class LimitBreaches {
  private final int term;
  private final String name;
  private final double risk;
  private final Occurrences seen = new Occurrences();

  private LimitBreaches(TrialContext context, Objective objective, int term) {
    this.term = term;
    name = objective.label(term);
    double stated = objective.terms().get(term).risk().orElseThrow();
    // A run that outlasts the scenario's own has a risk for each stretch of that length.
    double lengths =
        (double) context.timeline.steps
            / context.fleet.simulation().stepsOf(context.fleet.schedule());
    risk = lengths > 1 ? 1 - Math.pow(1 - stated, lengths) : stated;
  }

  /** One for each term of the trial's objective that has a risk. */
  static List<LimitBreaches> of(TrialContext context) {
    return context.fleet.objective().stream()
        .flatMap(
            objective ->
                IntStream.range(0, objective.terms().size())
                    .filter(k -> objective.terms().get(k).risk().isPresent())
                    .mapToObj(k -> new LimitBreaches(context, objective, k)))
        .toList();
  }

  void add(int run, ObjectiveTotals totals) {
    seen.add(run, totals.firstPassed[term]);
  }

  RequirementResult verdict(int runs) {
    String rule = "exceeded in at most " + Numbers.show(100 * risk, 3) + "% of runs";
    return seen.verdict(name, rule, risk, runs, /* hasMargins= */ true);
  }
}
