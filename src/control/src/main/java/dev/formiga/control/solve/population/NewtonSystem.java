package dev.formiga.control.solve.population;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.population.Linearization;
import dev.formiga.control.model.population.MoveLoss;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * (H + diagonal)·step = gradient, by preconditioned conjugate gradients. H is the curvature that
 * the classes give the dual. It is never stored.
 */
final class NewtonSystem {
  /** An approximate inverse of some terms' part of the matrix. It is symmetric and positive. */
  interface Preconditioner {
    /** Writes those terms' part of the solution for a right-hand side. */
    void solve(double[][][] residual, double[][][] out);
  }

  /** Each loss's rows, as [stage][term]. */
  final Linearization[][] rows;

  final double[][][] gradient;
  final List<ClassCurvature> curvatures;

  private final FleetResponse fleet;
  private final List<Preconditioner> preconditioners = new ArrayList<>();
  private final List<List<Integer>> termsByOutput = new ArrayList<>();
  private final double[][][] residual;
  private final double[][][] direction;
  private final double[][][] product;

  NewtonSystem(FleetResponse fleet, MoveLoss[][] losses) {
    this.fleet = fleet;
    curvatures = fleet.curvatures();
    rows = new Linearization[losses.length][];
    gradient = new double[losses.length][][];
    for (int s = 0; s < losses.length; s++) {
      rows[s] =
          Arrays.stream(losses[s])
              .map(loss -> new Linearization(loss.size()))
              .toArray(Linearization[]::new);
      gradient[s] = Arrays.stream(rows[s]).map(row -> row.gradient).toArray(double[][]::new);
    }
    residual = Prices.zeros(losses);
    direction = Prices.zeros(losses);
    product = Prices.zeros(losses);
    groupByOutput(losses[0].length);
  }

  /** Sets up the system at the prices that gave the fleet's present law and these statistics. */
  void linearize(MoveLoss[][] losses, double[][][] prices, double[][][] measured, double damping) {
    double effort = fleet.leastEffort();
    Parallel.ranges(
        rows.length,
        fleet.stagesForOneThread(),
        (from, to) -> {
          for (int s = from; s < to; s++) {
            for (int k = 0; k < rows[s].length; k++)
              losses[s][k].linearize(prices[s][k], measured[s][k], effort, damping, rows[s][k]);
          }
        });
    linearizeClasses(measured);
  }

  /** Sets up the classes' curvatures and the preconditioners, once the rows are filled. */
  void linearizeClasses(double[][][] measured) {
    curvatures.forEach(ClassCurvature::linearize);
    fleet.absorbingTerm().ifPresent(term -> weighStates(term, measured));
    preconditioners.clear();
    for (int k = 0; k < rows[0].length; k++) {
      if (!fleet.isMean(k))
        preconditioners.add(new SharePreconditioner(fleet.classes, curvatures, k, rows));
    }
    for (List<Integer> terms : termsByOutput)
      preconditioners.add(new MeanPreconditioner(fleet.classes, terms, rows));
  }

  /** Sorts the terms that price a mean into groups that price the same one. */
  private void groupByOutput(int terms) {
    for (int k = 0; k < terms; k++) {
      if (!fleet.isMean(k)) continue;
      int term = k;
      termsByOutput.stream()
          .filter(group -> haveSameGains(group.get(0), term))
          .findFirst()
          .ifPresentOrElse(
              group -> group.add(term), () -> termsByOutput.add(new ArrayList<>(List.of(term))));
    }
  }

  private boolean haveSameGains(int term, int other) {
    return fleet.classes.stream()
        .flatMap(each -> each.flow.moves.stream())
        .distinct()
        .allMatch(
            move ->
                Arrays.deepEquals(
                    move.statistics().get(term).gains(move.kernel()).orElseThrow(),
                    move.statistics().get(other).gains(move.kernel()).orElseThrow()));
  }

  /**
   * A term that prices groups says how much each weighs. Its states share that as they do its mass.
   */
  private void weighStates(int term, double[][][] measured) {
    ClassFlow flow = fleet.classes.get(0).flow;
    double[][] weights = curvatures.get(0).weights;
    for (int s = 0; s < rows.length; s++) {
      double[] mass = rows[s][term].mass;
      if (mass.length == 0) continue;
      int[] groupOf = flow.moves.get(s).statistics().get(term).groupOfState().orElseThrow();
      double[] share = measured[s][term];
      double[] marginal = flow.marginals[s + 1];
      weights[s + 1] = new double[marginal.length];
      for (int x = 0; x < marginal.length; x++) {
        int g = groupOf[x];
        weights[s + 1][x] = share[g] > 0 ? mass[g] * (marginal[x] / share[g]) : 0;
      }
    }
    if (fleet.span.isCycle()) weights[0] = weights[rows.length];
  }

  /**
   * Iterates until the residual's squared norm has shrunk by {@code shrink}, or {@code maxProducts}
   * times.
   */
  void solve(double shrink, int maxProducts, double[][][] step) {
    Prices.clear(step);
    Prices.copy(gradient, residual);
    precondition(residual, direction);
    double norm = Prices.dot(residual, direction);
    double enough = shrink * norm;
    for (int i = 0; i < maxProducts && norm > enough; i++) {
      multiply();
      double length = norm / Prices.dot(direction, product);
      if (!(length > 0 && Double.isFinite(length))) return;
      Prices.combine(step, length, direction, step);
      Prices.combine(residual, -length, product, residual);
      precondition(residual, product);
      double next = Prices.dot(residual, product);
      Prices.combine(product, next / norm, direction, direction);
      norm = next;
    }
  }

  /** Multiplies by an approximate inverse of the matrix. */
  void precondition(double[][][] vector, double[][][] out) {
    for (Preconditioner preconditioner : preconditioners) preconditioner.solve(vector, out);
  }

  /** Multiplies the direction by the matrix, less the rows of the prices that stay as they are. */
  private void multiply() {
    Prices.clear(product);
    for (ClassCurvature curvature : curvatures) curvature.addProduct(direction, product);
    for (int s = 0; s < rows.length; s++) {
      for (int k = 0; k < rows[s].length; k++)
        addDiagonal(rows[s][k].diagonal, direction[s][k], product[s][k]);
    }
  }

  private static void addDiagonal(double[] diagonal, double[] change, double[] sum) {
    for (int i = 0; i < sum.length; i++)
      sum[i] = diagonal[i] < Double.POSITIVE_INFINITY ? sum[i] + diagonal[i] * change[i] : 0;
  }

  /** Moves each price that has left its side of 0 to 0. */
  void clamp(double[][][] prices) {
    for (int s = 0; s < rows.length; s++) {
      for (int k = 0; k < rows[s].length; k++) rows[s][k].clamp(prices[s][k]);
    }
  }
}
