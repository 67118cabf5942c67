package dev.formiga.control.scenario;

/**
 * One kind of agent in a fleet.
 *
 * @param name an empty text for the one class of a scenario that names none
 * @param scenario its plant, ideals, costs, outputs and number of agents, on the fleet's schedule
 */
public record AgentClass(String name, Scenario scenario) {
  /** How many agents it has. */
  public long agents() {
    return scenario.swarm().agents();
  }
}
