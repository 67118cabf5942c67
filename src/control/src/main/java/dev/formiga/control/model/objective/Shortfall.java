package dev.formiga.control.model.objective;

import dev.formiga.control.internal.input.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** The steps at which a plan's mean output misses its reference. */
final class Shortfall {
  /** A miss must exceed this share of the reference's span. */
  private static final double OF_REFERENCE = 0.02;

  /** It must also exceed this share of the output's range. */
  private static final double OF_OUTPUT = 0.001;

  private static final int MAX_RANGES = 8;

  private final double[] errors;
  private final int firstStep;
  private final double tolerance;
  private final List<Integer> steps;

  /** For errors and a reference that both start at the given step. */
  Shortfall(double[] errors, double[] reference, int firstStep, double outputRange) {
    DoubleSummaryStatistics extremes = Arrays.stream(reference).summaryStatistics();
    double allowed =
        Math.max(
            OF_REFERENCE * Math.min(outputRange, extremes.getMax() - extremes.getMin()),
            OF_OUTPUT * outputRange);
    this.errors = errors;
    this.firstStep = firstStep;
    this.tolerance = Math.max(allowed, 1e-9 * Math.abs(extremes.getAverage()));
    this.steps =
        IntStream.range(firstStep, firstStep + errors.length)
            .filter(t -> Math.abs(errors[t - firstStep]) > tolerance)
            .boxed()
            .toList();
  }

  List<Integer> steps() {
    return steps;
  }

  /** Nothing, or a sentence that names the steps and the worst of them. */
  List<String> notes() {
    if (steps.isEmpty()) return List.of();
    int worst = steps.get(0);
    for (int t : steps) {
      if (Math.abs(errors[t - firstStep]) > Math.abs(errors[worst - firstStep])) worst = t;
    }
    double error = errors[worst - firstStep];
    return List.of(
        "The fleet falls short of the reference by more than "
            + Numbers.show(tolerance, 3)
            + " at "
            + (steps.size() == 1 ? "step " : "steps ")
            + ranges()
            + "; at step "
            + worst
            + " it is "
            + Numbers.show(Math.abs(error), 3)
            + (error < 0 ? " below" : " above")
            + ". No better law was found at this weight: raise objective.weight, or, if that does not help, ask for less.");
  }

  private String ranges() {
    List<String> ranges = new ArrayList<>();
    for (int i = 0, first = 0; i < steps.size(); i++) {
      if (i + 1 < steps.size() && steps.get(i + 1) == steps.get(i) + 1) continue;
      ranges.add(first == i ? steps.get(i).toString() : steps.get(first) + "-" + steps.get(i));
      first = i + 1;
    }
    if (ranges.size() <= MAX_RANGES) return String.join(", ", ranges);
    return String.join(", ", ranges.subList(0, MAX_RANGES))
        + " and later ("
        + steps.size()
        + " in all)";
  }
}
