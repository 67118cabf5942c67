package dev.formiga.control.solve.linear;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.density.Semidefinite;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.linear.LinearCost.Coefficients;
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
 * h_x to p.
 */
public final class LinearSolver implements Solver {
  /** An action's weight this small, beside what it could be from B and M, is only rounding. */
  private static final double ROUNDING = 1e-13;

  private final Scenario scenario;
  private final LinearModel plant;
  private final Ideals.Normal ideals;
  private final NormalIdeal idealAction;
  private final double agents;
  private final SimpleMatrix wx;
  private final SimpleMatrix wu;
  private final SimpleMatrix weightedStateMean; // Wx x̄
  private final SimpleMatrix weightedActionMean; // Wu ū
  private final double fixedCost; // twice the part of a step's cost that no choice changes

  private final Optional<LinearCost> runningCost;
  private final Optional<LinearCost> finalCost;
  private final Coefficients noCost;

  private record BackwardStep(double cost, SimpleMatrix slope, SimpleMatrix parameters) {}

  /** The solution of the Riccati equation for the last step, with the slope p of its value. */
  private record Stationary(Dare dare, SimpleMatrix slope, List<String> notes) {}

  /** Checks that the scenario has what a design needs. */
  public LinearSolver(Scenario scenario) {
    this.scenario = scenario;
    plant = new TruePlant(scenario).requireLinearModel();
    ideals = (Ideals.Normal) scenario.ideals();
    NormalIdeal action = ideals.action();
    if (action == null) {
      throw scenario
          .location()
          .near("ideal")
          .error("a linear plant needs ideal.action", "Add it, as in action: {covariance: [[1]]}");
    }
    idealAction = action;
    agents = scenario.swarm().shared() ? scenario.swarm().agents() : 1;
    int n = plant.states().dimension();
    wu = action.precision().scale(scenario.effort());
    weightedActionMean = wu.mult(action.mean());
    double constant =
        action.mean().dot(weightedActionMean)
            + scenario.effort() * (action.logDet() - wu.getNumRows());
    NormalIdeal state = ideals.state();
    wx = state == null ? new SimpleMatrix(n, n) : state.precision();
    weightedStateMean = state == null ? new SimpleMatrix(n, 1) : wx.mult(state.mean());
    if (state != null) {
      constant +=
          state.mean().dot(weightedStateMean)
              + state.logDet()
              - Semidefinite.of(plant.noise()).logPseudoDeterminant()
              - n;
    }
    fixedCost = constant;
    runningCost = LinearCost.running(scenario);
    noCost = Coefficients.zero(n + wu.getNumRows());
    finalCost = LinearCost.last(scenario);
    if (scenario.schedule().isEndless()
        && scenario.costs().running().filter(Cost::changesWithTime).isPresent())
      throw scenario.unsupportedForEver("a cost");
  }

  /** The ideal C as a law of one step. */
  public GaussianLaw nominal() {
    SimpleMatrix covariance =
        idealAction
            .covariance()
            .orElseThrow(() -> LinearRefusals.noNominalLaw(scenario.location()));
    SimpleMatrix noGain = new SimpleMatrix(wu.getNumRows(), wx.getNumRows());
    return law(
        new int[1],
        List.of(noGain.concatColumns(idealAction.mean(), MultivariateNormal.root(covariance))));
  }

