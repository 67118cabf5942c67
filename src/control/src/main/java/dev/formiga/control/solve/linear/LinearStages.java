package dev.formiga.control.solve.linear;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.LinearModel;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.GaussianLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/** The moves of a linear plant over a scenario's horizon, each with its ideals. */
public final class LinearStages {
  private final Scenario scenario;
  private final LinearModel plant;
  private final PerStep<NormalIdeal> action;
  private final PerStep<LinearStage> stages;

  /** Checks that the scenario has what a design needs, at every step. */
  public LinearStages(Scenario scenario) {
    this.scenario = scenario;
    plant = new TruePlant(scenario).requireLinearModel();
    Ideals.Normal ideals = (Ideals.Normal) scenario.ideals();
    PerStep<NormalIdeal> stated = ideals.action();
    if (stated == null) {
      throw scenario
          .location()
          .near("ideal")
          .error("a linear plant needs ideal.action", "Add it, as in action: {covariance: [[1]]}");
    }
    action = stated;
    stages =
        new PerStep<>(
            plant.changesWithTime() || ideals.changesWithTime(),
            t ->
                LinearStage.of(
                    plant.at(t), ideals.stateAt(t + 1), stated.at(t), scenario.effort()));
    if (!stages.varies()) return;
    if (scenario.schedule().isEndless()) throw scenario.unsupportedForEver("a plant or an ideal");
    for (int t = 0; t < scenario.schedule().horizon(); t++) {
      plant.at(t);
      ideals.stateAt(t + 1);
      stated.at(t);
    }
  }

  /** The move from step t. */
  public LinearStage at(int t) {
    return stages.at(t);
  }

  /** Whether the moves may differ. */
  public boolean varies() {
    return stages.varies();
  }

  /** The ideal C as a law, which has only one step unless C changes with time. */
  public GaussianLaw nominal() {
    Schedule schedule = scenario.schedule();
    int steps = action.varies() ? schedule.steps() + (schedule.holds() ? 1 : 0) : 1;
    SimpleMatrix noGain = new SimpleMatrix(plant.actions().dimension(), plant.states().dimension());
    List<SimpleMatrix> blocks = new ArrayList<>();
    for (int t = 0; t < steps; t++) {
      NormalIdeal ideal = action.at(schedule.move(t));
      SimpleMatrix covariance =
          ideal.covariance().orElseThrow(() -> LinearRefusals.noNominalLaw(scenario.location()));
      blocks.add(noGain.concatColumns(ideal.mean(), MultivariateNormal.root(covariance)));
    }
    return law(IntStream.range(0, steps).toArray(), blocks);
  }

  /** The law whose blocks each hold K, k and the root of R, side by side. */
  GaussianLaw law(int[] blockOfStep, List<SimpleMatrix> blocks) {
    return new GaussianLaw(
        plant.states(),
        plant.actions(),
        plant.states().variables(),
        blockOfStep,
        blocks.stream().map(block -> block.getDDRM().data).toList());
  }
}
