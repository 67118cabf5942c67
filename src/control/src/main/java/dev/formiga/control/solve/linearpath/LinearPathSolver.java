package dev.formiga.control.solve.linearpath;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.affine.AffineSolver;
import dev.formiga.control.solve.affine.PathClosure;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.control.solve.linear.LinearLimits;
import dev.formiga.control.solve.linear.LinearStages;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.PlannedPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * The design for a linear plant with any smooth cost. The {@link AffineSolver} finds a good path,
 * and a first law about it. The state is exactly normal under such a law, so that law is then
 * improved, checked and charged over where its runs really go.
 */
public final class LinearPathSolver implements Solver {
  /** The first law stays if its search has judged its cost to within this share of the noise's. */
  private static final double WELL_JUDGED = 1e-4;

  private final Scenario scenario;
  private final Schedule schedule;
  private final LinearStages stages;
  private final AffineSolver search;
  private final int n;

  /** Checks that the scenario has what a design needs, and that its costs have a minimum. */
  public LinearPathSolver(Scenario scenario) {
    this.scenario = scenario;
    schedule = scenario.schedule();
    stages = new LinearStages(scenario);
    search = new AffineSolver(scenario);
    n = scenario.plant().states().dimension();
    Boundedness.require(scenario, stages);
  }

  @Override
  public Solution solve(Progress progress) {
    Solution first = search.solve(progress);
    double agents = scenario.swarm().shared() ? scenario.swarm().agents() : 1;
    LinearLoop loop = new LinearLoop(scenario, (GaussianLaw) first.law(), agents);
    LinearLimits limits = new LinearLimits(scenario, stages);
    List<LawStep> law = new ArrayList<>();
    Map<String, Object> figures = new LinkedHashMap<>(first.figures());
    MultivariateNormal start = loop.state();
    MultivariateNormal end = start;
    List<String> notes = new ArrayList<>();
    double cost = 0;
    if (!schedule.isEndless()) {
      Runs runs = best(new Phase(scenario, stages, loop, false), first, true, progress, notes);
      law.addAll(runs.law());
      cost = runs.cost();
      end = runs.spreads().get(schedule.horizon());
      addHorizon(runs, loop, limits);
    }
    if (schedule.isEndless() || schedule.holds()) {
      Phase phase = new Phase(scenario, stages, loop, true);
      Runs held = best(phase, first, schedule.isEndless(), progress, notes);
      law.addAll(held.law());
      if (schedule.holds()) figures.put(Solution.HELD_COST, held.cost());
      else cost = held.cost();
      addHeld(phase, held, end, limits);
    }
    PlannedPath path = limits.path();
    if (schedule.repeats())
      PathClosure.require(
          scenario,
          start.mean().getDDRM().data,
          end.mean().getDDRM().data,
          v -> path.maxDeviation(0, v));
    notes.addAll(0, notes(path, limits));
    List<double[]> blocks = law.stream().map(step -> step.block().getDDRM().data).toList();
    return new Solution(
        new GaussianLaw(first.law().actions(), blocks, path), cost, null, figures, notes);
  }

  /**
   * The best runs of a phase, once its costs have been checked over them.
   *
   * @param isJudged whether the first solution's cost is that of this phase
   */
  private Runs best(
      Phase phase, Solution first, boolean isJudged, Progress progress, List<String> notes) {
    Runs runs = phase.follow((GaussianLaw) first.law());
    double pathCost = (Double) first.figures().getOrDefault("path_cost", 0.0);
    double slack = WELL_JUDGED * (Math.abs(first.cost() - pathCost) + scenario.effort());
    boolean stays =
        scenario.costs().areQuadratic(scenario.plant())
            || (isJudged && Math.abs(runs.cost() - first.cost()) <= slack);
    if (!stays) runs = SpreadSearch.improve(phase, runs, scenario.effort(), progress, notes);
    for (int k = 0; k < runs.spreads().size(); k++) {
      StatedCost cost = phase.isFinal(k) ? StatedCost.last(scenario) : StatedCost.running(scenario);
      MultivariateNormal spread = runs.spreads().get(k);
      Smoothness.require(cost, phase.time(k), spread);
      if (!Double.isFinite(runs.cost()) && !Double.isFinite(phase.mean(k, spread)))
        throw Smoothness.notFinite(cost, "where some runs go at step " + phase.time(k));
    }
    if (Double.isFinite(runs.cost())) return runs;
    throw scenario
        .location()
        .near("cost")
        .error(
            "the runs grow without bound, since no cost holds the plant back",
            "Give every variable that can grow a cost, or some weight in ideal.state");
  }

