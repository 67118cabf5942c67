package dev.formiga.simulator;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScaleKey;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.simulator.result.BidOutcome;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/**
 * Finds the largest scale of a reference at which a scenario still meets its requirements, to
 * within 2%. Each scale gets a design of its own, which starts from the prices of the nearest scale
 * so far, and a trial with the same seed. The answer is confirmed by a design from no prices, since
 * that differs a little.
 */
public final class Bid {
  private final String key;
  private final double first;
  private final DoubleFunction<Scenario> scenarioFor;

  /**
   * A search over any family of scenarios.
   *
   * @param key what to call the scale
   * @param first the scale to try first, above 0
   */
  public Bid(String key, double first, DoubleFunction<Scenario> scenarioFor) {
    if (!(first > 0 && Double.isFinite(first)))
      throw new IllegalArgumentException("the first scale must be above 0");
    this.key = key;
    this.first = first;
    this.scenarioFor = scenarioFor;
  }

  /** Scales the departure of the first {@code track} term's reference from its baseline. */
  public static Bid of(ScenarioFile file) {
    return of(ScaleKey.ofReference(file));
  }

  /** Scales a signal or a constant that the file gives as a number. */
  public static Bid of(ScenarioFile file, String name) {
    return of(ScaleKey.named(file, name));
  }

  private static Bid of(ScaleKey key) {
    return new Bid(key.path(), key.value(), scale -> key.with(scale).toScenario());
  }

  /**
   * Runs the search. Unless the plan gives the number of runs, a scale gets more of them while they
   * are too few for a verdict.
   */
  public BidOutcome run(Plan plan) {
    return run(plan, point -> {});
  }

  /** Runs the search, and shows each scale to a listener as soon as it has been tried. */
  public BidOutcome run(Plan plan, Consumer<BidOutcome.Point> listener) {
    Scenario stated = scenarioFor.apply(first);
    requireRequirements(stated);
    ScaleSearch search = new ScaleSearch(first);
    NavigableMap<Double, List<double[][]>> prices = new TreeMap<>();
    NavigableMap<Double, BidOutcome.Point> points = new TreeMap<>();
    Optional<Design> best = Optional.empty();
    for (OptionalDouble next = search.next(); next.isPresent(); next = search.next()) {
      double scale = next.getAsDouble();
      Scenario scenario = scale == first ? stated : scenarioFor.apply(scale);
      // The search repeats its answer, which then gets the very design that a user will get.
      boolean isRepeated = points.containsKey(scale);
      Synthesizer synthesizer = new Synthesizer(scenario);
      Design design;
      try {
        design = synthesizer.solve(isRepeated ? List.of() : nearest(prices, scale), Progress.NONE);
      } catch (InputException | NotConvergedException refusal) {
        List<String> why = List.of(String.valueOf(refusal.getMessage()));
        points.put(
            scale,
            new BidOutcome.Point(
                scale,
                Double.NaN,
                0,
                List.of(),
                List.of(),
                why,
                refusal instanceof InputException));
        search.record(scale, Double.POSITIVE_INFINITY);
        listener.accept(Objects.requireNonNull(points.get(scale)));
        continue;
      }
      prices.put(scale, design.solution().prices());
      Outcome outcome =
          SequentialTrial.run(
              runs -> new Trial(scenario, design, runs),
              plan,
              plan.runs() > 0 ? Duration.ZERO : ChronoUnit.FOREVER.getDuration());
      requireEnoughRuns(outcome);
      BidOutcome.Point point =
          new BidOutcome.Point(
              scale,
              amplitude(scenario, design),
              outcome.setup().runs(),
              outcome.requirements(),
              outcome.figures(),
              outcome.notes(),
              true);
      if (point.passed() && isRepeated) best = Optional.of(design);
      points.put(scale, point);
      search.record(scale, point.passed() ? 0 : Math.max(miss(outcome), Double.MIN_NORMAL));
      listener.accept(point);
    }
    return new BidOutcome(stated, key, List.copyOf(points.values()), best);
  }

  private static void requireRequirements(Scenario scenario) {
    boolean hasRisk =
        scenario.objective().stream()
            .flatMap(objective -> objective.terms().stream())
            .anyMatch(term -> term.risk().isPresent());
    if (hasRisk || !scenario.simulation().requirements().isEmpty()) return;
    throw scenario
        .location()
        .near("simulation")
        .error(
            "a bid needs requirements, and simulation.require has none",
            "Add one, as in require: {precision: {min: 0.9}}");
  }

  /** Refuses a number of runs with which no scale could be a go. */
  private static void requireEnoughRuns(Outcome outcome) {
    for (RequirementResult verdict : outcome.requirements()) {
      if (verdict.met() && !verdict.isShown() && outcome.setup().runs() < verdict.fewestRuns())
        throw outcome
            .scenario()
            .location()
            .near("simulation")
            .near("runs")
            .error(
                "there are too few runs to show that "
                    + Names.quote(verdict.name())
                    + " holds at any scale",
                "Make at least " + Numbers.count(verdict.fewestRuns(), "run"));
    }
  }

  private static List<double[][]> nearest(Map<Double, List<double[][]>> prices, double scale) {
    return prices.entrySet().stream()
        .min(Comparator.comparingDouble(tried -> Math.abs(Math.log(tried.getKey() / scale))))
        .map(Map.Entry::getValue)
        .orElse(List.of());
  }

  private static double amplitude(Scenario scenario, Design design) {
    Objective objective = scenario.objective().orElse(null);
    if (objective == null || objective.steered().isEmpty()) return Double.NaN;
    String label = objective.label(objective.steered().getAsInt());
    PlannedSeries planned = design.solution().planned();
    double[] reference = planned.find(PlannedSeries.key(label, "reference")).orElse(new double[0]);
    double[] baseline = planned.find(PlannedSeries.key(label, "baseline")).orElse(reference);
    return IntStream.range(0, reference.length)
        .mapToDouble(step -> Math.abs(reference[step] - baseline[step]))
        .filter(Double::isFinite)
        .max()
        .orElse(Double.NaN);
  }

  /** How far a trial is from passing: the sum over the requirements that failed. */
  private static double miss(Outcome outcome) {
    double sum = 0;
    for (RequirementResult verdict : outcome.failures()) {
      double own =
          outcome
              .scenario()
              .simulation()
              .limit(verdict.name())
              .map(
                  limit ->
                      beyond(
                          limit, Double.isNaN(verdict.bound()) ? verdict.value() : verdict.bound()))
              .orElse(verdict.value());
      sum += Double.isNaN(own) ? Double.POSITIVE_INFINITY : own;
    }
    return sum;
  }

  /** How far a figure lies outside its limits, as a share of the limit that it passes. */
  private static double beyond(Simulation.Limit limit, double value) {
    double side = value < limit.min() ? limit.min() : limit.max();
    return Math.abs(value - side) / (side == 0 ? 1 : Math.abs(side));
  }
}
