package dev.formiga.fleet.dashboard;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.fleet.page.LawPicture;
import dev.formiga.fleet.page.MapBlocks;
import dev.formiga.fleet.page.Raster;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.space.CellSpace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pictures of one class: its law and, on a map, its target and its spread. */
final class ClassPicture {
  private static final int BLOCKS_ACROSS = 96;

  /** A map with more pairs of a state and an action than this has no spread or target drawn. */
  private static final int MAX_PAIRS = 1 << 22;

  /** This share of the distance that a state may be from a planned path is drawn. */
  private static final double NEAR_PATH = 0.9;

  private final Controller controller;
  private final long maxWork;
  private LawPicture law;
  private @Nullable MapBlocks blocks;
  private @Nullable TargetTrajectory targets;
  private @Nullable PredictedSpread spread;

  /**
   * Prepares the pictures, for one thread.
   *
   * @param model the class's scenario, or null if the controller carries none
   * @param maxWork a law whose picture has more probabilities than this is left out
   */
  ClassPicture(Controller controller, @Nullable Scenario model, long maxWork) {
    this.controller = controller;
    this.maxWork = maxWork;
    law = new LawPicture(controller.law(), window(model));
    if (model == null || !(controller.states() instanceof CellSpace map)) return;
    if ((long) map.size() * controller.actions().size() > MAX_PAIRS) return;
    blocks = new MapBlocks(map, BLOCKS_ACROSS);
    targets = new TargetTrajectory(model);
    FiniteLaw finite = controller.law().finite().orElse(null);
    if (finite != null && !controller.swarm().shared())
      spread = new PredictedSpread(model, finite, controller.schedule().withFirst(0));
  }

  /** Moves the predicted spread towards the run's step. */
  void keepUp(RunMoment moment) {
    if (spread != null) spread.moveTowards(moment.planStep());
  }

  /** The pictures at a moment at which the run has a plan. */
  Map<String, Object> draw(RunMoment moment) {
    Map<String, Object> data = new HashMap<>(Map.of("name", controller.className()));
    keepUp(moment);
    if (law.frameWork() <= maxWork) addLaw(moment, data);
    if (blocks != null) data.put("map", map(blocks, moment));
    return data;
  }

  private void addLaw(RunMoment moment, Map<String, Object> data) {
    int lawStep = moment.schedule().lawStep(moment.step());
    controller
        .law()
        .path()
        .ifPresent(path -> law = new LawPicture(controller.law(), around(path, lawStep)));
    data.put("layout", law.layout());
    data.put("tilted", controller.takesFeedback());
    data.put("law", law.frame(lawStep));
    List<Belief.VariableEstimate> estimates = moment.estimates();
    if (!controller.swarm().shared() || !moment.isActing() || estimates.isEmpty()) return;
    double[] here =
        law.at(lawStep, estimates.stream().mapToDouble(Belief.VariableEstimate::mean).toArray());
    if (here != null) data.put("here", here);
  }

  private Map<String, Object> map(MapBlocks cells, RunMoment moment) {
    Map<String, Object> data =
        new HashMap<>(
            Map.of("x", cells.across().data(), "y", cells.down().data(), "side", cells.side()));
    TargetTrajectory.StepTarget target =
        targets == null ? null : targets.at(Math.max(1, moment.planStep()));
    if (target != null) data.put("target", Raster.pack(cells.sum(target.probabilities())));
    if (spread == null) return data;
    data.put("spread", Raster.pack(cells.sum(spread.marginal())));
    data.put("stepsBehind", moment.planStep() - spread.step());
    return data;
  }

  /** A law that holds only near its planned path is drawn around the path's present point. */
  private static List<double[]> around(PlannedPath path, int lawStep) {
    int step = Math.min(lawStep, path.steps() - 1);
    double[] low = new double[path.states().dimension()];
    double[] high = new double[low.length];
    for (int v = 0; v < low.length; v++) {
      double deviation = path.maxDeviation(step, v);
      double reach = Double.isFinite(deviation) ? NEAR_PATH * deviation : 1;
      low[v] = path.state(step, v) - reach;
      high[v] = path.state(step, v) + reach;
    }
    return List.of(low, high);
  }

  /** A linear plant has no axes, so its law is drawn where it starts and where it should be. */
  private static List<double[]> window(@Nullable Scenario model) {
    List<double[]> corners = new ArrayList<>();
    if (model == null || !(model.ideals() instanceof Ideals.Normal linear)) return corners;
    MultivariateNormal initial = linear.initial();
    for (int t = 1; t <= (linear.changesWithTime() ? model.schedule().steps() : 1); t++)
      corners.addAll(window(initial, linear.stateAt(t)));
    return corners;
  }

  private static List<double[]> window(MultivariateNormal initial, @Nullable NormalIdeal ideal) {
    List<double[]> corners = new ArrayList<>();
    for (int deviations : new int[] {-3, 3}) {
      double[] start = new double[initial.mean().getNumRows()];
      double[] wanted = new double[start.length];
      for (int v = 0; v < start.length; v++) {
        start[v] = initial.mean().get(v) + deviations * Math.sqrt(initial.covariance().get(v, v));
        wanted[v] =
            ideal == null || Double.isInfinite(ideal.std(v))
                ? start[v]
                : ideal.mean().get(v) + deviations * ideal.std(v);
      }
      corners.addAll(List.of(start, wanted));
    }
    return corners;
  }
}
