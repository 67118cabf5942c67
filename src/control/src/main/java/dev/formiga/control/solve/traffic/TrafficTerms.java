package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.scenario.Scenario;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The terms of an objective with {@code traffic}, over the pairs of a {@link TrafficModel}.
 * Statistics and prices are laid out as [term][number], and {@code traffic} itself has no numbers.
 * In the long run it makes no difference whether a state counts on arriving or on leaving, and here
 * it counts on leaving. Threads may share one.
 */
final class TrafficTerms {
  final Scenario fleet;

  /** The robots, less the moves that the terms {@linkplain ClosedMoves close}. */
  final TrafficModel model;

  /** The laws that those robots may have. */
  final FleetFamily family;

  private final List<BoundTerm> terms;

  /** By term and class. */
  private final List<List<Statistic>> statistics;

  /** What the closed moves cost, which is +∞ or 0. */
  private final double[][] closed;

  TrafficTerms(Scenario fleet, TrafficModel open, List<BoundTerm> terms) {
    this.fleet = fleet;
    this.terms = terms;
    statistics =
        terms.stream()
            .map(term -> term.loss().statistics().stream().map(each -> each.apply(0)).toList())
            .toList();
    ClosedMoves moves = new ClosedMoves(open);
    for (int k = 0; k < terms.size(); k++) moves.add(terms.get(k), statistics.get(k));
    closed = moves.cost;
    model = moves.model();
    family = new FleetFamily(model);
  }

  int count() {
    return terms.size();
  }

  BoundTerm term(int k) {
    return terms.get(k);
  }

  MoveLoss lossOf(int k) {
    return terms.get(k).loss().moves().get(0);
  }

  /** A term's loss, if it is a limit. */
  Optional<IntervalLoss> limit(int k) {
    return lossOf(k).limit();
  }

  /** The positions of the limits that have a risk. */
  int[] risky() {
    return IntStream.range(0, count()).filter(k -> term(k).term().risk().isPresent()).toArray();
  }

  /** Whether there is a term besides {@code traffic}. */
  boolean havePrices() {
    return IntStream.range(0, count()).anyMatch(k -> lossOf(k).size() > 0);
  }

  /** Whether some term is neither {@code traffic} nor a limit. */
  boolean haveLosses() {
    return IntStream.range(0, count()).anyMatch(k -> lossOf(k).size() > 0 && limit(k).isEmpty());
  }

  /** A 0 for each number. */
  double[][] zeros() {
    double[][] zeros = new double[count()][];
    Arrays.setAll(zeros, k -> new double[lossOf(k).size()]);
    return zeros;
  }

  /** The statistics of a fleet in which each pair has some share of all the robots' steps. */
  double[][] measure(double[][] shares) {
    double[][] measured = zeros();
    for (int c = 0; c < model.classes.size(); c++) {
      double[][] flow = model.classes.get(c).partOf(shares);
      double[] present = new double[flow[0].length];
      for (double[] ofAction : flow) Vectors.combine(present, 1, ofAction, present);
      for (int k = 0; k < count(); k++) {
        if (measured[k].length > 0) statistics.get(k).get(c).observe(1, flow, present, measured[k]);
      }
    }
    return measured;
  }

  /** What some prices charge for each pair. */
  double[][] charge(double[][] prices) {
    return charge(prices, model.table());
  }

  /** The same, added to a table. */
  double[][] charge(double[][] prices, double[][] charge) {
    for (int k = 0; k < count(); k++) {
      if (prices[k].length > 0) model.addCharge(statistics.get(k), prices[k], charge);
    }
    return charge;
  }

  /** What a robot contributes at each pair to the output of a term. */
  double[][] contributions(int k) {
    double[][] table = model.table();
    model.addCharge(statistics.get(k), new double[] {1}, table);
    return table;
  }

  /** The model of robots that pay some prices as if they were costs of their own. */
  TrafficModel modelPaying(double[][] prices) {
    double[][] charge = charge(prices);
    for (int u = 0; u < charge.length; u++) Vectors.combine(charge[u], 1, closed[u], charge[u]);
    return model.withCharge(charge);
  }

  /** The sum of the losses. It leaves out any share that is forbidden, as the robots' costs do. */
  double loss(double[][] measured) {
    double sum = 0;
    for (int k = 0; k < count(); k++) {
      double[] allowed = measured[k].clone();
      lossOf(k)
          .forbidden()
          .ifPresent(prices -> Arrays.setAll(allowed, i -> prices[i] > 0 ? 0 : allowed[i]));
      sum += lossOf(k).loss(allowed);
    }
    return sum;
  }
}
