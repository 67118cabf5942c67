package dev.formiga.control.model;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The wanted mean output at steps 1 to T. */
public final class Reference {
  private final Location location;
  private final double[] values;
  private final Optional<Formula> formula;

  private Reference(Location location, double[] values, Optional<Formula> formula) {
    for (int i = 0; i < values.length; i++) {
      if (!Double.isFinite(values[i])) {
        throw location.error(
            location.path() + " is " + Numbers.show(values[i]) + " at t=" + (i + 1),
            "Make it finite from t=1 to " + values.length);
      }
    }
    this.location = location;
    this.values = values;
    this.formula = formula;
  }

  /** The reference that has a value for each step from 1 to T. */
  public static Reference of(double[] values, Location at) {
    return new Reference(at, values.clone(), Optional.empty());
  }

  /** The reference that an expression of t and the plant's constants gives. */
  public static Reference of(Formula formula, Plant plant, int horizon) {
    Expression expression = formula.bind(List.of("t"), plant.scope());
    double[] values = new double[horizon];
    Arrays.setAll(values, i -> expression.evaluate(new double[] {i + 1}));
    return new Reference(formula.location(), values, Optional.of(formula));
  }

  /** This reference for a plant that differs in the values of its constants. */
  Reference withConstantsOf(Plant plant) {
    return formula.map(given -> of(given, plant, values.length)).orElse(this);
  }

  /** Where it stands in the scenario. */
  public Location location() {
    return location;
  }

  /** Refuses this reference unless it has a value for each step of the horizon. */
  public void requireSteps(int horizon) {
    Checks.count(location, values.length, horizon);
  }

  /** The wanted mean output at step t ≥ 1. Past the horizon it repeats, as a schedule may. */
  public double at(long t) {
    return values[Math.floorMod(t - 1, values.length)];
  }
}
