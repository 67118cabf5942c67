package dev.formiga.control.solve.linear;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.LinearStep;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalDensity;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.density.Semidefinite;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.DensityCost;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * What one step of a linear plant is charged, on a single path or in expectation: ln(s/S) +
 * w·ln(c/C), in densities. Where a matrix is singular, the infinite constants are left out as in
 * {@link LinearSolver}. It serves one thread.
 */
public final class LinearStageCost implements DensityCost {
  private final GaussianLaw law;
  private final GaussianLaw.GaussianSampler sampler;
  private final double effort;
  private final Ideals.Normal ideals;
  private final PerStep<Move> moves;

  // Room for a vector of each item, as [variable][item].
  private double[][] gaps;
  private double[][] whitened;

  /** The density of the law's draw at the step {@link #spreadStep}. */
  private final NormalDensity spread;

  private int spreadStep = -1;

  /** A move's matrices, with the factors and the ln det of its noise. */
  private record Move(LinearStep plant, Semidefinite noise, double noiseLogDet) {
    static Move of(LinearStep plant) {
      Semidefinite noise = Semidefinite.of(plant.noise());
      return new Move(plant, noise, noise.logPseudoDeterminant());
    }
  }

  /** Charges a law on a scenario's plant. */
  public LinearStageCost(Scenario scenario, Law followed) {
    LinearModel plant = new TruePlant(scenario).requireLinearModel();
    law = (GaussianLaw) followed;
    sampler = law.sampler();
    effort = scenario.effort();
    ideals = (Ideals.Normal) scenario.ideals();
    moves = new PerStep<>(plant.changesWithTime(), t -> Move.of(plant.at(t)));
    gaps = new double[plant.states().dimension()][0];
    whitened = gaps;
    int m = plant.actions().dimension();
    spread = new NormalDensity(new double[m], SimpleMatrix.identity(m));
  }

  /** ln c of an action that the law drew. A law with no spread makes it +∞. */
  @Override
  public double logProbability(int step, double[] seen, double[] shift, double[] action) {
    if (step != spreadStep) {
      spread.setFactor((i, k) -> law.factor(step, i, k));
      spreadStep = step;
    }
    double[] mean = spread.mean();
    if (spread.isSingular() || !sampler.mean(step, seen, mean)) return Double.POSITIVE_INFINITY;
    Vectors.combine(mean, 1, shift, mean);
    return spread.logUpToConstant(action);
  }

  @Override
  public double effort(int t, double[] action, double logProbability) {
    NormalIdeal ideal = ideals.actionAt(t);
    return ideal == null ? 0 : effort * (logProbability - ideal.logUpToConstant(action));
  }

  /** A direction with no noise is charged the mean of a squared normal, 1. */
  @Override
  public void addMoves(int t, double[][] states, double[][] actions, Points moved, double[] costs) {
    double[][] next = moved.state;
    NormalIdeal ideal = ideals.stateAt(t + 1);
    if (ideal == null) return;
    Move move = moves.at(t);
    int n = costs.length;
    if (gaps[0].length < n) {
      gaps = new double[gaps.length][n];
      whitened = new double[gaps.length][n];
    }
    for (int v = 0; v < gaps.length; v++) Columns.affine(-1, next[v], 0, gaps[v], n);
    Columns.addProduct(move.plant.a().getDDRM(), states, gaps, n);
    Columns.addProduct(move.plant.b().getDDRM(), actions, gaps, n);
    addSquares(-0.5, move.noise.leftInverse().getDDRM(), costs);
    for (int v = 0; v < gaps.length; v++)
      Columns.affine(1, next[v], -ideal.mean().get(v), gaps[v], n);
    addSquares(0.5, ideal.weights().factor().transpose().getDDRM(), costs);
    double constant = (ideal.logDet() - move.noise.nullity() - move.noiseLogDet) / 2;
    Columns.affine(1, costs, constant, costs, n);
  }

  /** Adds weight·|M·gap|² to each item's cost. */
  private void addSquares(double weight, DMatrixRMaj m, double[] costs) {
    int n = costs.length;
    for (int k = 0; k < m.numRows; k++) Arrays.fill(whitened[k], 0, n, 0);
    Columns.addProduct(m, gaps, whitened, n);
    for (int k = 0; k < m.numRows; k++) {
      Columns.multiply(whitened[k], whitened[k], whitened[k], n);
      Columns.affine(weight, whitened[k], costs, costs, n);
    }
  }

  /**
   * The expected divergence of the move from step t, given the marginals of its action and of the
   * state that it leads to, and the covariance of the law's draw.
   */
  public double expected(
      int t, MultivariateNormal action, SimpleMatrix covariance, MultivariateNormal next) {
    return divergence(next, moves.at(t).noiseLogDet, ideals.stateAt(t + 1))
        + effort * divergence(action, MultivariateNormal.logDet(covariance), ideals.actionAt(t));
  }

  /** E[ln p − ln ideal], for a variable with this marginal whose draw p has this ln det. */
  private static double divergence(
      MultivariateNormal marginal, double logDet, @Nullable NormalIdeal ideal) {
    if (ideal == null) return 0;
    SimpleMatrix gap = marginal.mean().minus(ideal.mean());
    SimpleMatrix moments = marginal.covariance().plus(gap.mult(gap.transpose()));
    return (ideal.precision().mult(moments).trace() - gap.getNumRows() + ideal.logDet() - logDet)
        / 2;
  }
}
