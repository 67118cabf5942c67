package dev.formiga.control.replan;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.moments.IdealActionRun;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Sampler;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The spread of a plant with no grid, as weighted points that follow the plan's controller. */
final class SampledSpread implements SpreadModel {

  /** A shared plant feels the mean of at most this many draws, which errs towards more noise. */
  private static final int MAX_DRAWS = 16;

  /** A variable with no noise gets this share of its range as its std, since a normal needs one. */
  private static final double LEAST_STD = 1e-9;

  private final Scenario scenario;
  private final Schedule schedule;
  private final Decider decider;
  private final Dynamics dynamics;
  private final Noise noise;
  private final Points points;
  private final int count;
  private final double[] weights;

  /** The action at each point, as [variable][item]. One that gets no action keeps its last. */
  private final double[][] actions;

  /** Whether the law had no action for a point when it was last followed. */
  private final boolean[] isOffPath;

  /** What draws the actions in place of the controller, or null. */
  private final @Nullable Sampler ideal;

  /** The same class under {@code ideal.action}, if an objective needs its baseline. */
  private @Nullable SampledSpread baseline;

  private final boolean keepsCorrelations;

  /** The spread of one class of a plan's model. */
  static SampledSpread of(Scenario model, int agentClass, Controller controller) {
    Scenario own = model.classes().get(agentClass).scenario();
    boolean hasObjective = model.objective().isPresent();
    SampledSpread spread = new SampledSpread(own, controller, hasObjective, null);
    if (model.objective().filter(Objective::hasOutputs).isPresent()) {
      Scenario unsteered = IdealActionRun.scenario(model, agentClass);
      spread.baseline =
          new SampledSpread(unsteered, controller, true, IdealActionRun.sampler(unsteered));
    }
    return spread;
  }

  /** An objective's margins need the spread far more exactly than a path does. */
  private SampledSpread(
      Scenario scenario, Controller controller, boolean hasObjective, @Nullable Sampler ideal) {
    this.scenario = scenario;
    this.ideal = ideal;
    keepsCorrelations = hasObjective;
    count = hasObjective ? PlanStart.ClassStart.points(scenario.swarm().agents()) : Points.BLOCK;
    weights = Vectors.filled(count, 1.0 / count);
    isOffPath = new boolean[count];
    schedule = controller.schedule();
    decider = new Decider(controller);
    TruePlant plant = new TruePlant(scenario);
    dynamics = plant.dynamics();
    noise = new Noise(0, schedule.first());
    points = new Points(scenario.plant().states().dimension(), count);
    plant.start().draw(points, noise);
    actions = new double[scenario.plant().actions().dimension()][count];
  }

  /** Puts every point at a state, unless that is the state of some other plant. */
  void placeAt(List<Double> state) {
    if (state.size() != points.state.length) return;
    for (int v = 0; v < state.size(); v++) Arrays.fill(points.state[v], state.get(v));
    Arrays.fill(isOffPath, false);
  }

  @Override
  public void choose(long step, boolean followsPlan) {
    if (baseline != null) baseline.choose(step, true);
    long t = schedule.first() + step;
    long draws = scenario.swarm().shared() ? Math.min(scenario.swarm().agents(), MAX_DRAWS) : 1;
    double[] state = new double[points.state.length];
    double[] action = new double[actions.length];
    for (int i = 0; i < count; i++) {
      points.get(i, state);
      for (int k = 1; k <= draws; k++) {
        boolean follows =
            ideal != null
                ? ideal.sample(ClassSpread.moveTime(schedule, step), state, noise, action)
                : followsPlan && decider.decide(t, state, 0, noise, action);
        if (followsPlan) isOffPath[i] = !follows;
        if (!follows && !decider.fallBack(t, state, noise, action)) break;
        for (int j = 0; j < action.length; j++) actions[j][i] += (action[j] - actions[j][i]) / k;
      }
    }
  }

  @Override
  public void move(long step) {
    if (baseline != null) baseline.move(step);
    dynamics.move(ClassSpread.moveTime(schedule, step), points, actions, noise);
  }

  /** An output that is undefined at some point is made constant, so that it has no effect. */
  @Override
  public Reweighting.Part part(double share, List<String> names, boolean ofPairs, long step) {
    int t = ofPairs ? ClassSpread.moveTime(schedule, step) : ClassSpread.stateTime(schedule, step);
    return new Reweighting.Part(
        share,
        new double[][] {weights},
        names.stream().map(name -> new double[][] {output(name, t)}).toList());
  }

  private double[] output(String name, int t) {
    double[] values = new double[count];
    scenario.output(name).ifPresent(named -> named.quantity().evaluate(t, points, actions, values));
    return Double.isFinite(Vectors.sum(values)) ? values : new double[count];
  }

  /**
   * Each variable's mean and std. A few points that have left the path are left out, since they
   * would pull the next path away from the rest.
   */
  @Override
  public PlanStart.ClassStart start(int agents) {
    return new PlanStart.ClassStart(
        agents, moments(), baseline == null ? new double[0] : baseline.moments());
  }

  private double[] moments() {
    int[] kept = IntStream.range(0, count).filter(i -> !isOffPath[i]).toArray();
    if (kept.length < (1 - DeadEnds.MAX_SHARE) * count) kept = IntStream.range(0, count).toArray();
    double[] shares = Vectors.select(weights, kept);
    Vectors.normalize(shares);
    Space states = scenario.plant().states();
    int n = states.dimension();
    double[] moments = new double[2 * n + (keepsCorrelations ? n * n : 0)];
    double[][] deviations = new double[n][];
    for (int v = 0; v < n; v++) {
      Axis axis = states.axis(v);
      double[] values = Vectors.select(points.state[v], kept);
      if (axis != null && axis.isPeriodic()) Circular.gather(axis, values, shares);
      double mean = Vectors.dot(shares, values);
      Arrays.setAll(values, i -> (values[i] - mean) * Math.sqrt(shares[i]));
      deviations[v] = values;
      moments[v] = states.wrap(v, mean);
      double least = axis == null ? 0 : LEAST_STD * (axis.max() - axis.min());
      moments[n + v] = Math.max(Vectors.norm(values), least);
      if (!Double.isFinite(moments[n + v]))
        throw scenario
            .location()
            .near("replan")
            .error(
                "by the last plan's model, "
                    + states.variables().get(v)
                    + " is no longer a finite number",
                "Put the plant back at initial, and start a new run");
    }
    for (int k = 0; k < moments.length - 2 * n; k++) {
      double stds = moments[n + k / n] * moments[n + k % n];
      if (stds > 0) moments[2 * n + k] = Vectors.dot(deviations[k / n], deviations[k % n]) / stds;
    }
    return moments;
  }
}
