package dev.formiga.simulator.metrics;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.ContinuousDensity;
import dev.formiga.control.model.objective.NormalTarget;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.ObjectiveFigure;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.simulator.context.TrialContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the scenario's objective adds up to over one run. With no objective, it adds nothing. */
final class ObjectiveTotals {
  /** The objective's own part of the cost. */
  double cost;

  /** By term: the first step at which the output passed its limit, or −1. */
  final int[] firstPassed;

  private TrialContext context;
  private final Channels channels;
  private List<BoundTerm> terms;

  /** The share of the fleet's agents that have not left. */
  double present = 1;

  /** By term, and then by figure. */
  private final List<List<FigureSums>> sums = new ArrayList<>();

  /**
   * By term that is about states: each group's share of the fleet at this step, as far as it is
   * known.
   */
  private final Map<Integer, double[]> shares = new HashMap<>();

  /** The steered output at the last step that had one. */
  private double steered = Double.NaN;

  /** The running sums from which any figure of a run can be made. */
  private static final class FigureSums {
    double count;
    double values;
    double squares;
    double scales;
    double peak = Double.NEGATIVE_INFINITY;
    double last = Double.NaN;

    void add(ObjectiveFigure.StepValue sample) {
      last = sample.value();
      count++;
      values += last;
      squares += last * last;
      scales += sample.scale();
      peak = Math.max(peak, last);
    }

    double over(ObjectiveFigure.OverRun overRun) {
      if (count == 0) return Double.NaN;
      return switch (overRun) {
        case RMS -> Math.sqrt(squares / count);
        case MEAN -> values / count;
        case PEAK -> peak;
        case LAST -> last;
        case SHARE_LEFT -> scales > 0 ? 1 - values / scales : Double.NaN;
      };
    }
  }

  ObjectiveTotals(TrialContext context, Channels channels) {
    this.context = context;
    this.channels = channels;
    terms = context.objective.terms;
    firstPassed = new int[terms.size()];
    Arrays.fill(firstPassed, -1);
    for (BoundTerm term : terms)
      sums.add(term.term().figures().stream().map(figure -> new FigureSums()).toList());
  }

  void continueIn(TrialContext next) {
    context = next;
    terms = next.objective.terms;
  }

  /**
   * The factor that turns a term's mean over the whole fleet into its mean over the agents that are
   * left. For a total it is 1.
   */
  private double overPresent(int term) {
    BoundTerm bound = terms.get(term);
    boolean isTotal =
        bound.term().output().map(TermOutput::isTotal).orElse(bound.term().countsAgents());
    return isTotal || present == 0 ? 1 : 1 / present;
  }

  /** The figures that the objective brings. One with no value is shown only if it is required. */
  static List<MeanOverRuns> metrics(TrialContext context) {
    List<MeanOverRuns> metrics = new ArrayList<>();
    for (int k = 0; k < context.objective.terms.size(); k++) {
      Objective objective = context.fleet.objective().orElseThrow();
      List<ObjectiveFigure> figures = objective.terms().get(k).figures();
      for (int f = 0; f < figures.size(); f++) {
        int term = k;
        int index = f;
        ObjectiveFigure figure = figures.get(f);
        String name = objective.nameOf(figure.name(), k);
        metrics.add(
            new MeanOverRuns(
                name,
                figure.meaning(),
                run -> run.objective.sums.get(term).get(index).over(figure.overRun()),
                mean -> !Double.isNaN(mean) || context.fleet.simulation().limits(name)));
      }
    }
    return metrics;
  }

  /**
   * Counts this class's plants in the groups of the terms that are about states, at step t of a
   * run.
   */
  void addStates(int t, Occupancy occupancy) {
    for (int k = 0; t > 0 && k < terms.size(); k++) {
      if (terms.get(k).groups().isEmpty()) continue;
      int[] groupOf = terms.get(k).groups().get().ofState().get(context.agentClass);
      double[] own = new double[terms.get(k).groups().get().count()];
      for (int i = 0; i < occupancy.size; i++)
        own[groupOf[occupancy.states[i]]] += occupancy.counts[i] / context.size.fleetPlants;
      shares.put(k, own);
    }
  }

  /** Adds some of this class's plants to the terms that are about continuous states. */
  void addPoints(int t, Points plants) {
    for (int k = 0; t > 0 && k < terms.size(); k++) {
      NormalTarget target = terms.get(k).ofPoints().map(ContinuousDensity::target).orElse(null);
      if (target == null) continue;
      target.observe(
          context.agentClass,
          context.timeline.move(t - 1),
          plants,
          1.0 / context.size.fleetPlants,
          shares.computeIfAbsent(k, term -> new double[target.size()]));
    }
  }

  /** Takes over the plants that another class has counted. */
  void gather(ObjectiveTotals other) {
    other.shares.forEach(
        (k, more) -> {
          double[] sum = shares.computeIfAbsent(k, term -> new double[more.length]);
          Arrays.setAll(sum, group -> sum[group] + more[group]);
        });
    other.shares.clear();
  }

  /** Scores the terms, from the counted plants and the collapsed statistics of step t. */
  void score(int t, StepStats stats) {
    for (int k = 0; k < terms.size(); k++) {
      double[] counted = shares.remove(k);
      if (counted == null) continue;
      for (int group = 0; group < counted.length; group++) counted[group] *= overPresent(k);
      stats.add(channels.ofTerm(k), score(k, t - 1, counted), 1);
    }
    for (int k = 0; k < terms.size(); k++) {
      BoundOutput output = terms.get(k).output().orElse(null);
      int move = output == null ? -1 : t - output.firstStep();
      if (output == null || move < 0 || move == context.timeline.steps) continue;
      double value = stats.mean(channels.ofTerm(k)) * overPresent(k);
      if (present < 1) stats.replace(channels.ofTerm(k), value);
      if (k == context.objective.steered) steered = value;
      score(k, move, new double[] {output.toStatistic(value)});
    }
  }

  /**
   * What a meter shows of the steered output before the agents act at a step. An output that names
   * the action is still that of the step before.
   */
  double meterReading(StepStats stats) {
    int k = context.objective.steered;
    return terms.get(k).output().orElseThrow().namesAction()
        ? steered
        : stats.mean(channels.ofTerm(k)) * stats.weight(channels.ofTerm(k)) * overPresent(k);
  }

  /** Takes in one move of the run, and returns its value for the term's first figure. */
  private double score(int term, int move, double[] measured) {
    int ownMove = context.timeline.move(move);
    MoveLoss loss = terms.get(term).loss().moves().get(ownMove);
    List<ObjectiveFigure.StepValue> samples = terms.get(term).score(ownMove, measured);
    boolean counts = terms.get(term).counts(ownMove) && move >= context.timeline.firstCharged();
    for (int f = 0; f < samples.size(); f++) {
      boolean isLast =
          terms.get(term).term().figures().get(f).overRun() == ObjectiveFigure.OverRun.LAST;
      if (counts || isLast) sums.get(term).get(f).add(samples.get(f));
    }
    if (counts && firstPassed[term] < 0 && passes(loss, measured))
      firstPassed[term] = terms.get(term).step(move);
    if (counts && context.timeline.countsTowardCost(move))
      cost += terms.get(term).lossAt(ownMove, measured);
    return samples.get(0).value();
  }

  /** Whether a loss is a limit, and the statistic lies beyond it by more than rounding. */
  private static boolean passes(MoveLoss loss, double[] measured) {
    return loss.limit()
        .filter(limit -> limit.distance(measured) > 1e-12 * limit.range())
        .isPresent();
  }
}
