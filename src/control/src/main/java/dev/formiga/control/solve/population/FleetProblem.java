package dev.formiga.control.solve.population;

import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.scenario.Scenario;
import java.util.List;

/**
 * A scenario's classes of agents, and its objective's terms bound to them. The design, feedback and
 * the simulator all take their references, baselines and limits from here.
 */
public record FleetProblem(
    Scenario scenario, Population population, List<ClassProblem> classes, List<BoundTerm> terms) {
  /** The problem of a scenario whose plant is finite. It need not have an objective. */
  public static FleetProblem of(Scenario scenario) {
    Population population = scenario.population();
    List<ClassProblem> classes = scenario.classes().stream().map(ClassProblem::of).toList();
    List<BoundTerm> terms =
        scenario
            .objective()
            .map(
                objective ->
                    objective.bind(
                        population,
                        new IdealActionBaseline(classes, IdealActionBaseline.carried(scenario))))
            .orElse(List.of());
    return new FleetProblem(scenario, population, classes, terms);
  }

  /** Each term's loss. */
  List<PopulationLoss> losses() {
    return terms.stream().map(BoundTerm::loss).toList();
  }
}
