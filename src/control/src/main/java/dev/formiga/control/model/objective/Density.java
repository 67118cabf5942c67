package dev.formiga.control.model.objective;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.Objects;
import java.util.Optional;

/**
 * Spreads the population as {@code ideal.state}, at a loss of Σ_{t ≥ from} D(μ_t ‖ S_t).
 *
 * @param from the first step that counts, from 1 to the horizon
 */
public record Density(Location location, int from) implements Objective {
  static final ObjectiveFigure FIGURE =
      new ObjectiveFigure(
          "density",
          "total_variation",
          "distance from the wanted density at the last step",
          ObjectiveFigure.OverRun.LAST,
          Optional.of("total variation"),
          "Add one, or limit cost");

  @Override
  public void requireSteps(int horizon) {
    if (from <= horizon) return;
    throw location
        .near("from")
        .error(
            "objective.from is " + from + ", after the last step",
            "Give a step from 1 to " + horizon);
  }

  @Override
  public boolean supports(Family family) {
    return family instanceof Family.Free || family instanceof Family.Bounds;
  }

  @Override
  public void requireIdeals(Ideals.Finite ideals) {
    Distribution state = ideals.state();
    if (state == null)
      throw location.error(
          "a density objective has no target", "Give the wanted distribution as ideal.state");
    if (!ideals.conditional()) return;
    throw state
        .location()
        .error(
            "a density's target that names the step before or the action is not supported",
            "Use only the state's variables and t");
  }

  @Override
  public PopulationLoss loss(HorizonModel model, Ideals.Finite ideals) {
    return new DensityLoss(model, Objects.requireNonNull(ideals.state()), from);
  }

  @Override
  public ObjectiveFigure figure() {
    return FIGURE;
  }

  /** The value is the total variation ½ Σ|μ − S|. */
  @Override
  public Score score(FleetStep fleet) {
    double overlap = 0;
    double divergence = 0;
    for (int i = 0; i < fleet.occupied(); i++) {
      double share = fleet.counts()[i] / fleet.plants();
      double wanted = fleet.target()[fleet.states()[i]];
      overlap += Math.min(share, wanted);
      divergence += share * Math.log(share / wanted);
    }
    return new Score(fleet.t() >= from ? divergence : 0, Math.max(0, 1 - overlap));
  }

  @Override
  public Optional<Integer> firstTargetStep() {
    return Optional.of(from);
  }
}
