package dev.formiga.control.solve.affine;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.NormalFormula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.linear.LinearStage;
import dev.formiga.control.solve.linear.LinearStages;
import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepEquations;
import dev.formiga.control.step.StepNoise;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/** A linear plant, whose matrices and ideals become expressions. Its variables have no limits. */
final class LinearPathModel implements PathModel {
  /** The move from each step, or the only one if they are all the same. */
  private final List<LinearStage> stages;

  private final List<String> slots;
  private final StepEquations equations;
  private final PathIdeal state;
  private final PathIdeal action;
  private final LinearRanges ranges;

  LinearPathModel(Scenario scenario) {
    Plant plant = scenario.plant();
    LinearStages all = new LinearStages(scenario);
    int moves = all.varies() ? scenario.schedule().horizon() : 1;
    stages = IntStream.range(0, moves).mapToObj(all::at).toList();
    slots = plant.slots();
    int n = plant.states().dimension();
    List<Expression> variables =
        IntStream.range(0, plant.variables().size())
            .<Expression>mapToObj(j -> new Expression.Variable(slots.get(j), j))
            .toList();
    equations = equations(plant, variables, scenario.location().near("plant"));
    action =
        new LinearPathIdeal(
            variables.subList(n, variables.size()),
            table(stages, stage -> stage.action().mean()),
            table(stages, stage -> stage.action().precision()));
    // A move holds the ideal of the step that it leads to. Nothing reads that of step 0.
    List<LinearStage> arrivals = new ArrayList<>(stages);
    arrivals.add(0, stages.get(0));
    state =
        new LinearPathIdeal(
            variables.subList(0, n),
            table(arrivals, LinearPathModel::stateMean),
            table(arrivals, LinearStage::wx));
    ranges = new LinearRanges(scenario, stages);
  }

  private static SimpleMatrix stateMean(LinearStage stage) {
    NormalIdeal ideal = stage.state();
    return ideal == null ? new SimpleMatrix(stage.a().getNumRows(), 1) : ideal.mean();
  }

  private StepTable table(List<LinearStage> byStep, Function<LinearStage, SimpleMatrix> part) {
    return new StepTable(byStep.stream().map(part).toList(), slots);
  }

  /** Each row of A·x + B·u. The noise is not in them, since {@link #noiseAt} gives it whole. */
  private StepEquations equations(Plant plant, List<Expression> variables, Location at) {
    StepTable jacobians = table(stages, stage -> stage.a().concatColumns(stage.b()));
    int n = plant.states().dimension();
    Formula noStd = Formula.parse("0", at);
    List<NormalFormula> rows = new ArrayList<>();
    for (int v = 0; v < n; v++) {
      Formula mean = new Formula(at, "A·x + B·u", jacobians.rowTimes(v, variables), null);
      rows.add(new NormalFormula(mean, noStd));
    }
    return new StepEquations(
        plant.states(), plant.actions(), Scope.EMPTY, rows, Collections.nCopies(n, false), 0);
  }

  private LinearStage stage(double[] point) {
    int t = (int) point[slots.size() - 1];
    return stages.get(Math.min(t, stages.size() - 1));
  }

  @Override
  public StepEquations equations() {
    return equations;
  }

  @Override
  public PathIdeal state() {
    return state;
  }

  @Override
  public PathIdeal action() {
    return action;
  }

  @Override
  public Axis axis(int entry) {
    return ranges.of(entry);
  }

  @Override
  public boolean statesRanges() {
    return false;
  }

  @Override
  public StepNoise noiseAt(DifferentiableStep step, double[] point, int substeps) {
    return StepNoise.normal(stage(point).plant().noise().getDDRM());
  }

  @Override
  public double logActionWidth(double[] point) {
    return stage(point).action().logDet() / 2;
  }

  @Override
  public double stateWidths(double[] point, StepNoise noise) {
    return stage(point).stateWidths();
  }
}
