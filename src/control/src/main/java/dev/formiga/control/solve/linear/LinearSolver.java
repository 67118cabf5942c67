package dev.formiga.control.solve.linear;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.Complex_F64;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * The design for a linear plant: V_t(x) = xᵀPx/2 + pᵀx + c, and u ~ Normal(K x + k, R).
 *
 * <p>With the ideals' weights Wx = Q̄⁻¹ and Wu = w·R̄⁻¹, M = P + Wx and g = p − Wx x̄:
 *
 * <pre>
 * k = H⁻¹(Wu ū − Bᵀg);   R = w·(Wu + BᵀMB/N)⁻¹;   p ← Fᵀg − KᵀWu ū
 * </pre>
 *
 * where K, H and F are {@link Riccati}'s, and N is the number of agents that share the plant. Wx,
 * Wu and the plant's noise may be singular; the cost then leaves out the logarithms of their
 * eigenvalues of 0. A {@link LinearCost} with the slopes h_x and h_u takes h_u from Wu ū, and adds
 * h_x to p. Every matrix may change with the step, and Wx and x̄ are then those of the step that
 * the move leads to.
 */
public final class LinearSolver implements Solver {
  /** An action's weight this small, beside what it could be from B and M, is only rounding. */
  private static final double ROUNDING = 1e-13;

  private final Scenario scenario;
  private final Ideals.Normal ideals;
  private final LinearStages stages;
  private final double agents;
  private final int n;

  /** The last move of the horizon, which is the one that a law with no end keeps to. */
  private final int lastMove;

  private final Optional<LinearCost> runningCost;
  private final Optional<LinearCost> finalCost;
  private final Coefficients noCost;

  private record BackwardStep(double cost, SimpleMatrix slope, SimpleMatrix parameters) {}

  /** The solution of the Riccati equation for the last step, with the slope p of its value. */
  private record Stationary(Dare dare, SimpleMatrix slope, List<String> notes) {}

  /** Checks that the scenario has what a design needs. Its costs must be at most quadratic. */
  public LinearSolver(Scenario scenario) {
    this(
        scenario,
        new LinearStages(scenario),
        LinearCost.running(scenario),
        LinearCost.last(scenario));
    if (scenario.schedule().isEndless()
        && scenario.costs().running().filter(Cost::changesWithTime).isPresent())
      throw scenario.unsupportedForEver("a cost");
  }

  /**
   * Takes quadratics in place of the scenario's costs: one for the {@link #heldLaw}, or for the
   * {@link #horizonLaw} one for each move and then the final cost.
   */
  public LinearSolver(Scenario scenario, LinearStages stages, List<Coefficients> costs) {
    this(scenario, stages, listed(costs, scenario), listed(costs, scenario));
  }

  private LinearSolver(
      Scenario scenario,
      LinearStages stages,
      Optional<LinearCost> runningCost,
      Optional<LinearCost> finalCost) {
    this.scenario = scenario;
    this.stages = stages;
    this.runningCost = runningCost;
    this.finalCost = finalCost;
    ideals = (Ideals.Normal) scenario.ideals();
    agents = scenario.swarm().shared() ? scenario.swarm().agents() : 1;
    n = scenario.plant().states().dimension();
    lastMove = scenario.schedule().steps() - 1;
    noCost = Coefficients.zero(scenario.plant().variables().size());
  }

  private static Optional<LinearCost> listed(List<Coefficients> costs, Scenario scenario) {
    return Optional.of(
        new LinearCost(
            t -> costs.get(Math.min(t, costs.size() - 1)), scenario.location().near("cost")));
  }

  /** The best law for the horizon's steps, if nothing follows them. */
  public GaussianLaw horizonLaw() {
    return (GaussianLaw) horizon(Progress.NONE).law();
  }

  /** The best law of one step that runs for ever, with t at the horizon's last move. */
  public GaussianLaw heldLaw() {
    return stages.law(new int[1], List.of(stationaryStep(stationary()).parameters()));
  }

