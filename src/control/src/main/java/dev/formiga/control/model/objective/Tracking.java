package dev.formiga.control.model.objective;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.output.StateOutput;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.Optional;

/** Makes the mean output follow a signal, at a loss of weight/2 · Σ (μ_t·output − reference_t)². */
public final class Tracking implements Objective {
  static final ObjectiveFigure FIGURE =
      new ObjectiveFigure(
          "track",
          "tracking_rms",
          "RMS error of the fleet's mean output",
          ObjectiveFigure.OverRun.RMS,
          Optional.empty(),
          "To limit a variable's distance from its ideal mean, write NAME_rms");

  final StateOutput output;
  final Reference reference;
  final double weight;
  private final Location location;

  /** The objective that stands at a location, with a weight above 0. */
  public Tracking(Location location, StateOutput output, Reference reference, double weight) {
    this.location = location;
    this.output = output;
    this.reference = reference;
    this.weight = weight;
  }

  @Override
  public Location location() {
    return location;
  }

  @Override
  public void requireSteps(int horizon) {
    reference.requireSteps(horizon);
  }

  @Override
  public boolean supports(Family family) {
    return family instanceof Family.Free;
  }

  @Override
  public void requireIdeals(Ideals.Finite ideals) {
    Distribution state = ideals.state();
    if (state == null) return;
    throw state
        .location()
        .error(
            "ideal.state with a track objective is not supported",
            "Remove it, and keep agents in bounds with cost or forbid in ideal.action");
  }

  @Override
  public PopulationLoss loss(HorizonModel model, Ideals.Finite ideals) {
    return new TrackingLoss(model, this);
  }

  @Override
  public ObjectiveFigure figure() {
    return FIGURE;
  }

  @Override
  public Score score(FleetStep fleet) {
    double error = fleet.meanOutput() - fleet.reference();
    return new Score(weight / 2 * error * error, error);
  }

  @Override
  public Optional<StateOutput> output() {
    return Optional.of(output);
  }

  @Override
  public Optional<Reference> reference() {
    return Optional.of(reference);
  }

  @Override
  public Objective withConstantsOf(Plant plant) {
    return new Tracking(location, output.withConstantsOf(plant), reference, weight);
  }
}
