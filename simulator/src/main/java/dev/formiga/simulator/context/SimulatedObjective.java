package dev.formiga.simulator.context;

import dev.formiga.control.model.Reference;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.moments.MomentProblem;
import dev.formiga.control.solve.population.FleetProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The terms by which a trial judges its fleet. What they want comes from the scenario as it was
 * written, whatever the true plant is like.
 */
public final class SimulatedObjective {
  /** The terms, of which there are none if the scenario has no objective. */
  public final List<BoundTerm> terms;

  /** The position of the term whose output feedback steers, or −1. */
  public final int steered;

  /** Whether that term's reference arrives live, so that the design did not know it. */
  public final boolean hasLiveReference;

  /** Takes the scenario as it was written, and as it is with its true constants. */
  SimulatedObjective(Scenario written, Scenario truth) {
    Optional<Objective> objective = written.objective();
    List<BoundTerm> bound = new ArrayList<>(objective.isPresent() ? termsOf(written) : List.of());
    steered = objective.map(given -> given.steered().orElse(-1)).orElse(-1);
    Optional<Reference> live = truth.simulation().reference();
    hasLiveReference = live.isPresent();
    live.ifPresent(reference -> bound.set(steered, bound.get(steered).following(reference)));
    // Baselines are computed now, on all cores, and not by whichever run first needs one.
    bound.forEach(BoundTerm::baseline);
    terms = List.copyOf(bound);
  }

  private static List<BoundTerm> termsOf(Scenario scenario) {
    return scenario.population().isContinuous()
        ? new MomentProblem(scenario).terms()
        : FleetProblem.of(scenario).terms();
  }

  /** Whether some term needs to know how many plants are in each state. */
  public boolean countsStates() {
    return terms.stream().anyMatch(term -> term.groups().isPresent());
  }

  /** Whether some term adds to the cost. A limit does not. */
  public boolean hasLosses() {
    return terms.stream()
        .flatMap(term -> term.loss().moves().stream())
        .anyMatch(loss -> loss.size() > 0 && loss.limit().isEmpty());
  }

  /** Whether there is an output for feedback to steer. */
  public boolean isSteered() {
    return steered >= 0;
  }

  /** What that output should be at one of the scenario's moves. It is NaN if nothing is wanted. */
  public double reference(int move) {
    return Objects.requireNonNull(terms.get(steered).levels().get("reference"))[move];
  }
}
