package dev.formiga.control.expr;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.series.StepSeries;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.expr.Expression;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A named input that is known ahead. It depends on nothing but t, constants and other signals.
 *
 * @param formula what the name stands for
 * @param series the numbers behind the formula, or null if the user wrote an expression
 */
public record Signal(String name, Formula formula, @Nullable StepSeries series) {
  private static final List<String> SLOTS = List.of("t");
  private static final Pattern T = Pattern.compile("(?<![\\p{L}\\p{Nd}_])t(?![\\p{L}\\p{Nd}_])");

  /** The signal that an expression gives. */
  public static Signal of(String name, Formula formula) {
    return new Signal(name, formula, null);
  }

  /** The signal that a series gives. It refuses a step that the series does not cover. */
  public static Signal of(String name, Location at, StepSeries series) {
    Lookup lookup = new Lookup(series::at, new Expression.Variable("t", -1));
    return new Signal(name, new Formula(at, name, lookup, null), series);
  }

  /** The signal that a function of the step gives. It refuses a value that is not finite. */
  public static Signal computed(String name, Location at, IntToDoubleFunction byStep) {
    return of(name, at, step -> Checks.finite(at, byStep.applyAsDouble((int) step)));
  }

  /** Whether its value may differ from step to step. */
  public boolean changesWithTime(Scope scope) {
    return formula.uses("t", scope);
  }

  /** Its value at each step. A formula that names the state or the action is refused. */
  public IntToDoubleFunction byStep(Scope scope) {
    Expression bound = formula.bind(SLOTS, scope);
    return step -> bound.evaluate(new double[] {step});
  }

  /** Its values at steps 0 to {@code last}, with NaN for those that it does not cover. */
  public double[] values(Scope scope, int last) {
    IntToDoubleFunction byStep = byStep(scope);
    double[] values = new double[last + 1];
    for (int step = 0; step <= last; step++) {
      try {
        values[step] = byStep.applyAsDouble(step);
      } catch (InputException uncovered) {
        values[step] = Double.NaN;
      }
    }
    return values;
  }

  /**
   * This signal with its names looked up once and for all, so that it can replace one that it
   * names, as {@code outside + 3} replaces {@code outside}.
   */
  public Signal fixedIn(Scope scope) {
    if (series != null) return this;
    IntToDoubleFunction byStep = byStep(scope);
    Location at = formula.location();
    if (changesWithTime(scope)) return computed(name, at, byStep);
    return of(name, Formula.parse(Double.toString(Checks.finite(at, byStep.applyAsDouble(0))), at));
  }

  /** The signal of this name that a series gives. */
  public Signal withSeries(StepSeries other) {
    return of(name, formula.location(), other);
  }

  /** This signal for a run whose step 0 is at another time, in seconds since 1970. */
  public Signal startingAt(double time) {
    return series == null ? this : withSeries(series.startingAt(time));
  }

  /**
   * This signal for a t that runs on, while the signal starts again after so many steps. At t = 0
   * it is at step {@code first} of its cycle.
   */
  public Signal repeatingEvery(int steps, int first) {
    StepSeries cycle = series;
    if (cycle != null) return withSeries(step -> cycle.at((step + first) % steps));
    String text = T.matcher(formula.text()).replaceAll("mod(t + " + first + ", " + steps + ")");
    return of(name, Formula.parse(text, formula.location()));
  }
}
