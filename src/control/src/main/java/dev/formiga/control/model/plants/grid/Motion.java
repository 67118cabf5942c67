package dev.formiga.control.model.plants.grid;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import java.util.List;

/** How a robot moves on a map. */
public enum Motion {
  /**
   * It steps to any of the four cells around it. With the probability {@code slip}, it does one of
   * the four other actions in place of the chosen one.
   */
  STEP(1, "stay", "north", "east", "south", "west"),

  /**
   * It has a heading, and drives forward or turns on the spot. With the probability {@code slip},
   * an action fails and the robot stays.
   */
  TURN(4, "stay", "forward", "left", "right");

  /** The variable {@code heading}, whose values run clockwise. */
  private static final Axis HEADING =
      Axis.named("heading", List.of("north", "east", "south", "west"));

  private final int headings;

  @SuppressWarnings("ImmutableEnumChecker") // A space never changes.
  private final NamedSpace actions;

  Motion(int headings, String... actions) {
    this.headings = headings;
    this.actions = new NamedSpace("action", List.of(actions));
  }

  /** The actions. */
  public NamedSpace actions() {
    return actions;
  }

  /** The number of ways that a robot can face in a cell. */
  int headings() {
    return headings;
  }

  /** The variables that a pose has after its row and its column. */
  List<Axis> axes() {
    return this == STEP ? List.of() : List.of(HEADING);
  }

  /** The heading in which a move goes, or −1 if it keeps the cell. */
  int direction(int heading, int move) {
    if (this == STEP) return move - 1;
    return move == 1 ? heading : -1;
  }

  int headingAfter(int heading, int move) {
    if (this == STEP || move < 2) return heading;
    return (heading + (move == 2 ? headings - 1 : 1)) % headings;
  }

  /** The probability that a move is made in place of a different one that was chosen. */
  double strayProbability(int move, double slip) {
    if (this == STEP) return slip / (actions.size() - 1);
    return move == 0 ? slip : 0;
  }
}
