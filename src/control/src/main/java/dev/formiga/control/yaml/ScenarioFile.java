package dev.formiga.control.yaml;

import dev.formiga.control.scenario.ReplanTiming;
import dev.formiga.control.scenario.Scenario;
import java.nio.file.Path;

/** A scenario's YAML before it is checked, in which single values can be changed by their keys. */
public final class ScenarioFile {
  private final Node root;

  ScenarioFile(Node root) {
    this.root = root;
  }

  Node root() {
    return root;
  }

  /** Reads a file of YAML. */
  public static ScenarioFile read(Path file) {
    return new ScenarioFile(Node.read(file));
  }

  /** Reads YAML text as if it were in the given file, which need not exist. */
  public static ScenarioFile parse(Path file, String yaml) {
    return new ScenarioFile(Node.parse(file, yaml));
  }

  /**
   * The YAML that a scenario was read from.
   *
   * @throws dev.formiga.control.io.InputException if the scenario was built or changed in code
   */
  public static ScenarioFile of(Scenario scenario) {
    if (!scenario.isVariant() && scenario.location() instanceof Node root)
      return new ScenarioFile(root);
    throw scenario
        .location()
        .error(
            "a scenario that was built or changed in code has no keys to change",
            "Use its builder");
  }

  /** Whether the top of the file has the key. */
  public boolean has(String key) {
    return root.has(key);
  }

  /** A copy in which a dotted key, such as {@code swarm.agents}, has the given value. */
  public ScenarioFile with(String dottedKey, String value) {
    return new ScenarioFile(root.with(dottedKey, value));
  }

  /**
   * Checks the keys, reads the files that they name, and gives the scenario.
   *
   * @throws dev.formiga.control.io.InputException with every problem that one pass can find
   */
  public Scenario toScenario() {
    return ScenarioReader.read(root);
  }

  /**
   * The scenario as a live planner reads it at a step of a run. It has no events, and its series
   * need not cover any earlier step.
   *
   * @throws dev.formiga.control.io.InputException as {@link #toScenario} does
   */
  public Scenario toScenarioFrom(long step) {
    return ScenarioReader.readFrom(EventsReader.withoutEvents(root), step);
  }

  /**
   * When its plans begin. This reads no other file.
   *
   * @throws dev.formiga.control.io.InputException if it has no {@code replan}
   */
  public ReplanTiming replanTiming() {
    return ReplanReader.timing(root);
  }
}
