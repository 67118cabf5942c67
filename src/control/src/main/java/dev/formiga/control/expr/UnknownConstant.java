package dev.formiga.control.expr;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;

/** A constant that a fit looks for between two limits. Everything else takes its guess. */
public record UnknownConstant(
    String name, double guess, double min, double max, Location location) {
  /** Refuses limits that leave no room, and a guess outside them. */
  public UnknownConstant {
    if (!(min < max && Double.isFinite(max - min)))
      throw location.error(
          location.path() + " has min " + Numbers.show(min) + " and max " + Numbers.show(max),
          "Give finite limits with min below max, or a plain number if the constant is known");
    Checks.within(location.near("guess"), guess, min, max);
  }
}