  /** In a law that repeats, the stds also cover a cycle that begins as the first one ends. */
  private void addHorizon(Runs runs, LinearLoop loop, LinearLimits limits) {
    int horizon = schedule.horizon();
    loop.restart();
    for (int t = 0; t < horizon && schedule.repeats(); t++) loop.move(t, runs.law().get(t));
    for (int t = 0; t < horizon + (schedule.holds() ? 0 : 1); t++) {
      MultivariateNormal spread = runs.spreads().get(t);
      double[] stds = new double[n];
      Arrays.setAll(stds, v -> Math.max(spread.std(v), loop.state().std(v)));
      limits.add(spread.mean().getDDRM().data, stds, new double[n]);
      if (t < horizon) loop.move(t, runs.law().get(t));
    }
  }

  /** Adds the equilibrium, with limits that take in the way there from a first state. */
  private void addHeld(Phase phase, Runs held, MultivariateNormal start, LinearLimits limits) {
    Approach way = new Approach(phase, held, stages.at(phase.time(0)), start, scenario.effort());
    boolean staysWithin =
        IntStream.range(0, n)
            .allMatch(v -> way.offsets[v] <= limits.stated(v).orElse(Double.MAX_VALUE));
    if (!staysWithin) throw noWay("since it leaves max_deviation", "");
    if (!way.suitsModel && !limits.areStated())
      throw noWay(
          "since the cost is far from quadratic there",
          ". To take that law all the same, give controller: {family: affine} a max_deviation");
    double[] point = held.spreads().get(0).mean().getDDRM().data;
    limits.add(point, way.stds, way.offsets);
    limits.add(point, way.stds, way.offsets);
  }

  private RuntimeException noWay(String reason, String otherFix) {
    String fix =
        schedule.holds()
            ? "Add a final_cost that brings the plant to rest, or lengthen the horizon"
            : "Start nearer, or plan the way there with a number of steps, a final_cost and then: hold";
    return scenario
        .location()
        .near(schedule.holds() ? "then" : "horizon")
        .error(
            "one linear law does not suit the whole way from %s to the equilibrium, %s"
                .formatted(schedule.holds() ? "the end of the path" : "initial", reason),
            fix + otherFix);
  }

  private List<String> notes(PlannedPath path, LinearLimits limits) {
    List<String> notes = new ArrayList<>();
    if (!scenario.costs().areQuadratic(scenario.plant()))
      notes.add(
          "The cost is not quadratic, so this law is only locally the best, and its cost is a numerical estimate.");
    StringJoiner narrowest = new StringJoiner(", ");
    for (int v = 0; v < n; v++) {
      double least = Double.POSITIVE_INFINITY;
      for (int t = 0; t < path.steps(); t++) least = Math.min(least, path.maxDeviation(t, v));
      if (limits.stated(v).isEmpty())
        narrowest.add(path.states().variables().get(v) + "=" + Numbers.show(least, 3));
    }
    if (narrowest.length() > 0)
      notes.add(
          "Agents take their safe action far from the path. The narrowest limits are %s; controller.max_deviation sets others."
              .formatted(narrowest));
    return notes;
  }
}
