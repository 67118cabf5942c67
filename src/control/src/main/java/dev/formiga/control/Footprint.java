package dev.formiga.control;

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
    double pairs = states * plant.actions().size();
    double n = plant.states().dimension();
    double m = plant.actions().dimension();
    if (states == 0)
      return 8 * (20 * (n + m) * (n + m) + steps * m * (n + 1 + m)) + BYTES_PER_STEP * steps;
    double perStep = 4 * states * Thresholds.width(plant.actions().size());
    if (scenario.family() instanceof Family.Featured) perStep = 32 * states;
    if (scenario.objective().isPresent()) perStep += 8 * pairs;
    return BYTES_PER_PAIR * pairs + BYTES_PER_STATE * states + steps * (perStep + BYTES_PER_STEP);
  }
}
