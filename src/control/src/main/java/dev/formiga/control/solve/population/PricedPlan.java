package dev.formiga.control.solve.population;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.TableLaw;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * The laws that the solver of prices has found, and what they lead to. Its steps are those of the
 * law: any lead-in, and then the horizon, the cycle or the one step that runs for ever. All arrays
 * are shared: do not change them.
 */
final class PricedPlan {
  private final List<SpanPlan> spans;
  private final SpanPlan last;
  private final List<String> notes;

  /**
   * One class at one step of the plan. Its states may be only some of the plant's, and may differ
   * from step to step.
   *
   * @param marginal the spread over the states
   * @param law c(u|x), as [u][x]
   * @param kernel the move to the next step's states
   * @param statistics what each term measures on this move
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record ClassStep(double[] marginal, double[][] law, Kernel kernel, List<Statistic> statistics) {}

  PricedPlan(List<SpanPlan> spans, List<String> notes) {
    this.spans = spans;
    this.notes = notes;
    last = spans.get(spans.size() - 1);
  }

  /** The steps before those that repeat. It is 0 for a schedule that ends. */
  int leadIn() {
    return spans.size() > 1 ? spans.get(0).stages() : 0;
  }

  /** The plan of those steps, if there are any. */
  Optional<SpanPlan> leadInPlan() {
    return spans.size() > 1 ? Optional.of(spans.get(0)) : Optional.empty();
  }

  /** The number of steps that the laws have. */
  int steps() {
    return leadIn() + last.stages();
  }

  /** The cost of the horizon, or else of one cycle or step in the long run. */
  double cost() {
    return last.cost();
  }

  /** No laws that meet the limits have a lower {@link #cost}. */
  double bound() {
    return last.bound;
  }

  /** The steps of the searches that led to it. */
  int iterations() {
    return spans.stream().mapToInt(span -> span.iterations).sum();
  }

  /** Sentences that the user should read. */
  List<String> notes() {
    return notes;
  }

  /** The prices after any lead-in, for each move and term, from which another solve can start. */
  List<double[][]> prices() {
    return List.of(last.prices);
  }

  /** A term's prices at a step. A limit binds where one is not 0: above 0 at its max. */
  double[] prices(int step, int term) {
    return span(step).prices[stage(step)][term];
  }

  /** A term's statistic at a step. It is empty where the term does not count. */
  double[] measured(int step, int term) {
    return span(step).measured[stage(step)][term];
  }

  /** A term's loss at a step, {@linkplain MoveLoss#within within} the fleet's reach. */
  MoveLoss loss(int step, int term) {
    return span(step).losses().table[stage(step)][term];
  }

  private SpanPlan span(int step) {
    return step < leadIn() ? spans.get(0) : last;
  }

  private int stage(int step) {
    return step < leadIn() ? step : step - leadIn();
  }

  private ClassFlow flow(int agentClass, int step) {
    return span(step).fleet.classes.get(agentClass).flow;
  }

  /** The scenario's t at a step. */
  int move(int step) {
    return flow(0, step).model.problem.mdp().move(span(step).fleet.span.moves().get(stage(step)));
  }

  /** A class at a step. */
  ClassStep at(int agentClass, int step) {
    ClassFlow flow = flow(agentClass, step);
    return flow.at(stage(step), flow.marginals[stage(step)]);
  }

  /** The mean over one class's agents, at each step, of a mean that is given for each move. */
  double[] means(int agentClass, IntFunction<Statistic> statistic) {
    double[] means = new double[steps()];
    for (int step = 0; step < means.length; step++) {
      ClassFlow flow = flow(agentClass, step);
      means[step] = flow.mean(stage(step), flow.model.restrict(statistic.apply(move(step)), step));
    }
    return means;
  }

  /**
   * Builds each class's law, on all of its plant's states. The plan is rounded as the tables are,
   * so that its figures are from then on those of the laws as stored.
   */
  List<Law> store() {
    List<Law> laws = new ArrayList<>();
    for (int c = 0; c < last.fleet.classes.size(); c++) {
      TableBuilder builder = last.newTable(c, steps());
      if (leadIn() > 0) spans.get(0).store(c, builder, 0);
      last.store(c, builder, leadIn());
      TableLaw table = builder.build();
      last.round(c, table, leadIn());
      laws.add(lawOfWeights(last.fleet.classes.get(c).flow.model).orElse(table));
    }
    last.measureFromSameStart();
    return laws;
  }

  /** A class's law as a formula, if its family has features. */
  private Optional<Law> lawOfWeights(ClassModel model) {
    return model.features.map(
        features ->
            features.law(
                spans.stream().flatMap(span -> span.fleet.span.moves().stream()).toList(),
                spans.stream()
                    .flatMap(span -> Arrays.stream(span.weights.orElseThrow().thetas().get(model)))
                    .toList()));
  }

  /** Whether every search of the weights ended by itself, before its bound on the steps. */
  boolean isSettled() {
    return spans.stream().flatMap(span -> span.weights.stream()).allMatch(FoundWeights::isSettled);
  }
}
