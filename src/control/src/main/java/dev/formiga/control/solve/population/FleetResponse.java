package dev.formiga.control.solve.population;

import dev.formiga.control.model.population.Linearization;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.solve.finite.ClosedLoop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What all classes do over a span when they pay the same prices. Given the prices they do not
 * affect each other, and every figure here is a mean over all agents.
 */
final class FleetResponse {
  /** The fewest prices that are worth a thread of their own. */
  private static final int PRICES_FOR_A_THREAD = 4096;

  final Span span;
  final List<BestResponse> classes;

  /** The loss of each stage and term, as the terms state it. */
  final MoveLoss[][] statedLosses;

  private final boolean[] isMean;
  private final OptionalInt absorbingTerm;
  private final List<ClassCurvature> curvatures = new ArrayList<>();

  /**
   * What a law costs the agents themselves.
   *
   * @param atPlannedEffort with the efforts that it was planned for
   * @param atOwnEffort with the efforts that the classes state
   */
  record AgentCosts(double atPlannedEffort, double atOwnEffort) {}

  FleetResponse(List<ClassModel> models, List<PopulationLoss> terms, Span span) {
    this(responses(models, span), lossesOf(terms, span), span);
  }

  private FleetResponse(List<BestResponse> classes, MoveLoss[][] statedLosses, Span span) {
    this.span = span;
    this.classes = classes;
    this.statedLosses = statedLosses;

    ClassMove first = classes.get(0).flow.model.moves.get(0);
    isMean = new boolean[statedLosses[0].length];
    for (int k = 0; k < isMean.length; k++)
      isMean[k] = first.statistics().get(k).gains(first.kernel()).isPresent();
    absorbingTerm = IntStream.range(0, isMean.length).filter(this::absorbs).findFirst();
  }

  private static List<BestResponse> responses(List<ClassModel> models, Span span) {
    List<BestResponse> responses = new ArrayList<>();
    for (int c = 0; c < models.size(); c++) {
      Optional<double[]> end =
          span.endValues().isEmpty() ? Optional.empty() : Optional.of(span.endValues().get(c));
      responses.add(new BestResponse(models.get(c), span, end));
    }
    return responses;
  }

  private static MoveLoss[][] lossesOf(List<PopulationLoss> terms, Span span) {
    MoveLoss[][] losses =
        span.moves().stream().map(move -> lossesAt(terms, move)).toArray(MoveLoss[][]::new);
    span.endLoss().ifPresent(loss -> losses[span.stages() - 1][terms.size() - 1] = loss);
    return losses;
  }

  /** The classes that have no features, if there are any. It shares their laws with this. */
  Optional<FleetResponse> withoutFeatures() {
    List<BestResponse> rest =
        classes.stream().filter(each -> each.flow.model.features.isEmpty()).toList();
    return rest.isEmpty()
        ? Optional.empty()
        : Optional.of(new FleetResponse(rest, statedLosses, span));
  }

  /** The same classes under other losses. It shares their laws with this. */
  FleetResponse withLosses(MoveLoss[][] losses) {
    return new FleetResponse(classes, losses, span);
  }

  boolean hasFeatures() {
    return classes.stream().anyMatch(each -> each.flow.model.features.isPresent());
  }

  /** The move that a schedule holds comes after the horizon's, and has the last one's losses. */
  private static MoveLoss[] lossesAt(List<PopulationLoss> terms, int move) {
    return terms.stream()
        .map(term -> term.moves().get(Math.min(move, term.moves().size() - 1)))
        .toArray(MoveLoss[]::new);
  }

  /** On a cycle it helps only if it closes that exactly, with a free price for each state. */
  private boolean absorbs(int term) {
    MoveLoss last = statedLosses[span.stages() - 1][term];
    boolean closes = last.size() == classes.get(0).flow.model.states && last.limit().isEmpty();
    return classes.size() == 1 && !isMean[term] && last.size() > 0 && (closes || !span.isCycle());
  }

  /** Whether a term's statistic is a single mean. Otherwise it is the shares of some groups. */
  boolean isMean(int term) {
    return isMean[term];
  }

  /** Whether the span is a cycle, and some term has prices on groups of states. */
  boolean pricesLongRunShares() {
    MoveLoss[] last = statedLosses[span.stages() - 1];
    return span.isCycle()
        && IntStream.range(0, last.length).anyMatch(k -> !isMean[k] && last[k].size() > 0);
  }

  /** The first term whose prices fall on groups of states, if there is one and a single class. */
  OptionalInt absorbingTerm() {
    return absorbingTerm;
  }

  int stagesForOneThread() {
    int prices = Arrays.stream(statedLosses[span.stages() - 1]).mapToInt(MoveLoss::size).sum();
    return 1 + PRICES_FOR_A_THREAD / (1 + prices);
  }