  @Override
  public Solution solve(Progress progress) {
    if (scenario.schedule().isEndless()) {
      Stationary stationary = stationary();
      BackwardStep step = stationaryStep(stationary);
      return new Solution(
              stages.law(new int[1], List.of(step.parameters())),
              step.cost(),
              null,
              Map.of(),
              stationary.notes())
          .with("residual", stationary.dare().residual())
          .with("iterations", stationary.dare().iterations());
    }
    return scenario.schedule().holds() ? hold(progress) : horizon(progress);
  }

  private Solution horizon(Progress progress) {
    return finite(stages.at(lastMove).wx(), new SimpleMatrix(n, 1), progress);
  }

  /**
   * The stationary law follows the horizon, which ends in that law's value. The cost leaves that
   * out.
   */
  private Solution hold(Progress progress) {
    Stationary stationary = stationary();
    BackwardStep held = stationaryStep(stationary);
    Solution horizon = finite(stationary.dare().x(), stationary.slope(), progress);
    MultivariateNormal state = ideals.initial();
    List<SimpleMatrix> blocks = new ArrayList<>();
    for (int t = 0; t < horizon.law().steps(); t++) {
      LawStep step = LawStep.of((GaussianLaw) horizon.law(), t);
      blocks.add(step.block());
      state = step.advance(stages.at(t).plant(), state, agents);
    }
    blocks.add(held.parameters());
    SimpleMatrix curvature = stationary.dare().x().minus(stages.at(lastMove).wx());
    double cost = horizon.cost() - expectedValue(curvature, stationary.slope(), state);
    return new Solution(
            stages.law(IntStream.range(0, blocks.size()).toArray(), blocks),
            cost,
            null,
            Map.of(),
            stationary.notes())
        .with(Solution.HELD_COST, held.cost());
  }

  /** E[xᵀPx/2 + pᵀx] for a normal x. */
  private static double expectedValue(SimpleMatrix p, SimpleMatrix slope, MultivariateNormal x) {
    return (x.mean().dot(p.mult(x.mean())) + traceOfProduct(p, x.covariance())) / 2
        + slope.dot(x.mean());
  }

  /** The horizon's steps, given M and p after the last of them, apart from the final cost. */
  private Solution finite(SimpleMatrix endWeight, SimpleMatrix endSlope, Progress progress) {
    int horizon = scenario.schedule().horizon();
    Coefficients last = finalCost.map(cost -> cost.at(horizon)).orElse(Coefficients.zero(n));
    Riccati riccati = lastRiccati(endWeight.plus(last.curvature()));
    SimpleMatrix slope = last.slope().plus(endSlope);
    double cost = last.constant();
    int[] blockOfStep = new int[horizon];
    List<SimpleMatrix> blocks = new ArrayList<>();
    for (int t = horizon - 1; t >= 0; t--) {
      Coefficients coefficients = costAt(t);
      LinearStage stage = stages.at(t);
      if (leavesActionFree(stage, riccati.weight(), coefficients))
        throw noMinimum(LinearRefusals.freeAction(scenario.location(), " at step " + t));
      // No ideal weighs the first state. It borrows the next one's weight, which is removed below.
      riccati.setWeights(stages.at(Math.max(0, t - 1)).wx().getDDRM(), stage.wu().getDDRM());
      BackwardStep step = step(stage, riccati, slope, coefficients);
      cost += step.cost();
      slope = step.slope();
      if (blocks.isEmpty() || !isSame(step.parameters(), blocks.get(blocks.size() - 1)))
        blocks.add(step.parameters());
      blockOfStep[t] = blocks.size() - 1;
      progress.report(horizon - t, horizon);
    }
    SimpleMatrix curvature = SimpleMatrix.wrap(riccati.weight()).minus(stages.at(0).wx());
    cost += expectedValue(curvature, slope, ideals.initial());
    if (!Double.isFinite(cost)) throw unstable(stages.at(0));
    return new Solution(stages.law(blockOfStep, blocks), cost);
  }

  /** A recursion with the weights of the last move, that starts from a weight M. */
  private Riccati lastRiccati(SimpleMatrix weight) {
    LinearStage stage = stages.at(lastMove);
    return new Riccati(stage.wx().getDDRM(), stage.wu().getDDRM(), weight.getDDRM());
  }

