package dev.formiga.control.model;

import dev.formiga.control.dynamics.CategoricalSampler;
import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.plants.bool.BooleanKernel;
import dev.formiga.control.model.plants.markov.MarkovPlant;
import org.jspecify.annotations.Nullable;

/** A draw from s(·|x,u), for the plants whose design model is the true one. */
public final class FiniteDynamics implements Dynamics {
  private static final int LONG_ROW = 32;

  /**
   * By pair, for a chain with long rows; filled as needed. Threads that race only repeat the work.
   */
  private final @Nullable CategoricalSampler[] urns;

  private final FinitePlant plant;
  private final Kernel kernel;
  private final Row row = new Row();
  private final double[] point;
  private final double[] action;

  public FiniteDynamics(FinitePlant plant) {
    this(plant, plant.kernel(0));
  }

  private FiniteDynamics(FinitePlant plant, Kernel kernel) {
    this(
        plant,
        kernel,
        new CategoricalSampler
            [plant instanceof MarkovPlant && kernel.rowSize() > LONG_ROW
                ? kernel.states() * kernel.actions()
                : 0]);
  }

  private FiniteDynamics(FinitePlant plant, Kernel kernel, @Nullable CategoricalSampler[] urns) {
    this.plant = plant;
    this.urns = urns;
    this.kernel = kernel;
    this.point = new double[plant.states().dimension()];
    this.action = new double[plant.actions().dimension()];
  }

  @Override
  public void move(int t, Points points, double[] common, Noise noise) {
    int u = member(common);
    for (int i = 0; i < points.count(); i++) move(points, i, u, noise);
  }

  @Override
  public void move(int t, Points points, double[][] actions, Noise noise) {
    for (int i = 0; i < points.count(); i++) {
      for (int v = 0; v < action.length; v++) action[v] = actions[v][i];
      move(points, i, member(action), noise);
    }
  }

  private int member(double[] given) {
    int u = plant.actions().locate(given);
    if (u < 0)
      throw new IllegalArgumentException(
          "this plant has no action " + plant.actions().describe(given));
    return u;
  }

  private void move(Points points, int item, int u, Noise noise) {
    points.get(item, point);
    plant.states().point(draw(plant.states().locate(point), u, noise), point, 0);
    points.set(item, point);
  }

  private int draw(int x, int u, Noise noise) {
    if (kernel instanceof BooleanKernel network) return network.draw(x, u, noise);
    int pair = u * kernel.states() + x;
    CategoricalSampler known = urns.length > 0 ? urns[pair] : null;
    if (known != null) return known.draw(noise);
    kernel.row(x, u, row);
    if (urns.length == 0) return row.index(row.draw(noise));
    CategoricalSampler urn = new CategoricalSampler(row);
    urns[pair] = urn;
    return urn.draw(noise);
  }

  @Override
  public Dynamics copy() {
    return new FiniteDynamics(plant, kernel, urns);
  }
}
