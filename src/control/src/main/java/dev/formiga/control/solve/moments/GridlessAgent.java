package dev.formiga.control.solve.moments;

import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.affine.GridlessModel;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Sampler;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.ejml.simple.SimpleMatrix;

/** A class of agents on a plant of equations with no grid, which is linearized at their mean. */
final class GridlessAgent extends AgentModel {
  private final GridlessModel model;
  private final FunctionMean idealAction;
  private final FunctionMean idealState;

  GridlessAgent(Scenario scenario) {
    super(scenario);
    model = new GridlessModel(scenario);
    idealAction =
        new FunctionMean(model.drawSquares(), scenario.plant(), FunctionMean.Argument.DRAW);
    idealState =
        new FunctionMean(model.stateSquares(), scenario.plant(), FunctionMean.Argument.STATE);
  }

  @Override
  boolean staysNormal() {
    return false;
  }

  @Override
  MultivariateNormal initial() {
    return scenario.correlatedStart().orElse(model.initial());
  }

  @Override
  Spreading spreading(int move, SimpleMatrix pair, SimpleMatrix covariance) {
    double[] entries = pair.getDDRM().data;
    int substeps = model.substeps(move, entries);
    StepNoise noise = model.noise(move, entries, substeps);
    SimpleMatrix jacobian = tangent(move, pair, substeps).jacobian();
    GridlessModel.IdealMove ideal = model.idealMove(move, entries, covariance, jacobian, substeps);
    return new Spreading(
        jacobian,
        new SimpleMatrix(noise.covariance()),
        model.logWidths(move, entries, noise),
        substeps,
        ideal == null ? null : withCurvatureAt(pair, ideal));
  }

  private Function<SimpleMatrix, Expansion> withCurvatureAt(
      SimpleMatrix centre, GridlessModel.IdealMove ideal) {
    SimpleMatrix curvature = expand(ideal, centre).curvature();
    return pair -> {
      Expansion there = expand(ideal, pair);
      return new Expansion(there.value(), there.slope(), curvature);
    };
  }

  private Expansion expand(GridlessModel.IdealMove ideal, SimpleMatrix pair) {
    Expansion slopes = Expansion.zero(variables.width());
    return slopes.plus(
        ideal.expand(
            pair.getDDRM().data, slopes.slope().getDDRM().data, slopes.curvature().getDDRM()));
  }

  @Override
  Tangent tangent(int move, SimpleMatrix pair, int substeps) {
    SimpleMatrix next = new SimpleMatrix(variables.n(), 1);
    SimpleMatrix jacobian = new SimpleMatrix(variables.n(), variables.width());
    model.linearize(
        move, pair.getDDRM().data, substeps, next.getDDRM().data, jacobian.getDDRM().data);
    return new Tangent(next, jacobian);
  }

  @Override
  Expansion idealAction(int move, ClampedNormal pairs) {
    return idealAction.at(move, pairs);
  }

  @Override
  Expansion idealState(int move, ClampedNormal states) {
    return idealState.at(move + 1, states);
  }

  @Override
  Draw idealDraw(int move, SimpleMatrix state) {
    int m = variables.width() - variables.n();
    SimpleMatrix mean = new SimpleMatrix(m, 1);
    double[] variances = new double[m];
    for (int i = 0; i < m; i++) {
      mean.set(i, model.idealMean(move, state.getDDRM().data, i));
      variances[i] = Math.pow(model.idealStd(move, state.getDDRM().data, i), 2);
    }
    return new Draw(mean, new SimpleMatrix(m, variables.n()), SimpleMatrix.diag(variances));
  }

  @Override
  Supplier<Sampler> idealSamplers() {
    return model::idealSampler;
  }

  @Override
  GaussianLaw law(List<double[]> blocks, List<MultivariateNormal> states, double[][] offsets) {
    return model.law(blocks, states, offsets);
  }

  @Override
  List<String> notes(List<MultivariateNormal> states) {
    return model.notes(states);
  }
}
