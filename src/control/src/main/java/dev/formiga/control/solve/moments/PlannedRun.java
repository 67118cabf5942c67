package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.solve.population.FinitePlan;
import dev.formiga.control.solve.population.FiniteRun;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.ejml.simple.SimpleMatrix;

/**
 * The moments of a fleet that follows a plan's law as a controller stores it, in which the cycle
 * repeats. They show whether the fleet settles into the cycle that was planned.
 */
final class PlannedRun {
  /** A mean has settled within this share of its std, and a std within the other. */
  private static final double SETTLED_MEAN = 2e-3;

  private static final double SETTLED_STD = 5e-3;

  /** Beyond this lead-in, they grow with it. Margins allow for what is left of the difference. */
  private static final double STRICT_LEAD_IN = 64;

  /** A finite class has settled once no more than this share of its agents is in other states. */
  private static final double SETTLED_SHARE = 2e-3;

  /** A variable with little spread is measured in this share of the distance that it travels. */
  private static final double OF_TRAVEL = 0.02;

  /** The second half of a run may bring this share of those changes. */
  private static final double STILL_MOVING = 0.1;

  /** A variable whose spread exceeds the planned is taken to reach so many more of its stds. */
  private static final double STDS = 6;

  /** The mean of each output, by output and step. */
  final double[][] means;

  /** The mean over agents of its variance within their class, for an output that is normal. */
  final double[][] variances;

  /** By class, step of the law and variable: how far the fleet comes from the planned states. */
  final double[][][] offsets;

  /** The run of the classes with finite sets of states, which those arrays leave out. */
  final Optional<FiniteRun> finite;

  private final MomentPlan plan;

  /** Each class's states halfway through the run, and at its end. */
  private List<MultivariateNormal> halfway;

  private List<MultivariateNormal> last;

  /**
   * Follows the law from the first states.
   *
   * @param steps their number, which ends a cycle, as does half of it
   * @param lawStep the step of the plan whose law applies at a step of the run
   */
  PlannedRun(
      MomentPlan plan,
      Optional<FinitePlan> others,
      List<FleetOutput> outputs,
      int steps,
      IntUnaryOperator lawStep) {
    this.plan = plan;
    Fleet fleet = plan.fleet;
    means = new double[outputs.size()][steps];
    variances = new double[outputs.size()][steps];
    offsets = new double[fleet.classes()][][];
    Arrays.setAll(
        offsets, c -> new double[plan.stretch.lawSteps()][fleet.agents.get(c).variables.n()]);
    last = fleet.initial();
    halfway = last;
    int cycle = Math.max(1, plan.stretch.cycle());
    int halfwayStep = steps - steps / 2 / cycle * cycle;
    finite = others.map(laws -> laws.run(steps, lawStep, halfwayStep));
    for (int t = 0; t < steps; t++) {
      if (t == halfwayStep) halfway = last;
      int step = lawStep.applyAsInt(t);
      int move = plan.stretch.move(t);
      List<ClassMotion> motions = fleet.move(move, last, plan.draws(step, last));
      if (!motions.stream().allMatch(ClassMotion::isFinite)) {
        last = ClassMotion.ends(motions);
        return;
      }
      for (int c = 0; c < motions.size(); c++) {
        widenOffsets(c, step);
        for (int k = 0; k < means.length; k++) {
          Expansion output = outputs.get(k).mean(c, move, motions.get(c));
          SimpleMatrix covariance = outputs.get(k).agentsOf(motions.get(c)).drawn.covariance();
          means[k][t] += fleet.shares[c] * output.value();
          variances[k][t] += fleet.shares[c] * output.slope().dot(covariance.mult(output.slope()));
        }
      }
      last = ClassMotion.ends(motions);
    }
  }

  /** The run of a plan's whole law, for long enough to show whether it settles. */
  static PlannedRun of(MomentPlan plan, Optional<FinitePlan> others, List<FleetOutput> outputs) {
    Stretch stretch = plan.stretch;
    return new PlannedRun(
        plan, others, outputs, stretch.lawSteps() + 4 * stretch.leadIn(), stretch::lawStep);
  }

  private void widenOffsets(int c, int step) {
    SimpleMatrix gap = plan.gap(step, c, last.get(c));
    for (int v = 0; v < gap.getNumRows(); v++) {
      double wider = last.get(c).std(v) - plan.motion(step, c).states().std(v);
      double offset = Math.abs(gap.get(v)) + STDS * Math.max(0, wider);
      offsets[c][step][v] = Math.max(offsets[c][step][v], offset);
    }
  }

  /**
   * The state variable or the class that has not settled into the planned cycle, if there is one.
   */
  Optional<String> unsettled() {
    if (plan.stretch.cycle() == 0) return Optional.empty();
    double slack = Math.max(1, plan.stretch.leadIn() / STRICT_LEAD_IN);
    for (int c = 0; c < last.size(); c++) {
      Variables variables = plan.fleet.agents.get(c).variables;
      MultivariateNormal planned = plan.motion(plan.stretch.cycleStart(), c).states();
      for (int v = 0; v < variables.n(); v++) {
        double unit = planned.std(v) + OF_TRAVEL * travel(c, v);
        if (!isNear(variables, v, last.get(c), planned, slack * unit)
            || !isNear(variables, v, last.get(c), halfway.get(c), STILL_MOVING * unit))
          return Optional.of(variables.states().variables().get(v));
      }
    }
    return finite
        .flatMap(
            run ->
                run.unsettled(
                    plan.stretch.cycleStart(), slack * SETTLED_SHARE, STILL_MOVING * SETTLED_SHARE))
        .map(name -> "the class " + Names.quote(name));
  }

  private static boolean isNear(
      Variables variables, int v, MultivariateNormal one, MultivariateNormal other, double unit) {
    return Math.abs(variables.gap(one.mean(), other.mean()).get(v)) <= SETTLED_MEAN * unit
        && Math.abs(one.std(v) - other.std(v)) <= SETTLED_STD * unit;
  }

  /** How far a variable is from its place in the cycle at most, with a little for rounding. */
  private double travel(int c, int v) {
    MultivariateNormal settled = plan.motion(plan.stretch.cycleStart(), c).states();
    double farthest = plan.motion(0, c).states().std(v) + 1e-6 * Math.abs(settled.mean().get(v));
    for (int t = 0; t < plan.stretch.lawSteps(); t++)
      farthest = Math.max(farthest, Math.abs(plan.gap(t, c, settled).get(v)));
    return farthest;
  }

  /** A class's law, from one step of the plan to the end of the cycle. */
  GaussianLaw law(int c, int firstStep) {
    int end = plan.stretch.lawSteps();
    List<double[]> blocks = new ArrayList<>();
    for (int t = firstStep; t < end; t++)
      blocks.add(plan.motion(t, c).draw().block(plan.motion(t, c).states().mean()));
    return plan.fleet
        .agents
        .get(c)
        .law(blocks, plan.states(c, firstStep), Arrays.copyOfRange(offsets[c], firstStep, end));
  }
}
