package dev.formiga.control.solve.population;

import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.population.FeedbackBand;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Tilt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the figures, the notes and the series that a design for an objective gives. */
public final class ObjectiveSummary {
  private final Objective objective;
  private final Schedule schedule;
  private final int steps;
  private final Map<String, Object> figures = new LinkedHashMap<>();
  private final Map<String, double[]> series = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();

  /** The first of the T steps that the figures describe. If they repeat, it is in the long run. */
  private final int firstShown;

  /** For a law of so many steps, of which some lead into those that repeat. */
  public ObjectiveSummary(Scenario scenario, int steps, int leadIn) {
    this.steps = steps;
    objective = scenario.objective().orElseThrow();
    schedule = scenario.schedule();
    firstShown = schedule.repeats() ? leadIn : 0;
  }

  /** Adds a figure. */
  public void put(String name, Object figure) {
    figures.put(name, figure);
  }

  /** Adds a sentence that the user should read. */
  public void note(String sentence) {
    notes.add(sentence);
  }

  /** Adds the limits within which feedback steers. */
  public void addBand(FeedbackBand band) {
    band.addTo(series);
    if (band.openLoop()[0] > 0)
      note(
          "Correcting the fleet early could break a later limit, on another output or at a deadline. Until then, feedback only keeps the limits on its own output. For full feedback, give that limit risk: expected.");
  }

  /** Adds a series that has a value for each step of the law. */
  public void addSeries(String key, double[] values) {
    series.put(key, values);
  }

  /** Adds the term at a position, given its statistic, prices and loss at each step of the law. */
  public void addTerm(
      int k,
      BoundTerm term,
      IntFunction<double[]> measured,
      IntFunction<double[]> prices,
      IntFunction<MoveLoss> loss) {
    int end = firstShown + schedule.steps();
    BoundTerm.Summary summary =
        term.summarize(
            new BoundTerm.Planned(
                IntStream.range(firstShown, end).mapToObj(measured).toList(),
                IntStream.range(firstShown, end).mapToObj(prices).toList(),
                loss.apply(end - 1)));
    addFiguresAndLevels(k, term, summary);
    String label = objective.label(k);
    for (String note : summary.notes())
      notes.add(objective.terms().size() == 1 ? note : label + ": " + note);
    if (term.output().isEmpty()) return;
    series.put(
        PlannedSeries.key(label, "price"),
        IntStream.range(0, steps).mapToDouble(s -> Arrays.stream(prices.apply(s)).sum()).toArray());
  }

  /** Adds the figures and the levels of the term at a position, with no notes and no prices. */
  public void addFiguresAndLevels(int k, BoundTerm term, BoundTerm.Summary summary) {
    for (Map.Entry<String, ?> figure : summary.figures())
      figures.put(objective.nameOf(figure.getKey(), k), figure.getValue());
    if (term.output().isEmpty()) return;
    String label = objective.label(k);
    term.levels()
        .forEach((key, level) -> series.put(PlannedSeries.key(label, key), bySteps(level)));
    term.baseline()
        .ifPresent(values -> series.put(PlannedSeries.key(label, "baseline"), bySteps(values)));
  }

  private double[] bySteps(double[] byMove) {
    return IntStream.range(0, steps).mapToDouble(s -> byMove[schedule.move(s)]).toArray();
  }

  /** Adds the fleet's total of each named output, at each step of the law. */
  public void addTotals(Map<String, double[]> totals) {
    Map<String, Object> shown = new LinkedHashMap<>();
    totals.forEach(
        (name, sum) -> {
          series.put(name, sum);
          shown.put(
              name,
              schedule.isEndless()
                  ? (Object) sum[0]
                  : Arrays.stream(sum, firstShown, firstShown + schedule.steps()).boxed().toList());
        });
    if (!shown.isEmpty()) figures.put("planned", shown);
  }

  /** One class's law, with all that has been collected for the whole fleet. */
  public Solution solution(Law law, double cost, @Nullable Tilt tilt, List<double[][]> prices) {
    return new Solution(law, cost, tilt, figures, notes, new PlannedSeries(series), prices);
  }
}
