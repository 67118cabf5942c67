package dev.formiga.simulator;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SweepOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A trial for each of several values of one setting.
 *
 * <p>Each way to run it takes a function that makes the scenario for a value. All the scenarios are
 * made before the first trial, so that a bad value is refused at once.
 *
 * @param key the setting's dotted key in a scenario file. The short names {@code agents}, {@code
 *     truth.NAME}, {@code vary.NAME} and those of the faults are replaced by their full keys
 * @param values at least one
 */
public record Sweep(String key, List<String> values) {
  /** Does the slow parts of a sweep. Override them to show progress, or to time them. */
  public interface Runner {
    /** Designs a controller for a scenario. */
    default Design design(Scenario scenario) {
      return Synthesizer.synthesize(scenario);
    }

    /** Runs one of the trials. */
    default Outcome run(Trial trial) {
      return trial.run();
    }
  }

  /** Expands a short key. */
  public Sweep {
    if (values.isEmpty()) throw new IllegalArgumentException("a sweep needs at least one value");
    key = section(key) + key;
    values = List.copyOf(values);
  }

  private static String section(String key) {
    String head = key.split("\\.", 2)[0];
    if (head.equals("agents")) return "swarm.";
    if (List.of("faults", "vary", "truth").contains(head)) return "simulation.";
    boolean fault =
        Faults.KEYS.contains(head)
            && (!head.equals("sensor") || key.matches("sensor\\.(noise|bias|dropout)\\b.*"));
    return fault ? "simulation.faults." : "";
  }

  /** Designs one controller, or one for each value if the key matters to the design. */
  public SweepOutcome run(Function<String, Scenario> scenarioFor, Plan plan) {
    return run(scenarioFor, null, plan, new Runner() {});
  }

  /** Tries the given controller at every value. */
  public SweepOutcome run(
      Function<String, Scenario> scenarioFor, Controller controller, Plan plan) {
    return run(scenarioFor, controller, plan, new Runner() {});
  }

  /** Runs the trials through a runner. With no controller, the runner designs what is needed. */
  public SweepOutcome run(
      Function<String, Scenario> scenarioFor,
      @Nullable Controller controller,
      Plan plan,
      Runner runner) {
    List<Scenario> scenarios = values.stream().map(scenarioFor).toList();
    boolean designsAgain = controller == null && scenarios.stream().anyMatch(this::changesDesign);
    List<Outcome> outcomes = new ArrayList<>();
    Design design = null;
    for (Scenario scenario : scenarios) {
      Trial trial;
      if (controller != null) {
        trial = new Trial(scenario, controller, plan);
      } else {
        if (design == null || designsAgain) design = runner.design(scenario);
        trial = new Trial(scenario, design, plan);
      }
      Outcome outcome = runner.run(trial);
      outcomes.add(designsAgain ? outcome.withNote(designedAgainNote()) : outcome);
    }
    return new SweepOutcome(key, values, List.copyOf(outcomes), designsAgain);
  }

  /** Whether each value needs a controller of its own. */
  private boolean changesDesign(Scenario scenario) {
    List<Term> terms = scenario.objective().map(Objective::terms).orElse(List.of());
    return switch (key) {
      case "swarm.agents" ->
          scenario.swarm().shared() || terms.stream().anyMatch(Term::countsAgents);
      // A limit's margins depend on the meter and on the length of a run.
      case "simulation.feedback", "simulation.steps" ->
          terms.stream().anyMatch(term -> term.risk().isPresent());
      default -> !key.startsWith("simulation.");
    };
  }

  /** Says that each value had its own controller, and how to try one controller instead. */
  private String designedAgainNote() {
    String constant = "plant.constants.";
    return "The controller was designed again for each value, so each one knew its own "
        + key
        + (key.startsWith(constant)
            ? ". To try one controller on a plant that differs from its model, sweep truth."
                + key.substring(constant.length())
            : "")
        + ".";
  }
}
