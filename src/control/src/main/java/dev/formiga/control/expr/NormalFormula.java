package dev.formiga.control.expr;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import java.util.Arrays;
import java.util.List;

/** A scenario's {@code {mean, std}}. With a std of 0 the value is certain. */
public record NormalFormula(Formula mean, Formula std) {
  /** Parses the two expressions of the normal at a location. */
  public static NormalFormula parse(String mean, String std, Location at) {
    return new NormalFormula(
        Formula.parse(mean, at.near("mean")), Formula.parse(std, at.near("std")));
  }

  /** Refuses values of the mean and std, computed at the slots, that no normal can have. */
  public void check(
      double meanValue, double stdValue, List<String> slots, double[] at, Scope scope) {
    if (!Double.isFinite(meanValue))
      throw undefined(mean, meanValue, slots, at, scope, "Make it finite on the whole grid");
    if (!(stdValue >= 0 && Double.isFinite(stdValue)))
      throw undefined(std, stdValue, slots, at, scope, "Make it 0 or more on the whole grid");
  }

  /** Whether a number can be the std of an ideal, which must have a density. */
  public static boolean isIdealStd(double value) {
    return value > 0 && Double.isFinite(value);
  }

  /**
   * Refuses a value of the std, computed at the slots, that no ideal can have.
   *
   * @param where why that point matters, as in "on the path"
   */
  public void checkIdealStd(
      double value, List<String> slots, double[] at, Scope scope, String where) {
    if (isIdealStd(value)) return;
    throw std.location()
        .error(
            describe(std, value, slots, Arrays.copyOf(at, slots.size()), scope) + ", " + where,
            "Keep it finite and above 0 wherever the plant may go, as in sqrt(0.01 + x^2)");
  }

  private static InputException undefined(
      Formula formula, double value, List<String> slots, double[] at, Scope scope, String fix) {
    return formula.location().error(describe(formula, value, slots, at, scope), fix);
  }

  private static String describe(
      Formula formula, double value, List<String> slots, double[] at, Scope scope) {
    String where = Numbers.atPoint(slots, at, slot -> formula.uses(slot, scope));
    return formula.location().path() + " is " + Numbers.show(value) + where;
  }

  /** Whether either expression depends on the variable. */
  public boolean uses(String variable, Scope scope) {
    return mean.uses(variable, scope) || std.uses(variable, scope);
  }
}
