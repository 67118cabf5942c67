package dev.formiga.control;

import dev.formiga.control.family.Families;
import dev.formiga.control.plant.Plant;
import dev.formiga.control.scenario.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.Thresholds;

/** The memory that a design will need, from the scenario's sizes alone. */
public final class Footprint {
  /** The entropies, the two costs, ln C, the plant's own tables and a working law. */
  private static final double BYTES_PER_PAIR = 48;

  private static final double BYTES_PER_STATE = 64;
  private static final double BYTES_PER_STEP = 100;

  private Footprint() {}

  /** About how many bytes synthesis needs if the law changes at every step. */
  public static double bytes(Scenario scenario) {
    Plant plant = scenario.plant();
    double steps = scenario.schedule().steps();
    double states = plant.states().size();
    double actions = plant.actions().size();
    double model = (BYTES_PER_PAIR * actions + BYTES_PER_STATE) * states + BYTES_PER_STEP * steps;
    if (states == 0) {
      double m = plant.actions().dimension();
      double width = plant.states().dimension() + 1 + m;
      return model + 8 * width * (20 * width + steps * m);
    }
    if (scenario.family() instanceof Family.Featured family)
      return model + features(scenario, family);
    // An objective keeps each step's law, its change and its stored form, and about 16 vectors.
    if (scenario.objective().isPresent())
      return model + steps * (states * (20 * actions + 128) + 64 * actions);
    return model + steps * 4 * states * Thresholds.width(plant.actions().size());
  }

  private static double features(Scenario scenario, Family.Featured family) {
    Plant plant = scenario.plant();
    boolean gaussian = family instanceof Family.Gaussian;
    double steps = scenario.schedule().steps();
    double vectors =
        12.0 * plant.actions().size()
            + (scenario.schedule().isEndless() ? Families.ENDLESS_VECTORS : steps);
    double table = family.features().size() * (gaussian ? 1.0 : plant.actions().size());
    double parameters =
        (family.features().size() + 2.0) * (gaussian ? plant.actions().dimension() : 1);
    return 8
        * (plant.states().size() * (vectors + table) + parameters * (4 * steps + 40 * parameters));
  }
}
