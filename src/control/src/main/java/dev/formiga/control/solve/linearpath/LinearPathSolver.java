package dev.formiga.control.solve.linearpath;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.affine.AffineSolver;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.control.solve.linear.LinearStages;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.PlannedPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * The {@link AffineSolver}'s design for a linear plant. The state is exactly normal under its law,
 * so the costs are checked, and averaged, over where the runs really go.
 */
public final class LinearPathSolver implements Solver {
  /** A note says so if the search has misjudged the cost by more than this share. */
  private static final double MISJUDGED = 0.1;

  private final Scenario scenario;
  private final Schedule schedule;
  private final LinearStages stages;
  private final AffineSolver search;
  private final StatedCost running;
  private final Map<String, Double> statedLimits;

  /** Checks that the scenario has what a design needs, and that its costs have a minimum. */
  public LinearPathSolver(Scenario scenario) {
    this.scenario = scenario;
    schedule = scenario.schedule();
    stages = new LinearStages(scenario);
    search = new AffineSolver(scenario);
    running = StatedCost.running(scenario);
    statedLimits =
        scenario.family() instanceof Family.AboutPath stated ? stated.maxDeviation() : Map.of();
    Boundedness.require(scenario, stages);
  }

  @Override
  public Solution solve(Progress progress) {
    Solution local = search.solve(progress);
    GaussianLaw law = (GaussianLaw) local.law();
    LinearLoop loop =
        new LinearLoop(scenario, law, scenario.swarm().shared() ? scenario.swarm().agents() : 1);
    double cost = schedule.isEndless() ? heldCost(law, loop) : horizonCost(loop);
    Solution solution = new Solution(law, cost, null, local.figures(), notes(local, cost));
    return schedule.holds() ? solution.with(Solution.HELD_COST, heldCost(law, loop)) : solution;
  }

  private double horizonCost(LinearLoop loop) {
    double cost = 0;
    for (int t = 0; t < schedule.horizon(); t++) cost += charge(loop, t, t);
    StatedCost last = StatedCost.last(scenario);
    Smoothness.require(last, schedule.horizon(), loop.state());
    return cost + requireFinite(loop.finalCost(schedule.horizon()), last, schedule.horizon());
  }

  private double charge(LinearLoop loop, int t, int lawStep) {
    Smoothness.require(running, t, loop.pair(lawStep));
    return requireFinite(loop.chargeMove(t, lawStep), running, t);
  }

  private static double requireFinite(double mean, StatedCost cost, int t) {
    if (Double.isFinite(mean)) return mean;
    throw cost.location()
        .error(
            cost.location().path() + " is not finite where some runs go at step " + t,
            "Keep it defined for every value, as in 100*max(-z, 0)^2 for -log(z)");
  }

  /** The long-run cost of the law's last step, which takes over from the loop's present state. */
  private double heldCost(GaussianLaw law, LinearLoop loop) {
    int t = schedule.steps() - 1;
    int held = law.steps() - 1;
    PlannedPath path = law.path().orElseThrow();
    SimpleMatrix rest = new SimpleMatrix(law.states().dimension(), 1);
    for (int v = 0; v < rest.getNumRows(); v++) rest.set(v, path.state(held, v));
    SimpleMatrix gap = loop.state().mean().minus(rest);
    loop.settle(t, held, rest);
    double[] pair = loop.pair(held).mean().getDDRM().data;
    double cost = charge(loop, t, held);
    SimpleMatrix gain = LawStep.of(law, held).gain();
    if (!statedLimits.isEmpty()
        || Approach.suitsModel(running, t, stages.at(t), gain, pair, gap, scenario.effort()))
      return cost;
    throw scenario
        .location()
        .near(schedule.holds() ? "then" : "horizon")
        .error(
            "one linear law does not suit the whole way from %s to the equilibrium, since the cost is far from quadratic there"
                .formatted(schedule.holds() ? "the end of the path" : "initial"),
            (schedule.holds()
                    ? "Add a final_cost that brings the plant to rest, or lengthen the horizon"
                    : "Start nearer, or plan the way there with a number of steps, a final_cost and then: hold")
                + ". To take that law all the same, give controller: {family: affine} a max_deviation");
  }

  private List<String> notes(Solution local, double cost) {
    List<String> notes = new ArrayList<>(local.notes());
    if (!scenario.costs().areQuadratic(scenario.plant()))
      notes.add(
          "The cost is not quadratic, so this is the best law near one path, and its cost is a numerical estimate.");
    if (Math.abs(cost - local.cost()) > MISJUDGED * Math.max(Math.abs(cost), scenario.effort()))
      notes.add(
          "The cost's curvature changes within the spread of the runs, which the design does not allow for: it expected %s. Smooth the cost more, or narrow ideal.action."
              .formatted(Numbers.show(local.cost(), 4)));
    PlannedPath path = local.law().path().orElseThrow();
    List<String> names = path.states().variables();
    StringJoiner limits = new StringJoiner(", ");
    for (int v = 0; v < names.size(); v++) {
      int variable = v;
      double least =
          IntStream.range(0, path.steps())
              .mapToDouble(t -> path.maxDeviation(t, variable))
              .min()
              .orElseThrow();
      if (!statedLimits.containsKey(names.get(v)))
        limits.add(names.get(v) + "=" + Numbers.show(least, 3));
    }
    if (limits.length() > 0)
      notes.add(
          "Agents take their safe action far from the path. The narrowest limits are %s; controller.max_deviation sets others."
              .formatted(limits));
    return notes;
  }
}
