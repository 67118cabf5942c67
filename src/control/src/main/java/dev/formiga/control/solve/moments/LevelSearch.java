package dev.formiga.control.solve.moments;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.solve.population.FinitePlan;
import dev.formiga.control.solve.population.UnmetLimitsException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Alternates a plan and the {@linkplain TermLevels levels} that the real fleet's outputs call for,
 * until the plan keeps its limits with their risks. If no plan does, it loosens the limits and goes
 * on, so that a refusal can name limits that leave room for their margins.
 */
final class LevelSearch {
  private static final int MAX_ROUNDS = 30;

  private final MomentProblem problem;
  private final MomentPlan first;
  private final Controllers controllers;
  private final List<TermLevels> levels;
  private final PlanSearch search;

  /** What runs that search, if some classes have a finite set of states. */
  private final Optional<SharingSearch> sharing;

  /** The first step at which the limits could not all be met, if there has been one. */
  private OptionalInt conflict = OptionalInt.empty();

  /** Whether the limits were met while the classes with features on a grid counted as free. */
  private boolean freeLawMeetsLimits;

  /**
   * A plan, with what its law does.
   *
   * @param forecasts those of the problem's outputs, or nothing if the fleet does not settle
   */
  record Result(
      PlanSearch search,
      Optional<SharingSearch> sharing,
      PlannedRun run,
      List<OutputForecast> forecasts,
      List<TermLevels> levels) {
    Optional<FinitePlan> finite() {
      return sharing.map(both -> both.finite);
    }
  }

  /** How far the limits had to be loosened in all, as a share of their outputs' ranges. */
  double loosening() {
    return levels.stream()
        .mapToDouble(each -> (each.loosened[1] - each.loosened[0]) / each.range())
        .sum();
  }

  LevelSearch(MomentProblem problem, MomentPlan first, Controllers controllers, Progress progress) {
    this.problem = problem;
    this.first = first;
    this.controllers = controllers;
    levels =
        problem.priced.stream()
            .map(term -> new TermLevels(term, problem.fleet, first.stretch))
            .toList();
    search =
        new PlanSearch(
            first,
            levels.stream().map(each -> each.penalty).toList(),
            levels.stream().mapToDouble(TermLevels::range).toArray(),
            progress);
    sharing =
        problem.finite.isPresent()
            ? Optional.of(new SharingSearch(problem, search, levels, progress))
            : Optional.empty();
  }

  /** Searches at the present levels, and returns whether they can be met. */
  private boolean meetLevels() {
    return sharing.map(SharingSearch::run).orElseGet(search::run);
  }

  /**
   * Finds the plan. It is for looser limits than the scenario's if there is a {@link #loosening}.
   *
   * @param shorter what a search on a shorter stretch has found, or null
   */
  Result run(@Nullable Result shorter) {
    if (shorter != null) {
      search.startFrom(shorter.search);
      sharing.ifPresent(both -> both.startFrom(shorter.sharing.orElseThrow()));
    }
    Result result = settle();
    if (result.run.unsettled().isEmpty()
        && result.finite().filter(FinitePlan::hasFeatures).isPresent()) {
      freeLawMeetsLimits = conflict.isEmpty();
      sharing.orElseThrow().useFeatures();
      result = settle();
    }
    if (conflict.isEmpty() || result.run.unsettled().isPresent()) return result;

    // The margins of the last plan may be smaller than those with which the limits were missed.
    List<double[]> enough = levels.stream().map(each -> each.loosened.clone()).toList();
    levels.forEach(each -> Arrays.fill(each.loosened, 0));
    levels.forEach(TermLevels::aim);
    if (loosening() == 0 && meetLevels()) {
      Result again = settle();
      if (loosening() == 0) return again;
    }
    for (int k = 0; k < levels.size(); k++)
      System.arraycopy(enough.get(k), 0, levels.get(k).loosened, 0, 2);
    return result;
  }

  private Result settle() {
    int plans = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      levels.forEach(each -> noteConflict(each.aim()));
      if (!meetLevels()) {
        for (int k = 0; k < levels.size(); k++)
          noteConflict(levels.get(k).loosenFor(search.plan().means[k]));
        search.restartFrom(first);
        sharing.ifPresent(SharingSearch::reset);
        continue;
      }
      MomentPlan plan = search.plan();
      PlannedRun run = PlannedRun.of(plan, sharing.map(both -> both.finite), problem.outputs);
      if (run.unsettled().isPresent()) return new Result(search, sharing, run, List.of(), levels);

      List<OutputForecast> forecasts = OutputForecast.of(plan, problem.outputs, run, controllers);
      boolean settled = true;
      for (int k = 0; k < levels.size(); k++)
        settled &= levels.get(k).adopt(forecasts.get(k), plan.means[k], search.prices()[k], plans);
      if (settled) return new Result(search, sharing, run, forecasts, levels);
      plans++;
    }
    if (loosening() > 0) throw refusal();
    throw new NotConvergedException(
        problem.fleet.location().place(),
        "after " + MAX_ROUNDS + " plans the real fleet still exceeds its limits",
        "Loosen the limits, raise their risk, or narrow initial so that agents stay near the path");
  }

  private void noteConflict(OptionalInt step) {
    if (conflict.isEmpty()) conflict = step;
  }

  /** The refusal of limits that had to be loosened, to throw. */
  InputException refusal() {
    List<BoundTerm> involved = new ArrayList<>();
    List<String> changes = new ArrayList<>();
    for (int k = 0; k < levels.size(); k++) {
      for (double change : levels.get(k).loosened) {
        if (change == 0) continue;
        involved.add(problem.priced.get(k));
        changes.add(problem.priced.get(k).loosening(change));
      }
    }
    BoundTerm term = involved.get(0);
    String when =
        first.stretch.schedule().isEndless()
            ? "in the long run"
            : "at step " + term.step(conflict.orElseThrow());
    Location at = term.term().header().location();
    String advice = String.join(", and ", changes);
    return freeLawMeetsLimits
        ? UnmetLimitsException.ofWeights(at, when, advice)
        : at.error(
            "no law was found that meets the limits: the nearest one first fails " + when,
            "For a limit that can be met, " + advice);
  }
}
