package dev.formiga.simulator.context;

import dev.formiga.control.scenario.Scenario;

/** How many agents and plants each run has. */
public final class FleetSize {
  public final int agents;

  /** Whether all agents act on one plant. If not, each has its own. */
  public final boolean shared;

  public final int plants;

  FleetSize(Scenario scenario) {
    agents = (int) scenario.swarm().agents();
    shared = scenario.swarm().shared();
    plants = shared ? 1 : agents;
  }
}
