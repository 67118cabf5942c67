package dev.formiga.control.solve.population;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.solve.population.UnmetLimitsException.Relaxation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Alternates a plan and the {@linkplain LimitMargins margins} that its limits' risks call for,
 * until the plan keeps its own margins. Each plan starts from the prices of the one before.
 *
 * <p>If no law meets the limits less their margins, it loosens the limits and goes on, since the
 * margins of a later plan may be smaller. A refusal can then name limits that leave room for them.
 */
final class MarginSearch {
  private static final int MAX_ROUNDS = 20;

  /** After this many rounds margins only grow, so that they settle. */
  private static final int FREE_ROUNDS = 4;

  /** A plan is tried again if a binding margin could be smaller by this share. */
  private static final double WASTE = 0.15;

  /** The share of its margin by which a plan may pass the level that it was given. */
  private static final double TOLERANCE = 0.01;

  /** Limits are loosened by this many tolerances more than they need, to leave the solver room. */
  private static final double ROOM = 5;

  private final FleetProblem problem;
  private final PriceSolver solver;
  private final Progress progress;

  /** By term, side and move, as means over agents. Side 0 is the min and side 1 the max. */
  private final double[][][] margins;

  /** By term and move: by how much the plan may pass the limit less its margins. */
  private final double[][] tolerances;

  /** By term and side: what has been added to the limit so that a plan exists. */
  private final double[][] loosened;

  private @Nullable UnmetLimitsException firstConflict;
  private List<double[][]> prices;
  private Optional<SpanPlan> leadIn = Optional.empty();

  /**
   * A plan that keeps its margins.
   *
   * @param margins those of each side, by the position of each term that has a risk
   */
  record Result(PricedPlan plan, Map<Integer, List<LimitMargins>> margins) {}

  MarginSearch(
      FleetProblem problem, PriceSolver solver, List<double[][]> earlier, Progress progress) {
    this.problem = problem;
    this.solver = solver;
    this.progress = progress;
    prices = earlier;
    int terms = problem.terms().size();
    int moves = problem.population().moves();
    margins = new double[terms][2][moves];
    tolerances = new double[terms][moves];
    for (double[] ofTerm : tolerances) Arrays.fill(ofTerm, Double.POSITIVE_INFINITY);
    loosened = new double[terms][2];
  }

  /**
   * Finds the plan.
   *
   * @throws UnmetLimitsException if no law meets the limits less their margins
   */
  Result run() {
    if (problem.terms().stream().allMatch(term -> term.term().risk().isEmpty()))
      return new Result(solver.solve(problem.losses(), prices, leadIn, progress), Map.of());
    // A lead-in may be many cycles long, and changes the margins little. So the cycle alone finds
    // them first, or shows that the limits cannot be met.
    if (problem.population().schedule().repeats())
      search(
          () -> new PricedPlan(List.of(solver.solveMain(losses(), prices, progress)), List.of()));
    return search(() -> solver.solve(losses(), prices, leadIn, progress));
  }

  /** Takes what makes a plan for the present margins. */
  private Result search(Supplier<PricedPlan> planner) {
    Result result = settle(planner);
    UnmetLimitsException conflict = firstConflict;
    if (conflict == null) return result;
    firstConflict = null;
    for (double[] ofTerm : loosened) Arrays.fill(ofTerm, 0);
    result = settle(planner);
    if (firstConflict == null) return result;
    List<Relaxation> needed = new ArrayList<>();
    for (int k = 0; k < loosened.length; k++) {
      for (double change : loosened[k]) {
        if (change != 0) needed.add(new Relaxation(k, change));
      }
    }
    throw new UnmetLimitsException(
        conflict::move, conflict.isInLongRun(), conflict.isProved(), needed);
  }

