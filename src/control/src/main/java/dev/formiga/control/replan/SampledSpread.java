package dev.formiga.control.replan;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The spread of a plant with no grid, as weighted points that follow the plan's controller. */
final class SampledSpread implements SpreadModel {
  private static final int POINTS = Points.BLOCK;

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
  private final double[] weights = Vectors.filled(POINTS, 1.0 / POINTS);

  /** The action at each point, as [variable][item]. One that gets no action keeps its last. */
  private final double[][] actions;

  /** Whether the law had no action for a point when it was last followed. */
  private final boolean[] isOffPath = new boolean[POINTS];

  SampledSpread(Scenario scenario, Controller controller) {
    this.scenario = scenario;
    schedule = controller.schedule();
    decider = new Decider(controller);
    TruePlant plant = new TruePlant(scenario);
    dynamics = plant.dynamics();
    noise = new Noise(0, schedule.first());
    points = new Points(scenario.plant().states().dimension(), POINTS);
    plant.start().draw(points, noise);
    actions = new double[scenario.plant().actions().dimension()][POINTS];
  }

  /** Puts every point at a state, unless that is the state of some other plant. */
  void placeAt(List<Double> state) {
    if (state.size() != points.state.length) return;
    for (int v = 0; v < state.size(); v++) Arrays.fill(points.state[v], state.get(v));
    Arrays.fill(isOffPath, false);
  }

  @Override
  public void choose(long step, boolean followsPlan) {
    long t = schedule.first() + step;
    long draws = scenario.swarm().shared() ? Math.min(scenario.swarm().agents(), MAX_DRAWS) : 1;
    double[] state = new double[points.state.length];
    double[] action = new double[actions.length];
    for (int i = 0; i < POINTS; i++) {
      points.get(i, state);
      for (int k = 1; k <= draws; k++) {
        boolean follows = followsPlan && decider.decide(t, state, 0, noise, action);
        if (followsPlan) isOffPath[i] = !follows;
        if (!follows && !decider.fallBack(t, state, noise, action)) break;
        for (int j = 0; j < action.length; j++) actions[j][i] += (action[j] - actions[j][i]) / k;
      }
    }
  }

  @Override
  public void move(long step) {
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
    double[] values = new double[POINTS];
    scenario.output(name).ifPresent(named -> named.quantity().evaluate(t, points, actions, values));
    return Double.isFinite(Vectors.sum(values)) ? values : new double[POINTS];
  }

  /**
   * Each variable's mean and std. A few points that have left the path are left out, since they
   * would pull the next path away from the rest.
   */
  @Override
  public PlanStart.ClassStart start(int agents) {
    int[] kept = IntStream.range(0, POINTS).filter(i -> !isOffPath[i]).toArray();
    if (kept.length < (1 - DeadEnds.MAX_SHARE) * POINTS)
      kept = IntStream.range(0, POINTS).toArray();
    double[] shares = Vectors.select(weights, kept);
    Vectors.normalize(shares);
    Space states = scenario.plant().states();
    int n = states.dimension();
    double[] moments = new double[2 * n];
    for (int v = 0; v < n; v++) {
      Axis axis = states.axis(v);
      double[] values = Vectors.select(points.state[v], kept);
      if (axis != null && axis.isPeriodic()) Circular.gather(axis, values, shares);
      double mean = Vectors.dot(shares, values);
      Arrays.setAll(values, i -> (values[i] - mean) * (values[i] - mean));
      moments[v] = states.wrap(v, mean);
      double least = axis == null ? 0 : LEAST_STD * (axis.max() - axis.min());
      moments[n + v] = Math.max(Math.sqrt(Vectors.dot(shares, values)), least);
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
    return new PlanStart.ClassStart(agents, moments, new double[0]);
  }
}
