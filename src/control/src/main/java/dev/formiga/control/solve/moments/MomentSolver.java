package dev.formiga.control.solve.moments;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.control.solve.population.ActionSpacingCheck;
import dev.formiga.control.solve.population.FinitePlan;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.PlannedPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Designs normal laws for an objective, for agents on linear plants or on plants with no grid. The
 * search starts from the law that is best for each agent by itself. Any other classes of the fleet
 * join in through a {@link SharingSearch}.
 */
public final class MomentSolver {
  /** A lead-in doubles until it has this many steps, or this many cycles if that is more. */
  private static final int LONGEST_LEAD_IN = 2048;

  private static final int MOST_CYCLES = 16;

  /** More time is given while it cuts the loosening that limits need to below this share. */
  private static final double GAIN = 0.9;

  /** One law for all steps must settle the fleet within this many. */
  private static final int LONGEST_APPROACH = 1 << 16;

  /** A search holds about so many square matrices for each class and step, in all its plans. */
  private static final double MATRICES = 60;

  private static final double BYTES_BESIDE_ENTRIES = 200;

  private final MomentProblem problem;
  private final Fleet fleet;
  private final Function<Scenario, Solver> ownSolvers;
  private final Controllers controllers;

  /**
   * Builds the model.
   *
   * @param ownSolvers gives the solver of a scenario that has no objective
   */
  public MomentSolver(
      Scenario scenario, Function<Scenario, Solver> ownSolvers, Controllers controllers) {
    this.ownSolvers = ownSolvers;
    this.controllers = controllers;
    problem = new MomentProblem(scenario);
    fleet = problem.fleet;
    requireMemory(Stretch.first(scenario.schedule()));
  }

  private void requireMemory(Stretch stretch) {
    double bytes = 0;
    for (AgentModel agent : fleet.agents)
      bytes += MATRICES * (4 * Math.pow(agent.variables.width(), 2) + BYTES_BESIDE_ENTRIES);
    Memory.requireMore(
        fleet.scenario.location().near("horizon").place(), bytes * stretch.steps(), "synthesis");
  }

  /** The law of each class, each with the whole fleet's cost, figures and notes. */
  public List<Solution> solveClasses(Progress progress) {
    Stretch stretch = Stretch.first(fleet.scenario.schedule());
    MomentPlan.Choice start = ownChoice(stretch.schedule(), progress);
    LevelSearch.Result shorter = null;
    double loosening = Double.POSITIVE_INFINITY;
    for (int iterations = 0; ; ) {
      requireMemory(stretch);
      LevelSearch search =
          new LevelSearch(problem, firstPlan(stretch, start), controllers, progress);
      LevelSearch.Result result = search.run(shorter);
      iterations += result.search().iterations();
      Optional<String> unsettled = result.run().unsettled();
      boolean mayGrow = stretch.leadIn() < Math.max(LONGEST_LEAD_IN, MOST_CYCLES * stretch.cycle());

      if (search.loosening() > 0) {
        // With an infinite horizon, the fleet may only need longer to come within the limits.
        boolean wantsTime = stretch.freeSteps() > 0 && search.loosening() < GAIN * loosening;
        if (!mayGrow || !(wantsTime || unsettled.isPresent())) throw search.refusal();
        loosening = search.loosening();
        stretch = wantsTime ? stretch.withMoreFreeSteps() : stretch.doubled();
        shorter = null;
      } else {
        if (unsettled.isEmpty()) return solutions(result, iterations);
        if (!mayGrow) throw neverSettles(unsettled.get(), stretch.leadIn());
        stretch = stretch.doubled();
        shorter = result;
        start = continued(result.search().plan());
      }
    }
  }

  /** The draws of a plan's law, over any number of steps. */
  private static MomentPlan.Choice continued(MomentPlan plan) {
    return (t, states) -> plan.draws(plan.stretch.lawStep(t), states);
  }

  private MomentPlan firstPlan(Stretch stretch, MomentPlan.Choice start) {
    MomentPlan plan = problem.plan(stretch, start);
    if (!Double.isNaN(plan.ownCost())) return plan;
    for (int t = 0; t < plan.steps() && !Double.isNaN(plan.costs[t]); t++) {
      for (int k = 0; k < plan.means.length; k++) {
        if (!Double.isFinite(plan.means[k][t]))
          throw plan.outputs.get(k).undefined(stretch.move(t));
      }
      if (plan.misses(t).stream().anyMatch(miss -> Double.isInfinite(miss.loss)))
        throw fleet
            .location()
            .error(
                "at step " + (t + 1) + " the agents have no spread in some variable of a density",
                "Start the term later with from, leave the variable out with over, or give it noise");
    }
    throw new NotConvergedException(
        fleet.location().place(),
        "the fleet's states or costs are not finite under the law that is best for one agent",
        "Keep each expression defined wherever noise can take an agent, as in sqrt(max(x, 0)), and give a variable that can grow a cost");
  }

