package dev.formiga.control.solve.linearpath;

import dev.formiga.control.internal.numerics.Lyapunov;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.linear.LawStep;
import dev.formiga.control.solve.linear.LinearStageCost;
import dev.formiga.control.solve.moments.ExpectedCost;
import dev.formiga.runtime.law.GaussianLaw;
import org.ejml.simple.SimpleMatrix;

/**
 * A linear plant under a law whose features are its state. The state is then exactly normal at each
 * step, as long as no agent takes its safe action. An instance serves one thread.
 */
public final class LinearLoop {
  final ExpectedCost running;
  final ExpectedCost last;

  private final LinearModel plant;
  private final GaussianLaw law;
  private final double agents;
  private final LinearStageCost divergence;
  private final MultivariateNormal initial;
  private MultivariateNormal state;

  /**
   * Starts at the scenario's {@code initial}. The plant feels the mean of so many agents' draws.
   */
  public LinearLoop(Scenario scenario, GaussianLaw law, double agents) {
    this.law = law;
    this.agents = agents;
    plant = new TruePlant(scenario).requireLinearModel();
    divergence = new LinearStageCost(scenario, law);
    running = ExpectedCost.running(scenario);
    last = ExpectedCost.last(scenario);
    initial = ((Ideals.Normal) scenario.ideals()).initial();
    state = initial;
  }

  /** Goes back to the start. */
  void restart() {
    state = initial;
  }

  /** The distribution of the present state. */
  public MultivariateNormal state() {
    return state;
  }

  /** The present state, and then the action that the plant feels under a step of the law. */
  MultivariateNormal pair(LawStep step) {
    int n = state.mean().getNumRows();
    SimpleMatrix lift = SimpleMatrix.identity(n).concatRows(step.gain());
    SimpleMatrix drawn = step.factor().mult(step.factor().transpose()).divide(agents);
    return new MultivariateNormal(
        state.mean().concatRows(step.gain().mult(state.mean()).plus(step.offset())),
        lift.mult(state.covariance())
            .mult(lift.transpose())
            .plus(new SimpleMatrix(n, n).combine(n, n, drawn)));
  }

  /** Makes the move from the scenario's step t under a step of the law. */
  public void move(int t, int lawStep) {
    move(t, LawStep.of(law, lawStep));
  }

  void move(int t, LawStep step) {
    state = step.advance(plant.at(t), state, agents);
  }

  /** Makes that {@link #move}, and returns its expected cost. */
  public double chargeMove(int t, int lawStep) {
    return chargeMove(t, LawStep.of(law, lawStep));
  }

  double chargeMove(int t, LawStep step) {
    SimpleMatrix gain = step.gain();
    SimpleMatrix drawn = step.factor().mult(step.factor().transpose());
    MultivariateNormal action =
        new MultivariateNormal(
            gain.mult(state.mean()).plus(step.offset()),
            gain.mult(state.covariance()).mult(gain.transpose()).plus(drawn));
    double stated = running.at(t, pair(step));
    move(t, step);
    return divergence.expected(t, action, drawn, state) + stated;
  }

  /** The expected {@code final_cost} of the present state, which is that of step t. */
  public double finalCost(int t) {
    return last.at(t, state);
  }

  /** Goes to the long-run distribution of one move, and returns false if it has none. */
  boolean settle(int t, LawStep step) {
    int n = state.mean().getNumRows();
    MultivariateNormal added = step.advance(plant.at(t), MultivariateNormal.origin(n), agents);
    SimpleMatrix loop = step.closedLoop(plant.at(t));
    SimpleMatrix covariance = Lyapunov.stationaryCovariance(loop, added.covariance()).orElse(null);
    if (covariance == null) return false;
    state =
        new MultivariateNormal(
            SimpleMatrix.identity(n).minus(loop).solve(added.mean()), covariance);
    return true;
  }
}
