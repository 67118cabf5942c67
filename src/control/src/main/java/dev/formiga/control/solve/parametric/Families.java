package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Gmres;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.GaussianLaw;

/** The method for each family of laws. */
public final class Families {
  /** The vectors over states that a stationary design keeps while it solves for the long run. */
  public static final int ENDLESS_VECTORS = Gmres.DIRECTIONS;

  private Families() {}

  /** The projection for a family that restricts each state alone: free, bounds or a mixture. */
  public static Projection projection(Scenario scenario) {
    BlockedMoves blocked = scenario.plant().blockedMoves();
    if (scenario.family() instanceof Family.Bounds bounds)
      return new BoundsProjection(bounds, blocked);
    if (scenario.family() instanceof Family.Mixture mixture)
      return new MixtureProjection(scenario, mixture, blocked);
    if (scenario.family() instanceof Family.Free) return Projection.FREE;
    throw scenario.unsupported("controller", "this family", "Remove controller");
  }

  /** The solver for a {@link Family.Featured} family. It builds the model. */
  public static Solver solver(Scenario scenario) {
    Family.Featured family = (Family.Featured) scenario.family();
    if (scenario.plant().linearModel().isPresent())
      return new LinearFeatures(scenario, family.features());
    return new FeatureSolver(new FiniteMdp(scenario), family, AcceleratedDescent.MAX_PASSES);
  }

  /**
   * A Gaussian law for an equations plant as its design model sees it: each action is split
   * linearly between the neighbouring points of its grid. The sampler serves one thread.
   */
  public static FiniteSampler onGrid(GaussianLaw law) {
    return new GridSampler(law);
  }

  /**
   * For a plant with two actions, the least and the greatest probability of the second that the
   * family allows at a state. The least is above the greatest if it allows no law there.
   */
  public static double[] secondActionRange(Scenario scenario, int state) {
    if (scenario.family() instanceof Family.Bounds bounds) {
      double high = Math.min(bounds.max().get(1), 1 - bounds.min().get(0));
      return new double[] {
        Math.min(high, Math.max(bounds.min().get(1), 1 - bounds.max().get(0))), high
      };
    }
    if (!(scenario.family() instanceof Family.Mixture mixture)) return new double[] {0, 1};
    double[] range = {1, 0};
    for (double[] behaviour : MixtureProjection.behaviours(scenario, mixture.components(), state)) {
      range[0] = Math.min(range[0], behaviour[1]);
      range[1] = Math.max(range[1], behaviour[1]);
    }
    return range;
  }
}
