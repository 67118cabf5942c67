package dev.formiga.simulator.context;

import dev.formiga.control.scenario.Scenario;

/** How many agents and plants of one class each run has. */
public final class FleetSize {
  public final int agents;

  /** Whether all agents act on one plant. If not, each has its own. */
  public final boolean shared;

  public final int plants;

  /** The plants of all the classes. */
  public final int fleetPlants;

  FleetSize(Scenario scenario, Scenario fleet) {
    agents = (int) scenario.swarm().agents();
    shared = scenario.swarm().shared();
    plants = shared ? 1 : agents;
    fleetPlants = shared ? 1 : (int) fleet.swarm().agents();
  }

  /** The class's share of the fleet. */
  public double share() {
    return (double) plants / fleetPlants;
  }
}