  /**
   * The law that keeps the plant stable, also in unobservable modes that grow. Among the laws that
   * stabilise an unobservable mode on the unit circle, none is best, so it is left alone. The slope
   * is the fixed point of p = Fᵀ(p − Wx x̄) − KᵀWu ū.
   */
  private Stationary stationary() {
    SimpleMatrix identity = SimpleMatrix.identity(n);
    SimpleMatrix slope = new SimpleMatrix(n, 1);
    LinearStage stage = stages.at(lastMove);
    NormalIdeal state = stage.state();
    Coefficients coefficients = costAt(lastMove);
    RegulatorProblem problem = regulator(stage, coefficients);
    UnobservableModes unobservable;
    if (runningCost.isPresent()) unobservable = problem.unobservableModes();
    else if (state != null)
      unobservable = UnobservableModes.of(stage.a(), state.weights().factor());
    else return new Stationary(new Dare(stage.wx(), 0, 0), slope, List.of());
    Complex_F64 growing = unobservable.growing().orElse(null);
    Complex_F64 drifting = unobservable.drifting().orElse(null);
    if (growing != null && drifting != null)
      throw LinearRefusals.undetectable(scenario.location(), growing, drifting);
    // A cost's linear terms could reward such a drift without bound.
    if (runningCost.isPresent() && drifting != null)
      throw LinearRefusals.drifts(scenario.location(), drifting);
    SimpleMatrix kept = drifting == null ? identity : unobservable.observed();
    SimpleMatrix a = kept.mult(problem.a()).mult(kept);
    SimpleMatrix b = kept.mult(stage.b());
    Dare dare =
        Dare.solve(a, b, problem.q(), problem.r()).orElseThrow(() -> noSolution(stage, a, b));
    Riccati first = lastRiccati(dare.x());
    SimpleMatrix constantTerm = step(stage, first, slope, coefficients).slope();
    SimpleMatrix loop = kept.mult(SimpleMatrix.wrap(first.closedLoop())).mult(kept);
    return new Stationary(
        dare, identity.minus(loop.transpose()).solve(constantTerm), unobservable.notes());
  }

  /** The running cost at a step, which is 0 if there is none. */
  private Coefficients costAt(int t) {
    return runningCost.map(cost -> cost.at(t)).orElse(noCost);
  }

  /** The plant with the weights of the ideals and of any running cost. */
  private RegulatorProblem regulator(LinearStage stage, Coefficients coefficients) {
    if (runningCost.isEmpty())
      return new RegulatorProblem(stage.a(), stage.b(), stage.wx(), stage.wu());
    SimpleMatrix ofIdeals = stage.wx().combine(SimpleMatrix.END, SimpleMatrix.END, stage.wu());
    return RegulatorProblem.of(stage.a(), stage.b(), ofIdeals.plus(coefficients.curvature()));
  }

  private BackwardStep stationaryStep(Stationary stationary) {
    LinearStage stage = stages.at(lastMove);
    Coefficients coefficients = costAt(lastMove);
    SimpleMatrix weight = stationary.dare().x();
    if (leavesActionFree(stage, weight.getDDRM(), coefficients))
      throw noMinimum(LinearRefusals.freeAction(scenario.location(), ""));
    return step(stage, lastRiccati(weight), stationary.slope(), coefficients);
  }

  /** Whether H = Wu + BᵀMB is singular, so that some action could grow without bound at no cost. */
  private boolean leavesActionFree(
      LinearStage stage, DMatrixRMaj weight, Coefficients coefficients) {
    if (stage.action().covariance().isPresent()) return false;
    SimpleMatrix m = SimpleMatrix.wrap(weight);
    SimpleMatrix r = regulator(stage, coefficients).r();
    SimpleMatrix h = r.plus(stage.b().transpose().mult(m).mult(stage.b()));
    for (int u = 0; u < h.getNumRows(); u++) {
      double reach = r.get(u, u) + m.elementMaxAbs() * Math.pow(stage.b().getColumn(u).normF(), 2);
      h.set(u, u, h.get(u, u) - ROUNDING * reach);
    }
    return !MatrixFeatures_DDRM.isPositiveDefinite(h.getDDRM());
  }

