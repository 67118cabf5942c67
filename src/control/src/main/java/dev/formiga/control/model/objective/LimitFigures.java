package dev.formiga.control.model.objective;

import dev.formiga.control.internal.input.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What both kinds of limit report. */
final class LimitFigures {
  static final ObjectiveFigure EXCESS =
      new ObjectiveFigure(
          "limit",
          "limit_excess",
          "the most by which a run passes the limit",
          ObjectiveFigure.OverRun.PEAK,
          Optional.empty(),
          "Add one, or limit an output's NAME_peak");

  private static final int DIGITS = 4;

  private LimitFigures() {}

  /** Lists the steps at which a limit has a price. */
  static BoundTerm.Summary bindingSteps(BoundTerm limit, BoundTerm.Planned plan) {
    List<Integer> steps =
        IntStream.range(0, plan.prices().size())
            .filter(move -> Arrays.stream(plan.prices().get(move)).anyMatch(price -> price != 0))
            .mapToObj(limit::step)
            .toList();
    return new BoundTerm.Summary(List.of(Map.entry("binding_steps", steps)), List.of());
  }

  /**
   * Says how to change one side of a limit. The new value is rounded so that it can still be met.
   *
   * @param levels that side's values, which are NaN where it does not count
   */
  static String loosening(TermHeader header, double[] levels, double change) {
    boolean isMax = change > 0;
    String side = header.location().near(isMax ? "max" : "min").path();
    double[] distinct = Arrays.stream(levels).filter(Double::isFinite).distinct().toArray();
    return (isMax ? "raise " : "lower ")
        + side
        + (distinct.length == 1
            ? " to " + round(distinct[0] + change, isMax)
            : " by " + round(Math.abs(change), true) + " everywhere");
  }

  private static String round(double value, boolean up) {
    MathContext digits = new MathContext(DIGITS, up ? RoundingMode.CEILING : RoundingMode.FLOOR);
    // The first rounding keeps an error in the last bits from changing the digits that are shown.
    BigDecimal exact = BigDecimal.valueOf(value).round(MathContext.DECIMAL32);
    return Numbers.show(exact.round(digits).doubleValue());
  }
}
