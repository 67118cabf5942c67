package dev.formiga.control.solve.population;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.parametric.FeatureSteps;
import dev.formiga.runtime.Schedule;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Every move of one class, kept because the solver passes over them many times. Where agents can
 * reach only a few of the plant's states at each step, the moves are on those states alone.
 */
final class ClassModel {
  final ClassProblem problem;

  /** The class's share of all agents. */
  final double share;

  final double effort;
  final int states;
  final int actions;
  final double[] initial;

  /** The horizon's moves, and then the move that a schedule holds, if it holds one. */
  final List<ClassMove> moves;

  /** The least and the greatest own cost of each move. */
  final List<double[]> costRanges;

  /** The laws of its family, if that has features. */
  final Optional<FeatureSteps> features;

  private final Optional<ReachableStates> reachable;
  private final List<PopulationLoss> terms;
  private final int index;
  private final PerStep<Kernel> kernel;

  /** The model of the class that has this position among the terms' statistics. */
  ClassModel(ClassProblem problem, int index, double share, List<PopulationLoss> terms) {
    this.problem = problem;
    this.index = index;
    this.share = share;
    this.terms = terms;
    FiniteMdp mdp = problem.mdp();

    Schedule schedule = mdp.scenario().schedule();
    effort = mdp.scenario().effort();
    actions = mdp.actions();
    kernel = new PerStep<>(mdp.plant().changesWithTime(), t -> mdp.kernel(t).forManyPasses());
    // A restricted family knows each state by the plant's index, so it needs them all.
    reachable =
        schedule.ends() && mdp.scenario().family() instanceof Family.Free
            ? ReachableStates.ifFew(mdp.initial(), schedule.horizon(), t -> move(t, mdp.kernel(t)))
            : Optional.empty();
    initial = reachable.map(ReachableStates::initial).orElse(mdp.initial());
    moves = reachable.map(ReachableStates::moves).orElseGet(this::wholeMoves);
    states = initial.length;
    costRanges = moves.stream().map(ClassMove::costRange).toList();
    Memory.requireMore(place(), bytesForOneStep() * moves.size(), "this objective");
    features =
        mdp.scenario().family() instanceof Family.Featured
            ? Optional.of(new FeatureSteps(mdp, t -> moves.get(t).stateCost()))
            : Optional.empty();
  }

  /** The solver keeps each step's law, its change and its stored form, and about 16 vectors. */
  double bytesForOneStep() {
    return states * (20.0 * actions + 128);
  }

  /** Where the objective stands. */
  String place() {
    return problem.mdp().scenario().location().near("objective").place();
  }

  private List<ClassMove> wholeMoves() {
    FiniteMdp mdp = problem.mdp();

    double perPair =
        (mdp.changesWithTime() ? 16 : 0)
            + (mdp.plant().changesWithTime() ? 20 + 18 * mdp.kernel(0).rowSize() : 0);
    Memory.requireMore(place(), perPair * mdp.steps() * mdp.states() * actions, "this objective");
    return IntStream.range(0, mdp.steps()).mapToObj(t -> move(t, kernel.at(mdp.move(t)))).toList();
  }

  private ClassMove move(int step, Kernel moving) {
    FiniteMdp mdp = problem.mdp();
    int t = mdp.move(step);
    List<Statistic> statistics =
        terms.stream().map(term -> term.statistics().get(index).apply(t)).toList();
    double[] stateCost = mdp.stateCost(step);
    for (int k = 0; k < terms.size(); k++) {
      Optional<double[]> forbidden = terms.get(k).moves().get(t).forbidden();
      if (forbidden.isEmpty()) continue;
      stateCost = stateCost.clone();
      statistics.get(k).chargeStates(forbidden.get(), stateCost);
    }
    boolean chargesPairs = mdp.costs().chargesPairs() || mdp.ideals().state() != null;
    return new ClassMove(
        moving,
        mdp.logIdealAction(t),
        chargesPairs ? mdp.pairCost(step) : null,
        stateCost,
        statistics);
  }

  /** Whether the moves leave out states that no agent reaches. */
  boolean isRestricted() {
    return reachable.isPresent();
  }

  /** A move of the horizon on all the plant's states, which is built afresh. */
  ClassMove wholeMove(int t) {
    return move(t, problem.mdp().kernel(t));
  }

  /** The plant's index of each of the model's states at a step. */
  int[] members(int step) {
    return reachable
        .map(few -> few.members(step))
        .orElseGet(() -> IntStream.range(0, states).toArray());
  }

  /** A statistic of the plant's states at move t, for the model's states. */
  Statistic restrict(Statistic statistic, int t) {
    return isRestricted() ? statistic.restrictedTo(members(t), members(t + 1)) : statistic;
  }
}
