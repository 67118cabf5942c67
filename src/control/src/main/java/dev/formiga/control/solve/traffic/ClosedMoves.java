package dev.formiga.control.solve.traffic;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.Statistic;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The moves that an objective's terms rule out. A price only makes a move rare, and a robot whose
 * other moves are blocked would still take it.
 */
final class ClosedMoves {
  private static final double CLOSED = Double.POSITIVE_INFINITY;

  /** The share of an output's range by which a level may be off through rounding. */
  private static final double ROUNDING = 1e-12;

  /** What each pair costs, which is +∞ if it is closed, and otherwise 0. */
  final double[][] cost;

  private TrafficModel model;

  ClosedMoves(TrafficModel open) {
    model = open;
    cost = open.table();
  }

  /** The robots, less the moves that are closed so far. */
  TrafficModel model() {
    return model;
  }

  /** Closes the moves that a term rules out, given its statistic for each class. */
  void add(BoundTerm term, List<Statistic> statistics) {
    MoveLoss loss = term.loss().moves().get(0);
    loss.forbidden().ifPresent(prices -> forbid(term, statistics, prices));
    loss.limit().ifPresent(limit -> closeWherePossible(breaches(term, statistics, limit)));
  }

  private void forbid(BoundTerm term, List<Statistic> statistics, double[] prices) {
    double[][] forbidden = model.table();
    model.addCharge(statistics, prices, forbidden);
    double[][] risked = model.kernel.expect(forbidden[BlockedMoves.STAY]);
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        if (risked[u][x] > 0) cost[u][x] = CLOSED;
      }
    }
    try {
      model = model.withCharge(cost);
    } catch (InputException noAllowedStart) {
      throw term.term()
          .header()
          .location()
          .error(
              "no controller exists: from some initial state, every allowed law may reach a state that the target gives no weight",
              "Give the other states a little, as with others: 0.0001");
    }
  }

  /** A table that is above 0 at the pairs with which a single robot may break a limit. */
  private double[][] breaches(BoundTerm term, List<Statistic> statistics, IntervalLoss limit) {
    double[][] table = model.table();
    if (term.output().isEmpty()) {
      double[] mustBeEmpty = new double[limit.size()];
      Arrays.setAll(mustBeEmpty, i -> limit.max(i) > 0 ? 0 : 1);
      model.addCharge(statistics, mustBeEmpty, table);
    } else {
      model.addCharge(statistics, new double[] {1}, table);
      // A limit on the expectation allows any single step, unless it leaves no room at all.
      double factor = term.term().risk().isPresent() ? model.robots : 1 / ROUNDING;
      double range = limit.range();
      double most = Math.max(0, factor * limit.max(0)) + ROUNDING * range;
      double least = range - Math.max(0, factor * (range - limit.min(0))) - ROUNDING * range;
      for (double[] row : table) Arrays.setAll(row, x -> row[x] > most || row[x] < least ? 1 : 0);
    }
    return statistics.get(0).isOnPairs() ? table : model.kernel.expect(table[BlockedMoves.STAY]);
  }

  /**
   * Closes the pairs that may break a limit, at each state that keeps an action besides {@code
   * stay}. A limit holds only once the fleet has settled, so robots must be able to walk out.
   */
  private void closeWherePossible(double[][] breaches) {
    boolean closesAny = false;
    for (int x = 0; x < model.states; x++) {
      int state = x;
      if (IntStream.range(0, model.actions)
          .noneMatch(
              u -> u != BlockedMoves.STAY && model.allows(state, u) && breaches[u][state] == 0))
        continue;
      for (int u = 0; u < model.actions; u++) {
        if (!model.allows(x, u) || breaches[u][x] == 0) continue;
        cost[u][x] = CLOSED;
        closesAny = true;
      }
    }
    if (closesAny) model = model.withCharge(cost);
  }
}
