package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepEquations;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.space.Axis;
import java.util.Objects;
import java.util.Optional;

/** A plant of equations with no grid, whose scenario gives every variable a range. */
final class EquationsPathModel implements PathModel {
  private final Plant plant;
  private final Location location;
  private final GridlessIdeals ideals;
  private final int n;

  EquationsPathModel(Scenario scenario) {
    plant = scenario.plant();
    location = scenario.location().near("plant");
    ideals = GridlessIdeals.of(plant, scenario.ideals());
    n = plant.states().dimension();
  }

  @Override
  public StepEquations equations() {
    return plant.stepEquations().orElseThrow();
  }

  @Override
  public PathIdeal state() {
    return ideals.state();
  }

  @Override
  public PathIdeal action() {
    return ideals.action();
  }

  @Override
  public Optional<IdealNormals> move() {
    return Optional.ofNullable(ideals.move());
  }

  @Override
  public Axis axis(int entry) {
    return Objects.requireNonNull(
        entry < n ? plant.states().axis(entry) : plant.actions().axis(entry - n));
  }

  @Override
  public boolean statesRanges() {
    return true;
  }

  /** It refuses a std that no normal can have. */
  @Override
  public StepNoise noiseAt(DifferentiableStep step, double[] point, int substeps) {
    StepNoise noise = step.noise(point, substeps);
    int t = (int) point[step.width()];
    for (int v = 0; v < n; v++) {
      double std = noise.faultyStd(v);
      if (std == 0) continue;
      Location at = location.near("next").near(axis(v).name()).near("std");
      throw at.error(
          at.path() + " is " + Numbers.show(std) + " at step " + t + " of the path",
          "Keep it finite, and at or above 0");
    }
    return noise;
  }

  @Override
  public double logActionWidth(double[] point) {
    double sum = 0;
    for (int i = 0; i < plant.actions().dimension(); i++) sum += ideals.action().logWidth(i, point);
    return sum;
  }

  @Override
  public double stateWidths(double[] point, StepNoise noise) {
    double[] arrival = ideals.slotsOfArrival(point);
    double sum =
        AffineStageCost.widths(ideals.arrival(), v -> ideals.arrival().logWidth(v, arrival), noise);
    // An ideal for the move is charged before the noise, so no later value holds this part.
    IdealNormals move = ideals.move();
    for (int v = 0; move != null && v < n; v++)
      sum += noise.covariance().get(v, v) / (2 * Math.pow(move.std(v, arrival), 2));
    return sum;
  }
}
