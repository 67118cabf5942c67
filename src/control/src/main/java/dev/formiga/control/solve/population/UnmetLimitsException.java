package dev.formiga.control.solve.population;

import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * No law meets all the limits, or none was found that does. It says by when they conflict, and how
 * far they must give way.
 */
public final class UnmetLimitsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * A side of a limit that takes part in the conflict.
   *
   * @param term its position among the terms
   * @param change what must be added to it at every move, in the units of its statistic: above 0
   *     for a max, and below 0 for a min
   */
  record Relaxation(int term, double change) {}

  private final transient IntSupplier move;
  private final boolean isInLongRun;
  private final boolean isProved;
  private final transient List<Relaxation> relaxations;

  UnmetLimitsException(IntSupplier move, boolean isInLongRun, List<Relaxation> relaxations) {
    this(move, isInLongRun, true, relaxations);
  }

  UnmetLimitsException(
      IntSupplier move, boolean isInLongRun, boolean isProved, List<Relaxation> relaxations) {
    super("the limits cannot all hold");
    this.move = move;
    this.isInLongRun = isInLongRun;
    this.isProved = isProved;
    this.relaxations = relaxations;
  }

  /**
   * The refusal of limits that only a law with no features was found to keep, to throw.
   *
   * @param loosening the advice on how far they must give way
   */
  public static InputException ofWeights(Location at, String when, String loosening) {
    return at.error(
        "no weights were found that keep the limits "
            + when
            + ", although a law with no features can",
        "Add features, remove controller, or " + loosening);
  }

  /** The first move by which the limits cannot all hold. Each call may search for it at length. */
  int move() {
    return move.getAsInt();
  }

  /** Whether that move is one of a cycle that repeats for ever, whatever the fleet starts from. */
  boolean isInLongRun() {
    return isInLongRun;
  }

  /** Whether no law at all meets the limits. Otherwise a search has found no weights that do. */
  boolean isProved() {
    return isProved;
  }

  /** The least changes, in proportion to each limit's size, with which all of them can be met. */
  List<Relaxation> relaxations() {
    return relaxations;
  }
}
