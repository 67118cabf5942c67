package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.linear.LinearLimits;
import dev.formiga.control.solve.linear.LinearStage;
import dev.formiga.control.solve.linear.LinearStages;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Sampler;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/** A class of agents on a linear plant. */
final class LinearAgent extends AgentModel {
  private final LinearModel plant;
  private final Ideals.Normal ideals;
  private final LinearStages stages;
  private final PerStep<Spreading> spreadings;

  LinearAgent(Scenario scenario) {
    super(scenario);
    plant = new TruePlant(scenario).requireLinearModel();
    ideals = (Ideals.Normal) scenario.ideals();
    stages = new LinearStages(scenario);
    spreadings = new PerStep<>(stages.varies(), this::spreading);
  }

  private NormalIdeal action(int move) {
    return Objects.requireNonNull(ideals.actionAt(move));
  }

  private Spreading spreading(int move) {
    LinearStage stage = stages.at(move);
    double constant = scenario.effort() * stage.action().logDet() / 2 + stage.stateWidths();
    return new Spreading(
        stage.a().concatColumns(stage.b()), stage.plant().noise(), constant, 0, null);
  }

  @Override
  boolean staysNormal() {
    // Default limits are so far out that they stop no agent.
    return !limits().areStated();
  }

  private LinearLimits limits() {
    return new LinearLimits(scenario, stages);
  }

  @Override
  MultivariateNormal initial() {
    return ideals.initial();
  }

  @Override
  Spreading spreading(int move, SimpleMatrix pair, SimpleMatrix covariance) {
    return spreadings.at(move);
  }

  @Override
  Tangent tangent(int move, SimpleMatrix pair, int substeps) {
    SimpleMatrix jacobian = spreadings.at(move).jacobian();
    return new Tangent(jacobian.mult(pair), jacobian);
  }

  @Override
  Expansion idealAction(int move, ClampedNormal pairs) {
    return Expansion.ofSquares(action(move).precision(), action(move).mean(), pairs.drawn);
  }

  @Override
  Expansion idealState(int move, ClampedNormal states) {
    NormalIdeal ideal = ideals.stateAt(move + 1);
    return ideal == null
        ? Expansion.zero(variables.n())
        : Expansion.ofSquares(ideal.precision(), ideal.mean(), states.drawn);
  }

  /** An ideal that leaves some directions free has next to no spread in them. */
  @Override
  Draw idealDraw(int move, SimpleMatrix state) {
    NormalIdeal ideal = action(move);
    int m = ideal.mean().getNumRows();
    SimpleMatrix covariance =
        ideal
            .covariance()
            .orElseGet(
                () -> ideal.precision().pseudoInverse().plus(1e-12, SimpleMatrix.identity(m)));
    return new Draw(ideal.mean(), new SimpleMatrix(m, variables.n()), covariance);
  }

  @Override
  Supplier<Sampler> idealSamplers() {
    SimpleMatrix origin = new SimpleMatrix(variables.n(), 1);
    List<double[]> blocks =
        IntStream.range(0, scenario.schedule().steps())
            .mapToObj(move -> idealDraw(move, origin).block(origin))
            .toList();
    return unlimitedLaw(blocks)::sampler;
  }

  @Override
  GaussianLaw law(List<double[]> blocks, List<MultivariateNormal> states, double[][] offsets) {
    if (!scenario.followsPath()) return unlimitedLaw(blocks);
    LinearLimits limits = limits();
    for (int t = 0; t < states.size(); t++) {
      limits.add(
          states.get(t).mean().getDDRM().data,
          IntStream.range(0, variables.n()).mapToDouble(states.get(t)::std).toArray(),
          offsets[Math.min(t, offsets.length - 1)]);
    }
    return new GaussianLaw(plant.actions(), blocks, limits.path());
  }

  private GaussianLaw unlimitedLaw(List<double[]> blocks) {
    return new GaussianLaw(
        plant.states(),
        plant.actions(),
        plant.states().variables(),
        IntStream.range(0, blocks.size()).toArray(),
        blocks);
  }

  @Override
  List<String> notes(List<MultivariateNormal> states) {
    return List.of();
  }
}
