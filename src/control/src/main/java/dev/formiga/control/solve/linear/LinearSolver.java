package dev.formiga.control.solve.linear;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.List;
import org.ejml.data.Complex_F64;
import org.ejml.dense.row.CommonOps_DDRM;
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
 * where K, H and F are {@link Riccati}'s, and N is the number of agents that share the plant.
 */
public final class LinearSolver implements Solver {
  private final Scenario scenario;
  private final LinearModel plant;
  private final Ideals.Normal ideals;
  private final MultivariateNormal idealAction;
  private final double agents;
  private final SimpleMatrix wx;
  private final SimpleMatrix wu;
  private final SimpleMatrix weightedStateMean; // Wx x̄
  private final SimpleMatrix weightedActionMean; // Wu ū
  private final double fixedCost; // twice the part of a step's cost that no choice changes

  private record BackwardStep(double cost, SimpleMatrix slope, SimpleMatrix parameters) {}

  /** Checks that the scenario has what a design needs. */
  public LinearSolver(Scenario scenario) {
    this.scenario = scenario;
    plant = new TruePlant(scenario).requireLinearModel();
    ideals = (Ideals.Normal) scenario.ideals();
    MultivariateNormal action = ideals.action();
    if (action == null) {
      throw scenario
          .location()
          .near("ideal")
          .error("a linear plant needs ideal.action", "Add it, as in action: {covariance: [[1]]}");
    }
    idealAction = action;
    agents = scenario.swarm().shared() ? scenario.swarm().agents() : 1;
    int n = plant.states().dimension();
    wu = MultivariateNormal.symmetric(action.covariance().invert()).scale(scenario.effort());
    weightedActionMean = wu.mult(action.mean());
    double constant =
        action.mean().dot(weightedActionMean)
            + scenario.effort()
                * (MultivariateNormal.logDet(action.covariance()) - wu.getNumRows());
    MultivariateNormal state = ideals.state();
    wx =
        state == null
            ? new SimpleMatrix(n, n)
            : MultivariateNormal.symmetric(state.covariance().invert());
    weightedStateMean = state == null ? new SimpleMatrix(n, 1) : wx.mult(state.mean());
    if (state != null) {
      MultivariateNormal.requireDefinite(
          plant.noise(), scenario.location().near("plant").near("noise"));
      constant +=
          state.mean().dot(weightedStateMean)
              + MultivariateNormal.logDet(state.covariance())
              - MultivariateNormal.logDet(plant.noise())
              - n;
    }
    fixedCost = constant;
  }

  /** The ideal C as a law of one step. */
  public GaussianLaw nominal() {
    SimpleMatrix noGain = new SimpleMatrix(wu.getNumRows(), wx.getNumRows());
    return law(
        new int[1],
        List.of(
            noGain.concatColumns(
                idealAction.mean(), MultivariateNormal.root(idealAction.covariance()))));
  }

  @Override
  public Solution solve(Progress progress) {
    return scenario.schedule().isEndless() ? stationary() : finite(progress);
  }

  private Solution finite(Progress progress) {
    int horizon = scenario.schedule().horizon();
    Riccati riccati = new Riccati(wx.getDDRM(), wu.getDDRM(), wx.getDDRM());
    SimpleMatrix slope = new SimpleMatrix(wx.getNumRows(), 1);
    double cost = 0;
    int[] blockOfStep = new int[horizon];
    List<SimpleMatrix> blocks = new ArrayList<>();
    for (int t = horizon - 1; t >= 0; t--) {
      BackwardStep step = step(riccati, slope);
      cost += step.cost();
      slope = step.slope();
      if (blocks.isEmpty() || !isSame(step.parameters(), blocks.get(blocks.size() - 1)))
        blocks.add(step.parameters());
      blockOfStep[t] = blocks.size() - 1;
      progress.report(horizon - t, horizon);
    }
    SimpleMatrix p = SimpleMatrix.wrap(riccati.weight()).minus(wx);
    SimpleMatrix mean = ideals.initial().mean();
    cost +=
        (mean.dot(p.mult(mean)) + traceOfProduct(p, ideals.initial().covariance())) / 2
            + slope.dot(mean);
    if (!Double.isFinite(cost)) throw unstable();
    return new Solution(law(blockOfStep, blocks), cost);
  }

  /** The slope is the fixed point of p = Fᵀ(p − Wx x̄) − KᵀWu ū. */
  private Solution stationary() {
    SimpleMatrix slope = new SimpleMatrix(wx.getNumRows(), 1);
    Dare dare =
        ideals.state() == null
            ? new Dare(wx, 0, 0)
            : Dare.solve(plant.a(), plant.b(), wx, wu).orElseThrow(this::unstable);
    if (ideals.state() != null) {
      Riccati first = new Riccati(wx.getDDRM(), wu.getDDRM(), dare.x().getDDRM());
      SimpleMatrix constantTerm = step(first, slope).slope();
      slope =
          SimpleMatrix.identity(wx.getNumRows())
              .minus(SimpleMatrix.wrap(first.closedLoop()).transpose())
              .solve(constantTerm);
    }
    BackwardStep step = step(new Riccati(wx.getDDRM(), wu.getDDRM(), dare.x().getDDRM()), slope);
    return new Solution(law(new int[1], List.of(step.parameters())), step.cost())
        .with("residual", dare.residual())
        .with("iterations", dare.iterations());
  }

  private BackwardStep step(Riccati riccati, SimpleMatrix slope) {
    double noiseCost = traceOfProduct(SimpleMatrix.wrap(riccati.weight()), plant.noise());
    if (!riccati.step(plant.a().getDDRM(), plant.b().getDDRM())) throw unstable();
    SimpleMatrix gain = SimpleMatrix.wrap(riccati.gain());
    SimpleMatrix g = slope.minus(weightedStateMean);
    SimpleMatrix linearTerm = weightedActionMean.minus(transposeTimes(plant.b(), g));
    SimpleMatrix offset = SimpleMatrix.wrap(riccati.inverseCurvature()).mult(linearTerm);
    SimpleMatrix price = wu.plus(1 / agents, SimpleMatrix.wrap(riccati.noisePrice()));
    SimpleMatrix covariance =
        scenario.family() instanceof Family.FixedCovariance fixed
            ? fixed.covariance()
            : MultivariateNormal.symmetric(price.invert()).scale(scenario.effort());
    SimpleMatrix root = MultivariateNormal.root(covariance);
    double cost =
        (fixedCost
                + noiseCost
                - offset.dot(linearTerm)
                + traceOfProduct(price, covariance)
                - scenario.effort() * 2 * MultivariateNormal.logVolume(root.getDDRM()))
            / 2;
    SimpleMatrix next =
        transposeTimes(SimpleMatrix.wrap(riccati.closedLoop()), g)
            .minus(transposeTimes(gain, weightedActionMean));
    SimpleMatrix parameters = gain.concatColumns(offset, root);
    if (parameters.hasUncountable()) throw unstable();
    return new BackwardStep(cost, next, parameters);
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
    Location node = scenario.location().near("plant");
    Complex_F64 mode = Dare.stuckMode(plant.a(), plant.b()).orElse(null);
    if (mode == null)
      return new NotConvergedException(
          node.place(),
          "the Riccati equation has not converged",
          "Rescale the variables to similar sizes");
    String value =
        Numbers.show(mode.real)
            + (mode.isReal() ? "" : " ± " + Numbers.show(Math.abs(mode.imaginary)) + "i");
    return node.error(
        "the plant cannot be stabilised: no action moves A's mode with eigenvalue " + value,
        "Give B a column that reaches that mode, or use a short finite horizon");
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