  /** The draws of the laws that agents would follow with no objective. */
  private MomentPlan.Choice ownChoice(Schedule schedule, Progress progress) {
    List<Optional<GaussianLaw>> laws =
        fleet.agents.stream().map(agent -> ownLaw(agent.scenario, progress)).toList();
    return (t, states) -> {
      List<Draw> draws = new ArrayList<>(fleet.idealDraws(schedule.move(t), states));
      for (int c = 0; c < draws.size(); c++) {
        GaussianLaw law = laws.get(c).orElse(null);
        if (law == null) continue;
        int step = Math.min(schedule.repeats() ? schedule.move(t) : t, law.steps() - 1);
        Variables variables = fleet.agents.get(c).variables;
        Draw own = Draw.of(law, step, variables, states.get(c).mean());
        draws.set(c, own.allowingForClamps(states.get(c), variables));
      }
      return draws;
    };
  }

  /**
   * A class's best law by itself. Under a density it need have none, and may start at its ideal.
   */
  private Optional<GaussianLaw> ownLaw(Scenario stated, Progress progress) {
    Scenario own = stated.family() instanceof Family.Featured ? stated.withFreeFamily() : stated;
    // The objective's own lead-in brings the fleet into a cycle, wherever one path would end.
    if (own.schedule().repeats()) own = own.toBuilder().stop().build();
    try {
      return Optional.of((GaussianLaw) ownSolvers.apply(own).solve(progress).law());
    } catch (InputException | NotConvergedException noLaw) {
      if (problem.densities.isEmpty()) throw noLaw;
      return Optional.empty();
    }
  }

  private List<Solution> solutions(LevelSearch.Result result, int iterations) {
    MomentPlan plan = result.search().plan();
    PlannedRun run =
        plan.stretch.schedule().isEndless() ? approach(plan, result.finite()) : result.run();
    int first = plan.stretch.firstStoredStep();
    List<Law> laws = new ArrayList<>();
    for (int position = 0, finite = 0; position < fleet.scenario.classes().size(); position++) {
      int c = fleet.positions.indexOf(position);
      laws.add(
          c >= 0
              ? run.law(c, first)
              : result.finite().orElseThrow().law(finite++, first, plan.stretch.lawSteps()));
    }
    if (result.finite().isPresent()) {
      ActionSpacingCheck check =
          problem.finite.orElseThrow().spacingCheck(result.finite().get(), laws, first);
      for (int k = 0; k < result.levels().size(); k++)
        result.levels().get(k).requireKept(check, result.forecasts().get(k));
    }
    List<Solution> solutions = new MomentSummary(problem, result, iterations).solutions(laws);
    return IntStream.range(0, laws.size()).mapToObj(c -> inFamily(c, solutions.get(c))).toList();
  }

  /** A solution whose law is written in the features of a continuous class, if that has any. */
  private Solution inFamily(int position, Solution inState) {
    int c = fleet.positions.indexOf(position);
    if (c < 0
        || !(fleet.scenario.classes().get(position).scenario().family() instanceof Family.Featured))
      return inState;
    Scenario own = fleet.agents.get(c).scenario;
    Solution rewritten = Families.linearFeatureSolver(own, unused -> inState).solve(Progress.NONE);
    return new Solution(
        rewritten.law(),
        inState.cost(),
        inState.tilt(),
        inState.figures(),
        rewritten.notes(),
        inState.planned());
  }

  /** The run from the first states under the cycle's one law, which must reach the cycle. */
  private PlannedRun approach(MomentPlan plan, Optional<FinitePlan> finite) {
    int step = plan.stretch.cycleStart();
    for (int steps = 4 * plan.stretch.leadIn(); ; steps *= 4) {
      PlannedRun run = new PlannedRun(plan, finite, List.of(), steps, t -> step);
      Optional<String> unsettled = run.unsettled();
      if (unsettled.isEmpty()) {
        requireWithinDeviations(run, step);
        return run;
      }
      if (steps >= LONGEST_APPROACH) throw missesLongRun(unsettled.get());
    }
  }

  private void requireWithinDeviations(PlannedRun run, int step) {
    for (int c = 0; c < fleet.classes(); c++) {
      PlannedPath path = run.law(c, step).path().orElse(null);
      for (int v = 0; path != null && v < path.states().dimension(); v++) {
        if (run.offsets[c][step][v] > path.maxDeviation(0, v))
          throw missesLongRun(path.states().variables().get(v) + ", within its max_deviation,");
      }
    }
  }

  private InputException missesLongRun(String variable) {
    return fleet
        .scenario
        .location()
        .near("horizon")
        .error(
            "one law for all steps does not bring " + variable + " from initial to its long run",
            "Start the fleet nearer, or give a number of steps and then: hold");
  }

  private InputException neverSettles(String variable, int steps) {
    return fleet
        .location()
        .error(
            "the fleet's mean or spread of "
                + variable
                + " has not settled after "
                + steps
                + " steps",
            "Give "
                + variable
                + " a cost or an ideal that holds each agent near some value, and ask for nothing that drains it for ever. Or let the run end");
  }
}
