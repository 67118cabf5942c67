package dev.formiga.control.solve.population;

import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.population.FeedbackBand;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Gathers the limits into the band that feedback keeps to. */
final class FeedbackBands {
  private FeedbackBands() {}

  /** The band, unless there is no feedback or no limit asks anything of it. */
  static Optional<FeedbackBand> of(FleetProblem problem, MarginSearch.Result result) {
    if (Steering.steered(problem.scenario()).isEmpty()) return Optional.empty();
    PricedPlan plan = result.plan();
    FeedbackBand band = FeedbackBand.unlimited(plan.steps());
    double effort =
        problem.classes().stream()
            .mapToDouble(each -> each.mdp().scenario().effort())
            .max()
            .orElseThrow();
    boolean hasLimits = false;
    for (int k = 0; k < problem.terms().size(); k++) {
      BoundTerm term = problem.terms().get(k);
      if (term.term().reference().isPresent()) continue;
      List<LimitMargins> sides = result.margins().getOrDefault(k, List.of());
      if (!Steering.steers(problem.scenario(), term.term())) {
        for (LimitMargins side : sides) hasLimits |= openLoopWhileBinding(band, side);
        continue;
      }
      hasLimits = true;
      BoundOutput output = term.output().orElseThrow();
      term.levels()
          .forEach(
              (key, level) -> {
                for (int s = 0; s < plan.steps(); s++)
                  band.narrow(s, key.equals("max"), level[plan.move(s)] / output.scale());
              });
      for (LimitMargins side : sides) {
        int deadline = side.lastDeadlineAtRisk();
        if (Steering.hasReference(problem.scenario())) openLoopBefore(band, side, deadline);
        for (int t = side.firstStep(); t < side.steps(); t++) {
          if (!side.counts(t)) continue;
          int s = side.lawStep(t);
          band.narrow(s, side.sign() > 0, side.aim(t) + output.least());
          band.deviation()[s] = Math.max(band.deviation()[s], side.deviation(t));
          band.score()[s] = Math.max(band.score()[s], side.score());
          double deadBand = t < deadline ? side.deadBand(t) : 0;
          band.widenDeadBand(s, deadBand);
          // A tilt of price/effort would take away all of the step's price.
          if (side.binds(t) && deadBand == 0 && Steering.meters(problem.scenario(), term.term()))
            band.relief()[s] = Arrays.stream(plan.prices(s, k)).sum() / effort;
        }
      }
    }
    return hasLimits ? Optional.of(band) : Optional.empty();
  }

  /** Marks the steps up to the last at which a limit binds. Returns false if there is none. */
  private static boolean openLoopWhileBinding(FeedbackBand band, LimitMargins side) {
    int last = side.steps() - 1;
    while (last >= 0 && !side.binds(last)) last--;
    openLoopBefore(band, side, last + 1);
    return last >= 0;
  }

  private static void openLoopBefore(FeedbackBand band, LimitMargins side, int end) {
    for (int t = 0; t < end; t++) band.openLoop()[side.lawStep(t)] = 1;
  }
}
