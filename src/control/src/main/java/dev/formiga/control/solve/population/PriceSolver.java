package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The one solver for all objectives. It minimises the mean over all agents of their own costs, plus
 * the terms' losses. Each term puts prices on states or on pairs of a state and an action. Given
 * the prices, each class runs the ordinary recursion by itself. One thread calls it at a time.
 */
final class PriceSolver {
  /** The relative gap at which it stops. The promise is 0.1%; the rest is for storing the law. */
  static final double GAP = 8e-4;

  private static final double MAX_GAP_DIVISOR = 64;

  private final List<ClassModel> models = new ArrayList<>();

  /** For each class, the statistic that gives each of its states a number of its own. */
  private final List<IntFunction<Statistic>> sharesOfStates = new ArrayList<>();

  /**
   * The weights that were last found for the main span and for a lead-in, if there are features.
   */
  private Optional<FoundWeights> mainWeights = Optional.empty();

  private Optional<FoundWeights> leadInWeights = Optional.empty();

  private final Schedule schedule;
  private final Location location;

  /**
   * Builds each class's moves, which later solves share.
   *
   * @param location where the objective stands
   */
  PriceSolver(
      List<ClassProblem> classes,
      List<PopulationLoss> terms,
      Schedule schedule,
      Location location) {
    this.location = location;
    this.schedule = schedule;
    double agents = classes.stream().mapToDouble(ClassProblem::agents).sum();
    int states = 0;
    for (ClassProblem each : classes) {
      Statistic ownShares =
          Statistic.ofGroups(IntStream.range(states, states + each.mdp().states()).toArray());
      sharesOfStates.add(move -> ownShares);
      states += each.mdp().states();
    }
    for (ClassProblem each : classes)
      models.add(new ClassModel(each, models.size(), each.agents() / agents, withArrival(terms)));
  }

  /** A schedule with a lead-in gets one more term, by which {@link LeadIn} can aim its end. */
  private List<PopulationLoss> withArrival(List<PopulationLoss> terms) {
    if (schedule.ends() || schedule.isEndless()) return terms;
    List<PopulationLoss> all = new ArrayList<>(terms);
    all.add(
        new PopulationLoss(
            sharesOfStates, Collections.nCopies(schedule.steps(), IntervalLoss.NONE)));
    return all;
  }

  /**
   * Finds the best laws.
   *
   * @param terms the terms that it was built with, or the same ones {@linkplain
   *     PopulationLoss#withMoves with other losses}
   * @param earlier prices to start from, such as {@link PricedPlan#prices}, for each move and then
   *     each term. Any that are missing or of another size start at 0
   * @param earlierLeadIn a lead-in from whose length and prices to start
   * @throws UnmetLimitsException if no law meets the limits
   */
  PricedPlan solve(
      List<PopulationLoss> terms,
      List<double[][]> earlier,
      Optional<SpanPlan> earlierLeadIn,
      Progress progress) {
    SpanPlan main = solveMain(terms, earlier, progress);
    if (schedule.ends() || schedule.isEndless()) return new PricedPlan(List.of(main), List.of());
    List<PopulationLoss> all = withArrival(terms);
    return new LeadIn(main, schedule, location)
        .plan(
            (before, prices) -> solve(all, before, prices, leadInGap(before), progress),
            earlierLeadIn);
  }

  /** Lets the next solve search the weights afresh, whatever earlier ones have found. */
  void forgetWeights() {
    mainWeights = Optional.empty();
    leadInWeights = Optional.empty();
  }

  /** Plans the horizon, or else the cycle or the step that runs for ever, with no lead-in. */
  SpanPlan solveMain(List<PopulationLoss> terms, List<double[][]> earlier, Progress progress) {
    int steps = schedule.steps();
    Span span =
        schedule.holds() ? Span.of(steps, steps + 1, true) : Span.of(0, steps, !schedule.ends());
    return solve(withArrival(terms), span, earlier, GAP, progress);
  }

  /** A long lead-in costs many cycles, and must still be accurate within one of them. */
  private double leadInGap(Span span) {
    return GAP / Math.min(MAX_GAP_DIVISOR, 4.0 * span.stages() / schedule.steps());
  }

  private SpanPlan solve(
      List<PopulationLoss> terms,
      Span span,
      List<double[][]> earlier,
      double gap,
      Progress progress) {
    FleetResponse fleet = new FleetResponse(models, terms, span);
    double[][][] start = Prices.zeros(fleet.statedLosses);
    for (BestResponse each : fleet.classes)
      requireFeasibleStart(each.flow.model, each.findDeadEnds(start), terms);
    for (int s = 0; s < Math.min(start.length, earlier.size()); s++) {
      for (int k = 0; k < Math.min(terms.size(), earlier.get(s).length); k++) {
        if (earlier.get(s)[k].length == start[s][k].length) start[s][k] = earlier.get(s)[k];
      }
    }
    DualNewton newton = new DualNewton(fleet, gap);
    boolean hasFeatures = fleet.hasFeatures();
    newton.run(
        earlier.isEmpty() ? Optional.empty() : Optional.of(start), location.place(), progress);
    SpanPlan plan =
        hasFeatures ? searchWeights(fleet, newton, start, progress) : new SpanPlan(fleet, newton);
    if (!schedule.isEndless() || plan.meetsGapWhenRounded(newton)) return plan;
    if (!hasFeatures && newton.runGradually(progress)) {
      plan = new SpanPlan(fleet, newton);
      if (plan.meetsGapWhenRounded(newton)) return plan;
    }
    throw location.error(
        "no single law holds the best spread: agents would have to move between some states almost never, or only one way",
        "Raise effort, or give a number of steps as horizon, with then: hold");
  }

  /** Goes on from a design in which the classes that have features were free. */
  private SpanPlan searchWeights(
      FleetResponse fleet, DualNewton free, double[][][] earlierPrices, Progress progress) {
    boolean isLeadIn = !fleet.span.endValues().isEmpty();
    Optional<FoundWeights> earlier =
        isLeadIn
            ? leadInWeights.map(
                shorter -> shorter.continuedBy(mainWeights.orElseThrow(), fleet.span.stages()))
            : mainWeights;
    SpanPlan plan = new WeightSolver(fleet, free, progress).solve(earlier, earlierPrices);
    if (isLeadIn) leadInWeights = plan.weights;
    else mainWeights = plan.weights;
    return plan;
  }

  /** Refuses a class whose agents may start where V is infinite. */
  private void requireFeasibleStart(ClassModel model, double[] value, List<PopulationLoss> terms) {
    int stuck =
        IntStream.range(0, value.length)
            .filter(x -> model.initial[x] > 0 && Double.isInfinite(value[x]))
            .findFirst()
            .orElse(-1);
    if (stuck < 0) return;
    if (terms.stream()
        .flatMap(term -> term.moves().stream())
        .anyMatch(loss -> loss.forbidden().isPresent())) {
      throw location.error(
          "no controller exists: from the initial state "
              + Names.quote(model.problem.mdp().plant().states().name(stuck))
              + ", every allowed law may reach a state that the target gives no weight",
          "Give the other states a little, as with others: 0.0001, or start objective.from later");
    }
    FiniteHorizonSolver.expectAtStart(model.problem.mdp(), value);
  }
}
