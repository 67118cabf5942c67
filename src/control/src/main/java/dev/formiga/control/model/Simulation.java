package dev.formiga.control.model;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.Node;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A scenario's {@code simulation}: how the world differs from the model, and what must hold.
 *
 * @param vary for some constants, the v of a factor Uniform(1 − v, 1 + v) drawn for each plant
 * @param requirements in the file's order
 * @param runs how many runs to judge by, or 0 if it does not say
 * @param steps how long a run lasts, or 0 if it does not say
 * @param feedback whether the broadcaster corrects a fleet that tracks a signal
 * @param reference the signal that arrives live, if it is not the one that the design knew
 */
public record Simulation(
    Map<String, Double> vary,
    Faults faults,
    List<Requirement> requirements,
    int runs,
    int steps,
    boolean feedback,
    Optional<Node> reference) {
  /** A world just like the model, with no requirements. */
  public static final Simulation PLAIN =
      new Simulation(Map.of(), Faults.NONE, List.of(), 0, 0, true, Optional.empty());

  /** The most runs in a trial. */
  public static final int MOST_RUNS = 10_000_000;

  /** Something that a trial must show. */
  public sealed interface Requirement {
    /** The figure's name, or the user's name for a condition. */
    String name();

    /** Where it stands in the scenario. */
    Node node();
  }

  /** An upper limit on a figure. */
  public record Limit(String name, Node node, double most) implements Requirement {}

  /**
   * A condition that must be 0 for every plant at every step.
   *
   * @param condition bound to the state's variables, the action's, then t
   * @param namesAction whether it reads an action variable
   */
  public record Never(String name, Node node, Expression condition, boolean namesAction)
      implements Requirement {}

  /** The conditions among the requirements, in order. */
  public List<Never> conditions() {
    return requirements.stream().filter(Never.class::isInstance).map(Never.class::cast).toList();
  }

  /** Whether a requirement limits the figure. */
  public boolean limits(String figure) {
    return requirements.stream()
        .anyMatch(rule -> rule instanceof Limit && rule.name().equals(figure));
  }

  /**
   * The signal that a fleet with a track objective must follow: the live one, or else the planned.
   */
  public Optional<Reference> signal(Scenario scenario) {
    if (scenario.objective().orElse(null) instanceof Objective.Track track) {
      return Optional.of(
          reference
              .map(node -> Reference.read(node, scenario.plant(), scenario.schedule()))
              .orElse(track.reference()));
    }
    if (reference.isEmpty()) return Optional.empty();
    throw reference
        .get()
        .error("simulation.reference needs a track objective", "Add one, or remove it");
  }

  /** Refuses what does not fit the rest of the scenario. */
  public void check(Scenario scenario) {
    var unused = signal(scenario);
    List<String> readings = new ArrayList<>(scenario.plant().states().variables());
    scenario.sensors().ifPresent(sensors -> readings.addAll(sensors.names()));
    if (scenario.objective().orElse(null) instanceof Objective.Track) readings.add("output");
    for (Node error : new @Nullable Node[] {faults.sensing().noise(), faults.sensing().bias()}) {
      if (error != null && error.isMap()) error.allow(readings);
    }
    Objective objective = scenario.objective().orElse(null);
    for (Requirement rule : requirements) {
      if (!(rule instanceof Limit)) continue;
      if (rule.name().equals("tracking_rms") && !(objective instanceof Objective.Track)) {
        throw rule.node()
            .error(
                "tracking_rms needs a track objective",
                "To limit a variable's distance from its ideal mean, write NAME_rms");
      }
      if (rule.name().equals("total_variation") && !(objective instanceof Objective.Density)) {
        throw rule.node()
            .error("total_variation needs a density objective", "Add one, or limit cost");
      }
    }
  }
}
