package dev.formiga.control.model.plants.mixed;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.space.Space;

/**
 * Stands for the plant in the scenario of a mixed fleet, where each class has its own. It holds the
 * signals that the classes share, and refuses whatever needs states or actions.
 *
 * @param location where the classes are stated
 */
public record MixedPlant(Location location, Scope scope) implements Plant {
  @Override
  public String type() {
    return "mixed";
  }

  @Override
  public boolean isMixed() {
    return true;
  }

  @Override
  public Plant withScope(Scope other) {
    return new MixedPlant(location, other);
  }

  @Override
  public Space states() {
    throw refusal();
  }

  @Override
  public Space actions() {
    throw refusal();
  }

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    throw refusal();
  }

  private InputException refusal() {
    return location.error(
        "this needs one plant, and the fleet has a plant for each class",
        "Use the scenario of one class");
  }
}
