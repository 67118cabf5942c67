package dev.formiga.control.model.objective;

import dev.formiga.control.io.Location;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What every term of an objective states.
 *
 * @param name what requirements and messages call it, if it has a name
 * @param from the first step that counts, if that is not the first at which its quantity exists
 */
public record TermHeader(Location location, Optional<String> name, OptionalInt from) {
  /** Checks the name. */
  public TermHeader {
    if (name.isPresent() && !name.get().matches("[\\p{L}_][\\p{L}\\p{N}_]*")) {
      throw location
          .near("name")
          .error(
              "\"" + name.get() + "\" cannot be the name of a term",
              "Use letters, digits and underscores, and begin with a letter");
    }
  }

  /** A term with no name, which counts at every step. */
  public TermHeader(Location location) {
    this(location, Optional.empty(), OptionalInt.empty());
  }

  /**
   * The first move that counts.
   *
   * @param firstStep the step to which move 0 belongs: 0 for a quantity that names the action, and
   *     1 for any other
   */
  public int firstMove(int firstStep, Population population) {
    if (from.isEmpty()) return 0;
    Location at = location.near("from");
    if (population.schedule().isEndless())
      throw at.error(at.path() + " has no meaning without a last step", "Remove it");
    int last = population.moves() - 1 + firstStep;
    if (from.getAsInt() <= last) return Math.max(0, from.getAsInt() - firstStep);
    throw at.error(
        at.path() + " is " + from.getAsInt() + ", after the last step",
        "Give a step from " + firstStep + " to " + last);
  }
}
