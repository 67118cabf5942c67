package dev.formiga.control.replan;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Replanning;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.law.Law;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Designs each plan of a scenario that has {@code replan}. It keeps nothing between calls, and
 * knows no clock and no transport, so the simulator and the planner node run the same code.
 *
 * <pre>{@code
 * FleetPlan plan = Planner.first(scenario, 0);
 * plan = Planner.next(plan, scenario, 10, new FleetReport(10, Map.of("power", 25317.0), List.of()));
 * }</pre>
 */
public final class Planner {
  private Planner() {}

  /**
   * How a scenario is designed again.
   *
   * @throws dev.formiga.control.io.InputException if it is not
   */
  public static Replanning replanning(Scenario scenario) {
    Replanning how =
        scenario.replanning().orElseThrow(() -> Replanning.missing(scenario.location()));
    if (how.readsFile() && scenario.isVariant())
      throw scenario
          .location()
          .near("replan")
          .error(
              "each plan is read from the file, so it would lack what was changed in code",
              "Change the keys with ScenarioFile.with, or state the replanning in code");
    return how;
  }

  /**
   * A plan from a step on, for a fleet that is in the scenario's {@code initial} spread at that
   * step.
   *
   * @throws dev.formiga.control.io.InputException if the scenario cannot be designed from there
   */
  public static FleetPlan first(Scenario scenario, long step) {
    return design(model(scenario, step, unknownSpread(scenario, FleetReport.NONE)), List.of());
  }

  /**
   * The plan that takes over from the last at a step. It starts from the last plan's spread,
   * reweighted to the report's totals or moved to its estimate, and from its prices. If the last
   * plan begins later still, this is the {@link #first}.
   *
   * @param scenario the scenario as it is now, which may differ from the last plan's in its values
   * @param report its steps count as the last plan's do, even if the scenario has another start
   * @throws dev.formiga.control.io.InputException if the scenario cannot be designed from there
   */
  public static FleetPlan next(FleetPlan last, Scenario scenario, long step, FleetReport report) {
    long stepOfLast = last.stepAt(scenario.schedule(), step);
    if (stepOfLast < last.first()) return first(scenario, step);
    List<PlanStart.ClassStart> classes = unknownSpread(scenario, report);
    boolean carriesSpread = usesSpread(scenario) && FleetSpread.fits(last, scenario);
    if (scenario.schedule().isEndless() && !hasLeftPath(last, report)) {
      // A law with no end is kept while the scenario is the same, however the spread has moved.
      List<PlanStart.ClassStart> same =
          last.model()
              .planStart()
              .filter(start -> carriesSpread)
              .map(PlanStart::classes)
              .orElse(classes);
      if (StoredModel.matches(last.controller(), model(scenario, step, same))) return last;
    }
    if (carriesSpread)
      classes =
          new FleetSpread(last, classes.stream().map(PlanStart.ClassStart::agents).toList())
              .at(stepOfLast, report);
    Scenario model = model(scenario, step, classes);
    List<double[][]> prices = last.pricesFrom(stepOfLast);
    try {
      return designFromPrices(model, prices);
    } catch (InputException refusal) {
      List<PlanStart.ClassStart> rest = DeadEnds.leaveOut(model).orElseThrow(() -> refusal);
      return designFromPrices(model(scenario, step, rest), prices);
    }
  }

  /** Whether a shared plant is so far from where a law with no end holds it that agents go safe. */
  private static boolean hasLeftPath(FleetPlan plan, FleetReport report) {
    if (!usesEstimate(plan.model())) return false;
    Law law = plan.controller().law();
    return report
        .estimate()
        .map(estimate -> estimate.state().stream().mapToDouble(Double::doubleValue).toArray())
        .filter(state -> state.length == law.states().dimension() && law.isFarFromPath(0, state))
        .isPresent();
  }

  private static FleetPlan designFromPrices(Scenario model, List<double[][]> prices) {
    try {
      return design(model, prices);
    } catch (NotConvergedException stalePrices) {
      if (prices.isEmpty()) throw stalePrices;
      return design(model, List.of());
    }
  }

  /**
   * Whether a plan starts from the fleet's spread. A law about a path always does, since it holds
   * only near that. Any other law with no end serves from any spread, and a shared plant has none.
   */
  public static boolean usesSpread(Scenario scenario) {
    List<Scenario> classes = scenario.classes().stream().map(AgentClass::scenario).toList();
    boolean hasMoments = scenario.objective().isPresent() && scenario.population().isContinuous();
    return classes.stream().anyMatch(Scenario::followsPath)
        || (hasMoments && !scenario.schedule().isEndless())
        || (!scenario.schedule().isEndless()
            && classes.stream()
                .allMatch(each -> each.plant() instanceof FinitePlant && !each.swarm().shared()));
  }

  /**
   * Whether a plan starts from the state that the broadcaster sends, as a shared plant's path does.
   */
  public static boolean usesEstimate(Scenario scenario) {
    return scenario.swarm().shared() && usesSpread(scenario);
  }

  private static List<PlanStart.ClassStart> unknownSpread(Scenario scenario, FleetReport report) {
    return IntStream.range(0, scenario.classes().size())
        .mapToObj(
            c ->
                new PlanStart.ClassStart(
                    report.agents().isEmpty()
                        ? (int) scenario.classes().get(c).agents()
                        : Math.max(1, report.agents().get(c)),
                    new double[0],
                    new double[0]))
        .toList();
  }

  /** A law with no end is the same at every step, so it begins with the run. */
  private static Scenario model(Scenario scenario, long step, List<PlanStart.ClassStart> classes) {
    return replanning(scenario)
        .from(new PlanStart(scenario.schedule().isEndless() ? 0 : step, classes));
  }

  private static FleetPlan design(Scenario model, List<double[][]> prices) {
    Design design = new Synthesizer(model).solve(prices, Progress.NONE);
    return new FleetPlan(
        model,
        design.controller().beginningAt(model.planStart().orElseThrow().step()),
        design.solution().prices());
  }
}
