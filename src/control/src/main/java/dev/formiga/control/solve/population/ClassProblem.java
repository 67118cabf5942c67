package dev.formiga.control.solve.population;

import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.parametric.Families;

/**
 * One class of agents, as the solver of prices takes it. All classes have the same schedule.
 *
 * @param mdp one agent's own problem, with its effort, and with none of the objective's terms
 * @param projection its family of laws
 * @param agents how many agents the class has
 */
public record ClassProblem(FiniteMdp mdp, Projection projection, long agents) {
  static ClassProblem of(AgentClass each) {
    return new ClassProblem(
        new FiniteMdp(each.scenario().forOneAgent()),
        Families.projection(each.scenario()),
        each.agents());
  }
}