  @Override
  public Solution solve(Progress progress) {
    if (scenario.schedule().isEndless()) {
      Stationary stationary = stationary();
      BackwardStep step = stationaryStep(stationary);
      return new Solution(
              law(new int[1], List.of(step.parameters())),
              step.cost(),
              null,
              Map.of(),
              stationary.notes())
          .with("residual", stationary.dare().residual())
          .with("iterations", stationary.dare().iterations());
    }
    return scenario.schedule().holds()
        ? hold(progress)
        : finite(wx, new SimpleMatrix(wx.getNumRows(), 1), progress);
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
      blocks.add(step.gain().concatColumns(step.offset(), step.factor()));
      state = step.advance(plant, state, agents);
    }
    blocks.add(held.parameters());
    double cost = horizon.cost() - expectedValue(stationary.dare().x(), stationary.slope(), state);
    return new Solution(
            law(IntStream.range(0, blocks.size()).toArray(), blocks),
            cost,
            null,
            Map.of(),
            stationary.notes())
        .with(Solution.HELD_COST, held.cost());
  }

  /** E[xᵀPx/2 + pᵀx] for a normal x, given M = P + Wx. */
  private double expectedValue(SimpleMatrix weight, SimpleMatrix slope, MultivariateNormal x) {
    SimpleMatrix p = weight.minus(wx);
    return (x.mean().dot(p.mult(x.mean())) + traceOfProduct(p, x.covariance())) / 2
        + slope.dot(x.mean());
  }

  /** The horizon's steps, given M and p after the last of them, apart from the final cost. */
  private Solution finite(SimpleMatrix endWeight, SimpleMatrix endSlope, Progress progress) {
    int horizon = scenario.schedule().horizon();
    Coefficients last =
        finalCost.map(cost -> cost.at(horizon)).orElse(Coefficients.zero(wx.getNumRows()));
    Riccati riccati =
        new Riccati(wx.getDDRM(), wu.getDDRM(), endWeight.plus(last.curvature()).getDDRM());
    SimpleMatrix slope = last.slope().plus(endSlope);
    double cost = last.constant();
    int[] blockOfStep = new int[horizon];
    List<SimpleMatrix> blocks = new ArrayList<>();
    for (int t = horizon - 1; t >= 0; t--) {
      Coefficients coefficients = costAt(t);
      if (leavesActionFree(riccati.weight(), coefficients))
        throw LinearRefusals.freeAction(scenario.location(), " at step " + t);
      BackwardStep step = step(riccati, slope, coefficients);
      cost += step.cost();
      slope = step.slope();
      if (blocks.isEmpty() || !isSame(step.parameters(), blocks.get(blocks.size() - 1)))
        blocks.add(step.parameters());
      blockOfStep[t] = blocks.size() - 1;
      progress.report(horizon - t, horizon);
    }
    cost += expectedValue(SimpleMatrix.wrap(riccati.weight()), slope, ideals.initial());
    if (!Double.isFinite(cost)) throw unstable();
    return new Solution(law(blockOfStep, blocks), cost);
  }

  /**
   * The law that keeps the plant stable, also in unobservable modes that grow. Among the laws that
   * stabilise an unobservable mode on the unit circle, none is best, so it is left alone. The slope
   * is the fixed point of p = Fᵀ(p − Wx x̄) − KᵀWu ū.
   */
  private Stationary stationary() {
    SimpleMatrix identity = SimpleMatrix.identity(wx.getNumRows());
    SimpleMatrix slope = new SimpleMatrix(wx.getNumRows(), 1);
    NormalIdeal state = ideals.state();
    Coefficients coefficients = costAt(scenario.schedule().steps() - 1);
    RegulatorProblem problem = regulator(coefficients);
    UnobservableModes unobservable;
    if (runningCost.isPresent()) unobservable = problem.unobservableModes();
    else if (state != null)
      unobservable = UnobservableModes.of(plant.a(), state.weights().factor());
    else return new Stationary(new Dare(wx, 0, 0), slope, List.of());
    Complex_F64 growing = unobservable.growing().orElse(null);
    Complex_F64 drifting = unobservable.drifting().orElse(null);
    if (growing != null && drifting != null)
      throw LinearRefusals.undetectable(scenario.location(), growing, drifting);
    // A cost's linear terms could reward such a drift without bound.
    if (runningCost.isPresent() && drifting != null)
      throw LinearRefusals.drifts(scenario.location(), drifting);
    SimpleMatrix kept = drifting == null ? identity : unobservable.observed();
    SimpleMatrix a = kept.mult(problem.a()).mult(kept);
    SimpleMatrix b = kept.mult(plant.b());
    Dare dare = Dare.solve(a, b, problem.q(), problem.r()).orElseThrow(() -> noSolution(a, b));
    Riccati first = new Riccati(wx.getDDRM(), wu.getDDRM(), dare.x().getDDRM());
    SimpleMatrix constantTerm = step(first, slope, coefficients).slope();
    SimpleMatrix loop = kept.mult(SimpleMatrix.wrap(first.closedLoop())).mult(kept);
    return new Stationary(
        dare, identity.minus(loop.transpose()).solve(constantTerm), unobservable.notes());
  }

  /** The running cost at a step, which is 0 if there is none. */
  private Coefficients costAt(int t) {
    return runningCost.map(cost -> cost.at(t)).orElse(noCost);
  }

  /** The plant with the weights of the ideals and of any running cost. */
  private RegulatorProblem regulator(Coefficients coefficients) {
    if (runningCost.isEmpty()) return new RegulatorProblem(plant.a(), plant.b(), wx, wu);
    SimpleMatrix ofIdeals = wx.combine(SimpleMatrix.END, SimpleMatrix.END, wu);
    return RegulatorProblem.of(plant.a(), plant.b(), ofIdeals.plus(coefficients.curvature()));
  }

  private BackwardStep stationaryStep(Stationary stationary) {
    Coefficients coefficients = costAt(scenario.schedule().steps() - 1);
    DMatrixRMaj weight = stationary.dare().x().getDDRM();
    if (leavesActionFree(weight, coefficients))
      throw LinearRefusals.freeAction(scenario.location(), "");
    return step(new Riccati(wx.getDDRM(), wu.getDDRM(), weight), stationary.slope(), coefficients);
  }

  /** Whether H = Wu + BᵀMB is singular, so that some action could grow without bound at no cost. */
  private boolean leavesActionFree(DMatrixRMaj weight, Coefficients coefficients) {
    if (idealAction.covariance().isPresent()) return false;
    SimpleMatrix m = SimpleMatrix.wrap(weight);
    SimpleMatrix r = regulator(coefficients).r();
    SimpleMatrix h = r.plus(plant.b().transpose().mult(m).mult(plant.b()));
    for (int u = 0; u < h.getNumRows(); u++) {
      double reach = r.get(u, u) + m.elementMaxAbs() * Math.pow(plant.b().getColumn(u).normF(), 2);
      h.set(u, u, h.get(u, u) - ROUNDING * reach);
    }
    return !MatrixFeatures_DDRM.isPositiveDefinite(h.getDDRM());
  }

  private BackwardStep step(Riccati riccati, SimpleMatrix slope, Coefficients coefficients) {
    int n = wx.getNumRows();
    DMatrixRMaj curvature = runningCost.isPresent() ? coefficients.curvature().getDDRM() : null;
    SimpleMatrix actionTerm =
        weightedActionMean.minus(coefficients.slope().rows(n, SimpleMatrix.END));
    double noiseCost = traceOfProduct(SimpleMatrix.wrap(riccati.weight()), plant.noise());
    if (!riccati.step(plant.a().getDDRM(), plant.b().getDDRM(), curvature)) throw unstable();
    SimpleMatrix gain = SimpleMatrix.wrap(riccati.gain());
    SimpleMatrix g = slope.minus(weightedStateMean);
    SimpleMatrix linearTerm = actionTerm.minus(transposeTimes(plant.b(), g));
    SimpleMatrix offset = SimpleMatrix.wrap(riccati.inverseCurvature()).mult(linearTerm);
    SimpleMatrix drawWeight = wu.plus(1 / agents, SimpleMatrix.wrap(riccati.noiseWeight()));
    SimpleMatrix covariance =
        scenario.family() instanceof Family.FixedCovariance fixed
            ? fixed.covariance()
            : MultivariateNormal.symmetric(drawWeight.invert()).scale(scenario.effort());
    SimpleMatrix root = MultivariateNormal.root(covariance);
    double cost =
        (fixedCost
                + noiseCost
                - offset.dot(linearTerm)
                + traceOfProduct(drawWeight, covariance)
                - scenario.effort() * 2 * MultivariateNormal.logVolume(root.getDDRM()))
            / 2;
    SimpleMatrix next =
        transposeTimes(SimpleMatrix.wrap(riccati.closedLoop()), g)
            .minus(transposeTimes(gain, actionTerm));
    SimpleMatrix parameters = gain.concatColumns(offset, root);
    if (parameters.hasUncountable()) throw unstable();
    return new BackwardStep(
        cost + coefficients.constant(), next.plus(coefficients.slope().rows(0, n)), parameters);
  }

  private GaussianLaw law(int[] blockOfStep, List<SimpleMatrix> blocks) {
    return new GaussianLaw(
        plant.states(),
        plant.actions(),
        plant.states().variables(),
        blockOfStep,
        blocks.stream().map(block -> block.getDDRM().data).toList());
  }

  private RuntimeException unstable() {
    return noSolution(plant.a(), plant.b());
  }

  private RuntimeException noSolution(SimpleMatrix a, SimpleMatrix b) {
    Location at = scenario.location();
    Complex_F64 uncontrollable =
        Dare.isStabilisable(a, b) ? null : Dare.uncontrollableMode(a, b).orElse(null);
    if (uncontrollable != null) return LinearRefusals.unstabilisable(at, uncontrollable);
    return idealAction.covariance().isEmpty()
        ? LinearRefusals.freeAction(at, "")
        : LinearRefusals.notConverged(at);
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