  private Result settle(Supplier<PricedPlan> planner) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
      PricedPlan plan;
      try {
        plan = planner.get();
      } catch (UnmetLimitsException conflict) {
        loosen(conflict);
        continue;
      }
      prices = plan.prices();
      leadIn = plan.leadInPlan();
      Map<Integer, List<LimitMargins>> found = new HashMap<>();
      boolean settled = true;
      for (int k = 0; k < margins.length; k++) {
        if (problem.terms().get(k).term().risk().isEmpty()) continue;
        List<LimitMargins> sides = LimitMargins.of(problem, plan, k, loosened[k]);
        found.put(k, sides);
        Arrays.fill(tolerances[k], Double.POSITIVE_INFINITY);
        for (LimitMargins side : sides) settled &= adopt(k, side, plan, round) && side.areKept();
      }
      if (settled) return new Result(plan, found);
    }
    if (firstConflict != null) throw firstConflict;
    throw new NotConvergedException(
        problem.scenario().location().near("objective").place(),
        "after " + MAX_ROUNDS + " plans the margins for the limits' risk have not settled",
        "Loosen the limits, or raise their risk");
  }

  /** Takes over a side's margins. Returns false if those in use were wasteful. */
  private boolean adopt(int k, LimitMargins side, PricedPlan plan, int round) {
    double[] used = margins[k][side.sign() > 0 ? 1 : 0];
    double[] wanted = round < FREE_ROUNDS ? new double[used.length] : used.clone();
    boolean[] binds = new boolean[used.length];
    for (int t = side.firstStep(); t < side.steps(); t++) {
      if (!side.counts(t)) continue;
      int move = plan.move(side.lawStep(t));
      double margin = side.margin(t);
      // For a few agents the margin is nearly all of the limit, and must not grow past it.
      double spare = Math.min(TOLERANCE * margin, Math.max(0, side.level(t) - margin) / 2);
      double tolerance = Math.max(spare, side.harmlessExcess(t));
      if (tolerance > 0) tolerances[k][move] = Math.min(tolerances[k][move], tolerance);
      wanted[move] = Math.max(wanted[move], margin + spare);
      binds[move] |= side.binds(t);
    }
    boolean isTight = true;
    for (int move = 0; move < used.length; move++) {
      isTight &= !binds[move] || wanted[move] >= (1 - WASTE) * used[move];
      used[move] = wanted[move];
    }
    return isTight;
  }

  private void loosen(UnmetLimitsException conflict) {
    if (conflict.relaxations().isEmpty()) throw conflict;
    if (firstConflict == null) firstConflict = conflict;
    for (Relaxation side : conflict.relaxations()) {
      double tolerance =
          problem.terms().get(side.term()).loss().moves().stream()
              .flatMap(loss -> loss.limit().stream())
              .mapToDouble(IntervalLoss::tolerance)
              .max()
              .orElse(0);
      loosened[side.term()][side.change() > 0 ? 1 : 0] +=
          side.change() + Math.copySign(ROOM * tolerance, side.change());
    }
  }

  private List<PopulationLoss> losses() {
    List<PopulationLoss> losses = new ArrayList<>();
    for (int k = 0; k < margins.length; k++) {
      PopulationLoss stated = problem.terms().get(k).loss();
      List<MoveLoss> moves = new ArrayList<>(stated.moves());
      double overlap = 0;
      int firstOverlap = -1;
      for (int move = 0; move < moves.size(); move++) {
        IntervalLoss limit = moves.get(move).limit().orElse(null);
        if (limit == null) continue;
        IntervalLoss narrowed =
            limit
                .narrowed(
                    margins[k][0][move] + loosened[k][0], margins[k][1][move] - loosened[k][1])
                .withToleranceUpTo(tolerances[k][move]);
        if (narrowed.width() < 0 && firstOverlap < 0) firstOverlap = move;
        overlap = Math.max(overlap, -narrowed.width());
        moves.set(move, narrowed);
      }
      int first = firstOverlap;
      if (overlap > 0)
        throw new UnmetLimitsException(() -> first, false, List.of(new Relaxation(k, overlap)));
      losses.add(stated.withMoves(moves));
    }
    return losses;
  }
}
