package dev.formiga.control.model.plants.linear;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.density.MultivariateNormal;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;

/** x' = A x + B u + F e, where F Fᵀ is the noise's covariance and e is standard normal. */
final class LinearDynamics implements Dynamics {
  private final LinearPlant plant;
  private final PerStep<DMatrixRMaj> roots;
  private double[][] next;
  private double[] draws = new double[0];

  LinearDynamics(LinearPlant plant) {
    this.plant = plant;
    roots =
        new PerStep<>(
            plant.changesWithTime(), t -> MultivariateNormal.root(plant.at(t).noise()).getDDRM());
    next = new double[plant.states().dimension()][0];
  }

  @Override
  public void move(int t, Points points, double[] action, Noise noise) {
    int n = reserve(points);
    DMatrixRMaj b = plant.at(t).b().getDDRM();
    for (int v = 0; v < next.length; v++) {
      double push = 0;
      for (int j = 0; j < b.numCols; j++) push += b.get(v, j) * action[j];
      Arrays.fill(next[v], 0, n, push);
    }
    finish(t, points, noise);
  }

  @Override
  public void move(int t, Points points, double[][] actions, Noise noise) {
    int n = reserve(points);
    for (double[] column : next) Arrays.fill(column, 0, n, 0);
    Columns.addProduct(plant.at(t).b().getDDRM(), actions, next, n);
    finish(t, points, noise);
  }

  /** Makes room for a block, and returns its size. */
  private int reserve(Points points) {
    if (draws.length < points.count()) {
      draws = new double[points.count()];
      next = new double[next.length][draws.length];
    }
    return points.count();
  }

  /** Adds A x and the noise to the B u in {@link #next}, and makes that the state. */
  private void finish(int t, Points points, Noise noise) {
    int n = points.count();
    Columns.addProduct(plant.at(t).a().getDDRM(), points.state, next, n);
    MultivariateNormal.addNoise(roots.at(t), draws, next, n, noise);
    for (int v = 0; v < next.length; v++) System.arraycopy(next[v], 0, points.state[v], 0, n);
  }

  @Override
  public Dynamics copy() {
    return new LinearDynamics(plant);
  }
}
