package dev.formiga.simulator.log;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.simulator.log.LogCheck.Occurrence;
import dev.formiga.simulator.log.LogCheck.Summary;
import dev.formiga.simulator.log.LogCheck.Unseen;
import dev.formiga.simulator.log.LogRows.LoggedStep;
import dev.formiga.simulator.log.LoggedMeters.Level;
import dev.formiga.simulator.log.LoggedMeters.Meter;
import dev.formiga.simulator.metrics.ForbiddenSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the check for each of a scenario's requirements. */
final class LogChecks {
  private static final String OWN_STATES = "agents do not report their own states";

  private final Scenario scenario;
  private final ScenarioTime time;
  private final @Nullable LoggedPlant plant;
  private final LoggedMeters meters;

  /** Takes what the log shows of the plant, which is null unless that is shared. */
  LogChecks(
      Scenario scenario, ScenarioTime time, @Nullable LoggedPlant plant, LoggedMeters meters) {
    this.scenario = scenario;
    this.time = time;
    this.plant = plant;
    this.meters = meters;
  }

  /** The scenario's requirements, then each limit that has a risk, then what it forbids. */
  List<LogCheck> all() {
    List<LogCheck> checks = new ArrayList<>();
    for (Simulation.Requirement rule : scenario.simulation().requirements()) {
      if (rule instanceof Simulation.Limit limit) checks.add(figure(limit));
      else if (rule instanceof Simulation.Never never) checks.add(never(never));
      else if (rule instanceof Simulation.FleetNever never) checks.add(fleetNever(never));
    }
    if (scenario.isMixed()) {
      scenario.classes().stream()
          .flatMap(each -> each.scenario().simulation().conditions().stream())
          .map(never -> new Unseen(never.name(), rule(never), OWN_STATES))
          .distinct()
          .forEach(checks::add);
    }
    for (Level level : meters.levels) {
      if (level.risk().isPresent()) checks.add(limit(level));
    }
    if (plant != null) {
      for (ForbiddenSet set : ForbiddenSet.ofStates(scenario)) checks.add(forbid(plant, set));
    }
    return checks;
  }

  private static String rule(Simulation.Condition condition) {
    return "never " + condition.formula().text().strip();
  }

  private LogCheck never(Simulation.Never never) {
    LoggedPlant shared = plant;
    if (shared == null) return new Unseen(never.name(), rule(never), OWN_STATES);
    if (never.namesAction())
      return new Unseen(never.name(), rule(never), "agents do not report what they drew");
    int[] needed = variablesAmong(never.condition().names());
    double[] at = new double[scenario.plant().slots().size()];
    boolean namesSignal = mayNameSignal(never.condition());
    return new Occurrence(
        never.name(),
        rule(never),
        step -> {
          if (!load(shared, step, needed, at) || (namesSignal && !time.knowsSignals(step)))
            return Double.NaN;
          return test(point -> never.condition().evaluate(point) != 0, at);
        });
  }

  private LogCheck forbid(LoggedPlant shared, ForbiddenSet set) {
    int[] needed = variablesAmong(set.names());
    double[] at = new double[ForbiddenSet.slots(scenario)];
    return new Occurrence(
        set.name(),
        "never more than a grid spacing into " + set.text(),
        step -> {
          if (step.step() == 0 || !time.knowsSignals(step) || !load(shared, step, needed, at))
            return Double.NaN;
          return test(set::isDeepBreach, at);
        });
  }

  private int[] variablesAmong(Set<String> names) {
    List<String> variables = scenario.plant().states().variables();

    return IntStream.range(0, variables.size())
        .filter(v -> names.contains(variables.get(v)))
        .toArray();
  }

  /** Writes some of the state's variables and t, and returns whether the step has them all. */
  private boolean load(LoggedPlant shared, LoggedStep step, int[] variables, double[] at) {
    for (int v : variables) {
      at[v] = shared.state(step, v);
      if (Double.isNaN(at[v])) return false;
    }
    at[at.length - 1] = (double) time.ofState(step.step());
    return true;
  }

  private LogCheck fleetNever(Simulation.FleetNever never) {
    List<String> names = scenario.outputs().stream().map(NamedOutput::name).toList();
    Expression condition = never.bind(names, scenario.plant());
    int[] needed =
        IntStream.range(0, names.size())
            .filter(k -> condition.names().contains(names.get(k)))
            .toArray();
    boolean ofActions = IntStream.of(needed).allMatch(k -> meters.meters.get(k).ofActions());
    boolean namesSignal = mayNameSignal(condition);
    double[] at = new double[names.size() + 1];
    return new Occurrence(
        never.name(),
        rule(never),
        step -> {
          boolean knowsTime = step.step() > 0 && time.knowsSignals(step);
          if (!step.followsMove() || (namesSignal && !knowsTime)) return Double.NaN;
          for (int k : needed) {
            at[k] = meters.meters.get(k).at(step);
            if (Double.isNaN(at[k])) return Double.NaN;
          }
          at[names.size()] = (double) (time.ofState(step.step()) - (ofActions ? 1 : 0));
          return test(point -> condition.evaluate(point) != 0, at);
        });
  }

  /** A bound expression reads a signal by t. */
  private static boolean mayNameSignal(Expression bound) {
    return bound.names().contains("t");
  }

  /** 1 or 0, or NaN at a step that one of the condition's signals no longer covers. */
  private static double test(Predicate<double[]> condition, double[] at) {
    try {
      return condition.test(at) ? 1 : 0;
    } catch (InputException uncovered) {
      return Double.NaN;
    }
  }

  private static LogCheck limit(Level level) {
    boolean isMax = level.side().equals("max");
    String rule = "never " + (isMax ? "above" : "below") + " its " + level.side();
    if (level.meter() == null)
      return new Unseen(level.term(), rule, "its output has no name that a meter could use");
    return new Occurrence(
        level.term(),
        rule,
        step -> {
          double beyond = isMax ? level.error(step) : -level.error(step);
          double rounding = 1e-12 * Math.abs(step.number(level.column()));
          return Double.isNaN(beyond) ? Double.NaN : beyond > rounding ? 1 : 0;
        });
  }

  private LogCheck figure(Simulation.Limit limit) {
    String name = limit.name();
    Level reference = meters.reference().orElse(null);
    if (reference != null && name.equals("tracking_rms"))
      return new Summary(
          limit, Summary.Over.RMS, step -> step.followsMove() ? reference.error(step) : Double.NaN);
    for (Summary.Over over : List.of(Summary.Over.MEAN, Summary.Over.PEAK, Summary.Over.LAST)) {
      String ending = "_" + over.name().toLowerCase(Locale.ROOT);
      Meter meter =
          name.endsWith(ending)
              ? meters.named(name.substring(0, name.length() - ending.length()))
              : null;
      if (meter != null)
        return new Summary(limit, over, step -> step.followsMove() ? meter.at(step) : Double.NaN);
    }
    LoggedPlant shared = plant;
    int v =
        shared == null
            ? -1
            : shared.states.variables().stream().map(one -> one + "_rms").toList().indexOf(name);
    if (shared != null && v >= 0) {
      return new Summary(
          limit,
          Summary.Over.RMS,
          step -> shared.states.difference(v, shared.state(step, v), shared.target(step, v)));
    }
    return new Unseen(name, limit.rule(), "a log does not hold this figure");
  }
}
