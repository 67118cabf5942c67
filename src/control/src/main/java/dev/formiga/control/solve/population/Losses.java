package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The losses of every stage and term of a span, and sums over them. */
final class Losses {
  /** The losses, as [stage][term]. */
  final MoveLoss[][] table;

  private final int stagesForOneThread;

  private interface LossFigure {
    double of(MoveLoss loss, int stage, int term);
  }

  /** Makes a new loss for a limit. */
  interface LimitChange {
    MoveLoss of(IntervalLoss limit, int stage, int term);
  }

  Losses(MoveLoss[][] table, int stagesForOneThread) {
    this.table = table;
    this.stagesForOneThread = stagesForOneThread;
  }

  /** The limits alone, each changed. Every other loss is 0. */
  Losses limitsOnly(LimitChange change) {
    MoveLoss[][] changed = new MoveLoss[table.length][table[0].length];
    for (int s = 0; s < table.length; s++) {
      for (int k = 0; k < table[s].length; k++) {
        Optional<IntervalLoss> limit = table[s][k].limit();
        changed[s][k] =
            limit.isPresent()
                ? change.of(limit.get(), s, k)
                : IntervalLoss.free(table[s][k].size());
      }
    }
    return new Losses(changed, stagesForOneThread);
  }

  private DoubleStream each(LossFigure figure) {
    int terms = table[0].length;
    double[] figures = new double[table.length * terms];
    Parallel.ranges(
        table.length,
        stagesForOneThread,
        (from, to) -> {
          for (int i = from * terms; i < to * terms; i++)
            figures[i] = figure.of(table[i / terms][i % terms], i / terms, i % terms);
        });
    return Arrays.stream(figures);
  }

  double loss(double[][][] measured) {
    return each((loss, s, k) -> loss.loss(measured[s][k])).sum();
  }

  double roundingLoss() {
    return each((loss, s, k) -> loss.roundingLoss()).sum();
  }

  double conjugate(double[][][] prices) {
    return each((loss, s, k) -> loss.conjugate(prices[s][k])).sum();
  }

  /** See {@link MoveLoss#envelope}. */
  double envelope(
      double[][][] measured, double[][][] multipliers, double stiffness, double[][][] prices) {
    return each((loss, s, k) ->
            loss.envelope(measured[s][k], multipliers[s][k], stiffness, prices[s][k]))
        .sum();
  }

  double startingEffort(double[][][] measured) {
    return each((loss, s, k) -> loss.startingEffort(measured[s][k])).sum();
  }

  /** See {@link IntervalLoss#excess}. */
  double excess(double[][][] measured) {
    return each((loss, s, k) -> loss.limit().map(limit -> limit.excess(measured[s][k])).orElse(0.0))
        .max()
        .orElse(0);
  }

  /** See {@link IntervalLoss#saving}. */
  double saving(double[][][] prices, double[][][] measured) {
    return each((loss, s, k) ->
            loss.limit().map(limit -> limit.saving(prices[s][k], measured[s][k])).orElse(0.0))
        .sum();
  }

  /** Σ p·(after − before), over the losses that are not limits. */
  double paidChange(double[][][] prices, double[][][] before, double[][][] after) {
    return each((loss, s, k) ->
            loss.limit().isPresent()
                ? 0
                : Vectors.dot(prices[s][k], after[s][k]) - Vectors.dot(prices[s][k], before[s][k]))
        .sum();
  }

  MoveLoss.Continuation continuation() {
    return Arrays.stream(table)
        .flatMap(Arrays::stream)
        .filter(loss -> loss.size() > 0)
        .map(MoveLoss::continuation)
        .reduce(MoveLoss.Continuation::with)
        .orElse(IntervalLoss.NONE.continuation());
  }
}