  private BackwardStep step(
      LinearStage stage, Riccati riccati, SimpleMatrix slope, Coefficients coefficients) {
    DMatrixRMaj curvature = runningCost.isPresent() ? coefficients.curvature().getDDRM() : null;
    SimpleMatrix actionTerm =
        stage.weightedActionMean().minus(coefficients.slope().rows(n, SimpleMatrix.END));
    double noiseCost = traceOfProduct(SimpleMatrix.wrap(riccati.weight()), stage.plant().noise());
    if (!riccati.step(stage.a().getDDRM(), stage.b().getDDRM(), curvature)) throw unstable(stage);
    SimpleMatrix gain = SimpleMatrix.wrap(riccati.gain());
    SimpleMatrix g = slope.minus(stage.weightedStateMean());
    SimpleMatrix linearTerm = actionTerm.minus(transposeTimes(stage.b(), g));
    SimpleMatrix offset = SimpleMatrix.wrap(riccati.inverseCurvature()).mult(linearTerm);
    SimpleMatrix drawWeight = stage.wu().plus(1 / agents, SimpleMatrix.wrap(riccati.noiseWeight()));
    SimpleMatrix covariance =
        scenario.family() instanceof Family.FixedCovariance fixed
            ? fixed.covariance()
            : MultivariateNormal.symmetric(drawWeight.invert()).scale(scenario.effort());
    SimpleMatrix root = MultivariateNormal.root(covariance);
    double cost =
        (stage.fixedCost()
                + noiseCost
                - offset.dot(linearTerm)
                + traceOfProduct(drawWeight, covariance)
                - scenario.effort() * 2 * MultivariateNormal.logVolume(root.getDDRM()))
            / 2;
    SimpleMatrix next =
        transposeTimes(SimpleMatrix.wrap(riccati.closedLoop()), g)
            .minus(transposeTimes(gain, actionTerm));
    SimpleMatrix parameters = gain.concatColumns(offset, root);
    if (parameters.hasUncountable()) throw unstable(stage);
    return new BackwardStep(
        cost + coefficients.constant(), next.plus(coefficients.slope().rows(0, n)), parameters);
  }

  private RuntimeException unstable(LinearStage stage) {
    return noSolution(stage, stage.a(), stage.b());
  }

  private RuntimeException noSolution(LinearStage stage, SimpleMatrix a, SimpleMatrix b) {
    Location at = scenario.location();
    Complex_F64 uncontrollable =
        Dare.isStabilisable(a, b) ? null : Dare.uncontrollableMode(a, b).orElse(null);
    if (uncontrollable != null) {
      RuntimeException unstabilisable = LinearRefusals.unstabilisable(at, uncontrollable);
      return scenario.schedule().ends() ? noMinimum(unstabilisable) : unstabilisable;
    }
    return noMinimum(
        stage.action().covariance().isEmpty()
            ? LinearRefusals.freeAction(at, "")
            : LinearRefusals.notConverged(at));
  }

  /** Blames a cost that has curved downwards at some step so far, if there is one. */
  private RuntimeException noMinimum(RuntimeException otherwise) {
    return runningCost
        .flatMap(LinearCost::unbounded)
        .or(() -> finalCost.flatMap(LinearCost::unbounded))
        .orElse(otherwise);
  }

  /** Whether two steps differ only by rounding, entry by entry. */
  private static boolean isSame(SimpleMatrix a, SimpleMatrix b) {
    for (int i = 0; i < a.getNumElements(); i++) {
      if (Math.abs(a.get(i) - b.get(i)) > 1e-12 * Math.abs(b.get(i))) return false;
    }
    return true;
  }

  private static SimpleMatrix transposeTimes(SimpleMatrix a, SimpleMatrix b) {
    return SimpleMatrix.wrap(CommonOps_DDRM.multTransA(a.getDDRM(), b.getDDRM(), null));
  }

  private static double traceOfProduct(SimpleMatrix a, SimpleMatrix symmetric) {
    return Vectors.dot(a.getDDRM().data, symmetric.getDDRM().data);
  }
}
