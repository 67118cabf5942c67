package dev.formiga.control.solve.moments;

import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.ContinuousDensity;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.population.ClassProblem;
import dev.formiga.control.solve.population.FiniteClasses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A fleet of agents with continuous states, and its objective's terms bound to it. */
public final class MomentProblem {
  final Fleet fleet;

  /** The other classes, if some have a finite set of states. */
  final Optional<FiniteClasses> finite;

  private final List<BoundTerm> terms;

  /** The terms that are about an output. */
  final List<BoundTerm> priced;

  final List<ContinuousDensity> densities;

  /** The outputs of the priced terms, and then the scenario's named outputs. */
  final List<FleetOutput> outputs = new ArrayList<>();

  /** The problem of a scenario that has an objective, and some class with continuous states. */
  public MomentProblem(Scenario scenario) {
    fleet = new Fleet(scenario);
    finite = FiniteClasses.of(scenario);
    terms =
        scenario
            .objective()
            .orElseThrow()
            .bind(scenario.population(), new IdealActionOutputs(fleet, finite));
    priced = terms.stream().filter(term -> term.output().isPresent()).toList();
    densities = terms.stream().flatMap(term -> term.ofPoints().stream()).toList();
    for (BoundTerm term : priced)
      outputs.add(FleetOutput.of(term.output().orElseThrow().stated(), fleet));
    for (NamedOutput output : scenario.outputs())
      outputs.add(FleetOutput.named(output.name(), fleet));
  }

  /** The objective's terms. */
  public List<BoundTerm> terms() {
    return terms;
  }

  /** The classes that have a finite set of states, in the scenario's order. */
  public List<ClassProblem> finiteClasses() {
    return finite.map(FiniteClasses::classes).orElse(List.of());
  }

  /** The plan of some choice of draws. */
  MomentPlan plan(Stretch stretch, MomentPlan.Choice choice) {
    return new MomentPlan(
        fleet, stretch, outputs.subList(0, priced.size()), densities, choice, null);
  }
}
