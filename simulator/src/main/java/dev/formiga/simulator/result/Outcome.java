package dev.formiga.simulator.result;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a trial found. Its arrays are shared: do not change them.
 *
 * @param scenario the scenario that was simulated
 * @param controller the law that ran in it
 * @param setup how it was run
 * @param requirements in the scenario's order, then a failed one for each ideal that was deeply
 *     breached
 * @param breaches of what the ideals forbid, for each that had any
 * @param figures in the order to show them
 * @param series what happened at each step
 * @param distributions where the plants were, at a few steps
 * @param paths some plants' states, for animation
 * @param faults what was done to the fleet, and when
 * @param notes sentences that the user should read
 * @param classes of a mixed fleet, by name: each one's series, distributions and paths. The fleet
 *     then has only the series that concern it as a whole
 */
public record Outcome(
    Scenario scenario,
    Controller controller,
    Setup setup,
    List<RequirementResult> requirements,
    List<Breach> breaches,
    List<Figure> figures,
    List<Series> series,
    List<StateDistribution> distributions,
    SamplePaths paths,
    List<FaultInterval> faults,
    List<String> notes,
    Map<String, Outcome> classes) {
  /** Whether every requirement was met. */
  public boolean passed() {
    return failures().isEmpty();
  }

  /** The requirements that were not met. */
  public List<RequirementResult> failures() {
    return requirements.stream().filter(verdict -> !verdict.met()).toList();
  }

  /** The requirements that were not met, or that have no bound. */
  public List<RequirementResult> notShown() {
    return requirements.stream().filter(verdict -> !verdict.isShown()).toList();
  }

  /** What the requirements come to. A trial that passed is a go only if each one has a bound. */
  public Conclusion conclusion() {
    if (requirements.isEmpty()) return Conclusion.NONE;
    if (!passed()) return Conclusion.NO_GO;
    return notShown().isEmpty() ? Conclusion.GO : Conclusion.TOO_FEW_RUNS;
  }

  /** A copy with one more note. */
  public Outcome withNote(String note) {
    return new Outcome(
        scenario,
        controller,
        setup,
        requirements,
        breaches,
        figures,
        series,
        distributions,
        paths,
        faults,
        Stream.concat(notes.stream(), Stream.of(note)).toList(),
        classes);
  }

  /** The figure with this name, if the trial has it. */
  public Optional<Figure> find(String name) {
    return figures.stream().filter(figure -> figure.name().equals(name)).findFirst();
  }

  /** The figure with this name, which the trial must have. */
  public Figure figure(String name) {
    return find(name).orElseThrow(() -> new NoSuchElementException("no figure " + name));
  }
}
