package dev.formiga.control.model.objective;

import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Reference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** One term of an objective, as a scenario states it. */
public interface Term {
  /** Its type, as a scenario names it. */
  String type();

  /** Where it stands, its name and its first step. */
  TermHeader header();

  /** The figures by which a simulation shows how well it is met. */
  List<ObjectiveFigure> figures();

  /** Refuses this term if it does not fit a fleet. It builds nothing large. */
  void require(Population population);

  /** Whether it is met by rehearsing a fleet. Such a term has no prices of its own. */
  default boolean isRehearsed() {
    return false;
  }

  /** This term for a fleet. */
  BoundTerm bind(Population population, Baseline baseline);

  /** Whether the solver can meet it within a family of laws. */
  default boolean supports(Family family) {
    return true;
  }

  /** The output that it is about. Any other term is about the agents' states. */
  default Optional<TermOutput> output() {
    return Optional.empty();
  }

  /** The signal towards which feedback steers its {@link #output}, if there is one. */
  default Optional<Reference> reference() {
    return Optional.empty();
  }

  /**
   * The chance with which a run of the finite fleet may pass its {@link #levels}, if it has one.
   */
  default OptionalDouble risk() {
    return OptionalDouble.empty();
  }

  /** Its series over the steps, by key. */
  default Map<String, Reference> levels() {
    return Map.of();
  }

  /** Whether {@code ideal.state} is its target, and so is not each agent's own ideal. */
  default boolean targetsIdealState() {
    return false;
  }

  /** The spread over the states that it asks for, if it states one of its own. */
  default Optional<Distribution> target() {
    return Optional.empty();
  }

  /** Whether the best law depends on the number of agents. */
  boolean countsAgents();
}
