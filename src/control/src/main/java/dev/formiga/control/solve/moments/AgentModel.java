package dev.formiga.control.solve.moments;

import dev.formiga.control.model.Family;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Sampler;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * One class of agents with continuous states: its plant and its own costs. It serves one thread.
 */
abstract class AgentModel {
  final Scenario scenario;
  final Variables variables;

  private final FunctionMean runningCost;
  private final FunctionMean finalCost;

  /**
   * How a move spreads agents that stand near one pair.
   *
   * @param jacobian the next state's derivatives by the state and the action
   * @param noise the covariance that the plant adds
   * @param constant the part of the ideals' divergence that no law changes
   * @param substeps those in which any rates are integrated
   * @param idealMove the half squares of an ideal state that names the step before or the action,
   *     at any pair and with the curvature at this one. It is null if there is no such ideal
   */
  record Spreading(
      SimpleMatrix jacobian,
      SimpleMatrix noise,
      double constant,
      int substeps,
      @Nullable Function<SimpleMatrix, Expansion> idealMove) {}

  /** Where a move takes one pair with no noise, and the derivatives of that by the pair. */
  record Tangent(SimpleMatrix next, SimpleMatrix jacobian) {}

  AgentModel(Scenario scenario) {
    this.scenario = scenario;
    Plant plant = scenario.plant();
    variables = new Variables(plant.states(), plant.actions());
    runningCost = FunctionMean.of(scenario.costs().running(), plant, FunctionMean.Argument.PAIR);
    finalCost = FunctionMean.of(scenario.costs().terminal(), plant, FunctionMean.Argument.STATE);
  }

  /** The model of a scenario that has no objective. */
  static AgentModel of(Scenario scenario) {
    return scenario.plant().isGridless() ? new GridlessAgent(scenario) : new LinearAgent(scenario);
  }

  /** Whether the agents stay exactly normal under any normal law. */
  abstract boolean staysNormal();

  abstract MultivariateNormal initial();

  /** How a move spreads agents whose pairs have a mean and a covariance. */
  abstract Spreading spreading(int move, SimpleMatrix pair, SimpleMatrix covariance);

  abstract Tangent tangent(int move, SimpleMatrix pair, int substeps);

  /** Half the squared distance of the draws from the ideal action's mean, in its stds. */
  abstract Expansion idealAction(int move, ClampedNormal pairs);

  /** The same for the ideal of the state at the end of a move. */
  abstract Expansion idealState(int move, ClampedNormal states);

  /** The ideal action of a move for agents at one state, with a covariance of full rank. */
  abstract Draw idealDraw(int move, SimpleMatrix state);

  /** Makes samplers of the ideal action, one for each thread. A sampler's step is the move. */
  abstract Supplier<Sampler> idealSamplers();

  /**
   * The law that has these blocks.
   *
   * @param states the agents' states before each step and after the last
   * @param offsets how far the mean of each state variable may be from those, at each step
   */
  abstract GaussianLaw law(
      List<double[]> blocks, List<MultivariateNormal> states, double[][] offsets);

  /** What the user should know about a law under which agents have these states. */
  abstract List<String> notes(List<MultivariateNormal> states);

  /** Whether its own costs are at most quadratic. */
  boolean hasQuadraticCosts() {
    return runningCost.isQuadratic() && finalCost.isQuadratic();
  }

  /** The covariance that the family gives every draw, if it fixes one. */
  Optional<SimpleMatrix> fixedCovariance() {
    return scenario.family() instanceof Family.FixedCovariance fixed
        ? Optional.of(fixed.covariance())
        : Optional.empty();
  }

  /** What an agent pays at the start of a move, apart from the constant of its spreading. */
  Expansion departure(int move, ClassMotion motion) {
    ClampedNormal pairs = motion.pairs();
    Draw draw = motion.draw();
    double entropy = (MultivariateNormal.logDet(draw.covariance()) + draw.mean().getNumRows()) / 2;
    Expansion paid =
        runningCost
            .at(move, pairs)
            .plus(scenario.effort(), idealAction(move, pairs).plus(-entropy));
    Function<SimpleMatrix, Expansion> idealMove = motion.spreading().idealMove();
    if (idealMove == null) return paid;
    Expansion atMean = idealMove.apply(motion.meanPair());
    return paid.plus(
        1,
        pairs.beforeClamping(
            Expansion.ofQuadratic(
                atMean.value(), atMean.slope(), atMean.curvature(), pairs.clamped.covariance())));
  }

  /** What an agent pays at the end of a move. */
  Expansion arrival(int move, ClampedNormal states, boolean paysFinalCost) {
    Expansion ideal = idealState(move, states);
    return paysFinalCost ? ideal.plus(1, finalCost.at(move + 1, states)) : ideal;
  }
}
