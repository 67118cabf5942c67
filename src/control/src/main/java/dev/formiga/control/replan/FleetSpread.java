package dev.formiga.control.replan;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Where a plan's model expects the fleet to be, once it is reweighted to the totals that were
 * measured.
 */
final class FleetSpread {
  /**
   * A plan is followed for at most this many steps beyond its law's. By then the start is
   * forgotten.
   */
  private static final int MAX_STEPS_BEYOND = 2000;

  private final FleetPlan plan;
  private final List<Integer> agents;
  private final List<SpreadModel> classes = new ArrayList<>();

  /** The step that the classes stand at, counted from the plan's first. */
  private long now;

  FleetSpread(FleetPlan plan, List<Integer> agents) {
    this.plan = plan;
    this.agents = agents;
    Scenario model = plan.model();
    boolean hasBaseline = model.objective().filter(Objective::hasOutputs).isPresent();
    for (AgentClass each : model.classes()) {
      int index = classes.size();
      double[] baseline =
          model
              .planStart()
              .map(start -> start.classes().get(index).baseline())
              .orElse(new double[0]);
      Controller controller = plan.controller().forClass(each.name());
      classes.add(
          each.scenario().plant() instanceof FinitePlant
              ? new ClassSpread(
                  each.scenario(),
                  controller,
                  hasBaseline ? Optional.of(baseline) : Optional.empty())
              : SampledSpread.of(model, index, controller));
    }
  }

  /**
   * Whether a plan is about the same classes and states as a scenario, so that its spread means
   * something there.
   */
  static boolean fits(FleetPlan plan, Scenario scenario) {
    Function<Scenario, Object> shape =
        any ->
            any.classes().stream()
                .map(each -> List.of(each.name(), each.scenario().plant().states()))
                .toList();
    return Planner.usesSpread(plan.model())
        && shape.apply(plan.model()).equals(shape.apply(scenario));
  }

  /**
   * Each class at a step of the run. A shared plant goes on from the report's estimate, which says
   * more than its totals. What was measured before the plan began, or after that step, is not used.
   */
  List<PlanStart.ClassStart> at(long step, FleetReport report) {
    FleetReport.Estimate estimate =
        report
            .estimate()
            .filter(its -> plan.first() <= its.step() && its.step() <= step)
            .orElse(null);
    long measured = report.step() - plan.first();
    if (estimate != null && classes.get(0) instanceof SampledSpread shared) {
      advanceTo(estimate.step() - plan.first(), report);
      shared.placeAt(estimate.state());
    } else if (!report.totals().isEmpty() && measured >= 0 && report.step() <= step) {
      if (measured > 0) {
        advanceTo(measured - 1, report);
        choose(report);
        reweight(report, true);
        classes.forEach(each -> each.move(now));
        now++;
      }
      reweight(report, false);
    }
    advanceTo(step - plan.first(), report);
    return IntStream.range(0, classes.size())
        .mapToObj(c -> classes.get(c).start(agents.get(c)))
        .toList();
  }

  private void choose(FleetReport report) {
    boolean followsPlan = report.followedPlanAt(plan.first() + now);
    classes.forEach(each -> each.choose(now, followsPlan));
  }

  private void advanceTo(long step, FleetReport report) {
    Schedule schedule = plan.controller().schedule();
    long cycle = Math.max(1, schedule.horizon());
    for (; now < step; now++) {
      if (now >= schedule.steps() && step - now > MAX_STEPS_BEYOND + cycle)
        now += (step - now - MAX_STEPS_BEYOND) / cycle * cycle;
      choose(report);
      classes.forEach(each -> each.move(now));
    }
  }

  /**
   * Reweights the pairs of the move under way to the outputs that name the action, or else the
   * states to the other outputs.
   */
  private void reweight(FleetReport report, boolean ofPairs) {
    List<String> names =
        plan.model().outputs().stream()
            .filter(output -> output.namesAction() == ofPairs)
            .map(NamedOutput::name)
            .filter(name -> Double.isFinite(report.totals().getOrDefault(name, Double.NaN)))
            .toList();
    if (names.isEmpty()) return;
    double all = agents.stream().mapToDouble(Integer::doubleValue).sum();
    List<Reweighting.Part> parts =
        IntStream.range(0, classes.size())
            .mapToObj(c -> classes.get(c).part(agents.get(c) / all, names, ofPairs, now))
            .toList();
    Reweighting.apply(
        parts,
        names.stream()
            .mapToDouble(name -> report.totals().getOrDefault(name, 0.0) / all)
            .toArray());
  }
}
