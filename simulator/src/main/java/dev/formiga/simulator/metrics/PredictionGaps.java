package dev.formiga.simulator.metrics;

import dev.formiga.control.check.GridCheck;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.GridError;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Figure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.statistics.distribution.TDistribution;

/** Points out the figures that are too far from their predictions for chance to explain it. */
public final class PredictionGaps {
  private static final double MANY_STANDARD_ERRORS = 5;

  /** A standard error from few runs is itself unsure, so a gap must also be this unlikely. */
  private static final double FALSE_ALARM = 0.001;

  /** A gap under this share of the figure is the rounding of the law's stored probabilities. */
  private static final double ROUNDING = 1e-7;

  private PredictionGaps() {}

  /** Returns a note for each such figure, with its likely cause. */
  public static List<String> notes(
      List<TrialContext> classes, List<Figure> figures, FigureAggregator runs) {
    List<Figure> far =
        figures.stream().filter(figure -> isFar(figure, runs.samples(figure))).toList();
    if (far.isEmpty()) return List.of();
    String cause = cause(classes, runs.idled());
    return far.stream()
        .map(
            figure ->
                String.format(
                    Locale.ROOT,
                    "%s is %,.0f standard errors %s its prediction (%s against %s). The likely cause is %s.",
                    figure.name(),
                    Math.abs(figure.value() - figure.predicted()) / figure.stderr(),
                    figure.value() > figure.predicted() ? "above" : "below",
                    Numbers.show(figure.value(), 5),
                    Numbers.show(figure.predicted(), 5),
                    cause))
        .toList();
  }

  private static boolean isFar(Figure figure, double samples) {
    if (figure.predictsInfiniteFleet()) return false;
    double gap = Math.abs(figure.value() - figure.predicted());
    if (!(figure.stderr() > 0 && Double.isFinite(gap) && gap > ROUNDING * Math.abs(figure.value())))
      return false;
    double unlikely = TDistribution.of(samples - 1).inverseSurvivalProbability(FALSE_ALARM / 2);
    return gap >= Math.max(MANY_STANDARD_ERRORS, unlikely) * figure.stderr();
  }

  private static String cause(List<TrialContext> classes, boolean idled) {
    TrialContext context =
        classes.stream().filter(each -> !each.plant.onGrid).findFirst().orElse(classes.get(0));
    List<String> omitted = new ArrayList<>();
    if (context.faults.any()) omitted.add("the faults");
    if (classes.stream().anyMatch(each -> !each.plant.varied.isEmpty()))
      omitted.add("simulation.vary");
    if (context.broadcaster.hasFeedback) omitted.add("the feedback");
    if (context.broadcaster.readsSensors) omitted.add("the sensor's errors");

    if (context.fleet.isRehearsed() && !context.faults.any())
      return "that the design's rehearsals were of another length, or too few to show rare jams";
    if (!omitted.isEmpty()) return "what the prediction leaves out: " + String.join(", ", omitted);
    if (idled) return "that the plant reached states in which the law has no action";
    if (context.plant.model.isGridless())
      return "what the prediction leaves out: the clamping of actions, and the curvature of the equations";
    List<GridError> errors =
        context.plant.onGrid || !context.plant.isFinite()
            ? List.of()
            : GridCheck.errors(context.plant.mdp()).stream()
                .filter(error -> !error.discrete())
                .toList();
    for (GridError error : errors) {
      if (error.clampsMuch())
        return "the range of "
            + error.axis().name()
            + ", which holds the design model in but not the true plant";
    }
    // Splitting a move between two points matters most where the plant's own noise is small.
    return errors.stream()
        .min(Comparator.comparingDouble(error -> error.noise() / error.axis().spacing()))
        .map(
            error ->
                "the grid: the design model rounds "
                    + error.axis().name()
                    + " to points "
                    + Numbers.show(error.axis().spacing(), 3)
                    + " apart, and the true plant moves between them")
        .orElse("that rare paths carry much of the figure, and these runs met too few of them");
  }
}