  List<ClassCurvature> curvatures() {
    if (curvatures.isEmpty())
      classes.forEach(each -> curvatures.add(new ClassCurvature(each, span.isCycle())));
    return curvatures;
  }

  /** The mean over all agents of a figure for each class. */
  double mean(ToDoubleFunction<BestResponse> figure) {
    double sum = 0;
    for (BestResponse each : classes) sum += each.flow.model.share * figure.applyAsDouble(each);
    return sum;
  }

  /** The stated losses, for a fleet that can reach only what it can. It overwrites the laws. */
  MoveLoss[][] lossesWithinReach() {
    if (Arrays.stream(statedLosses).flatMap(Arrays::stream).noneMatch(MoveLoss::needsReach))
      return statedLosses;
    double[][][] reach = Prices.zeros(statedLosses);
    classes.forEach(each -> each.addReach(reach));
    MoveLoss[][] losses = new MoveLoss[reach.length][isMean.length];
    for (int s = 0; s < losses.length; s++) {
      for (int k = 0; k < isMean.length; k++) losses[s][k] = statedLosses[s][k].within(reach[s][k]);
    }
    return losses;
  }

  void raiseEffortTo(double least) {
    classes.forEach(each -> each.raiseEffortTo(least));
  }

  /** The least effort with which a class now plans. */
  double leastEffort() {
    return classes.stream().mapToDouble(BestResponse::effort).min().orElseThrow();
  }

  /** The least effort that a class states. */
  double leastOwnEffort() {
    return classes.stream().mapToDouble(each -> each.flow.model.effort).min().orElseThrow();
  }

  /** No agent's own costs over the span come to less than this, in the mean. */
  double leastOwnCost() {
    return mean(
        each ->
            span.moves().stream().mapToDouble(t -> each.flow.model.costRanges.get(t)[0]).sum()
                + (span.isCycle()
                    ? 0
                    : Arrays.stream(each.values[span.stages()]).min().orElseThrow()));
  }

  /** The most by which an agent's own cost can differ within one move. */
  double ownCostRange() {
    return classes.stream()
        .flatMap(each -> each.flow.model.costRanges.stream())
        .mapToDouble(range -> range[1] - range[0])
        .max()
        .orElseThrow();
  }

  /**
   * A generous guess at the number of cycles over which a price adds up, before agents have mixed.
   * It is 1 for a span that ends.
   */
  double cyclesToSettle() {
    int states = classes.stream().mapToInt(each -> each.flow.model.states).max().orElseThrow();
    return span.isCycle() ? Math.max(1, 10.0 * states / span.stages()) : 1;
  }

  /** The most by which the restarts of {@link ClosedLoop} can have raised a cycle's cost. */
  double restartBias() {
    if (!span.isCycle()) return 0;
    return -ClosedLoop.RESTART
        * mean(each -> Arrays.stream(each.values[span.stages()]).min().orElseThrow());
  }

  /** See {@link BestResponse#plan}. */
  double plan(double[][][] prices) {
    return mean(each -> each.plan(prices));
  }

  /** See {@link BestResponse#planAlong}. It may change the prices, within the rows' bounds. */
  double planAlong(double length, double[][][] prices, Linearization[][] rows) {
    if (absorbingTerm.isEmpty()) return mean(each -> each.planAlong(length, prices));
    return classes.get(0).planAbsorbing(length, prices, absorbingTerm.getAsInt(), rows);
  }

  /** Starts a line search from the last plan, in the direction {@code change} of the prices. */
  void beginLine(double[][][] change) {
    for (int c = 0; followsValues() && c < classes.size(); c++)
      curvatures().get(c).differentiate(change, classes.get(c).beginLine());
  }

  /** See {@link BestResponse#beginSecant}. */
  void beginSecant(boolean fromZero) {
    if (followsValues()) classes.forEach(each -> each.beginSecant(fromZero));
  }

  private boolean followsValues() {
    return span.isCycle() || absorbingTerm.isPresent();
  }

  /** See {@link BestResponse#lowerBoundAt}. */
  double lowerBoundAt(double[][][] prices, double scale) {
    return mean(each -> each.lowerBoundAt(prices, scale));
  }

  /**
   * Writes the statistics of the law that these prices gave. A class's value is its own cost, plus
   * its effort times its divergence, plus what it pays, so the divergence needs no logarithms.
   */
  AgentCosts measure(double[][][] prices, double[][][] measured) {
    Prices.clear(measured);
    double planned = 0;
    double own = 0;
    double paidBefore = 0;
    for (BestResponse each : classes) {
      ClassModel model = each.flow.model;
      double ownCost = model.share * each.measure(measured);
      double paid = Prices.dot(prices, measured);
      double effortCost = model.share * each.valueAtStart() - ownCost - (paid - paidBefore);
      planned += ownCost + effortCost;
      own += ownCost + effortCost * model.effort / each.effort();
      paidBefore = paid;
    }
    return new AgentCosts(planned, own);
  }
}
