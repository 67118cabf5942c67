package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.ColumnExpression;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.LinearStageCost;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.metrics.BreachDetector;
import dev.formiga.simulator.metrics.RunTotals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The samplers, compiled expressions and scratch space that one thread works with. */
public final class Workspace {
  public final Decider decider;
  public final BreachDetector breaches;
  public final Row row = new Row();
  public final double[] state;
  public final double[] next;
  public final double[] action;
  public final double[] chances;
  private final TrialContext world;
  private final Decider gridDecider;
  private final List<ColumnExpression> conditions = new ArrayList<>();
  private final @Nullable ColumnExpression output;
  private final @Nullable Dynamics dynamics;
  private final @Nullable LinearStageCost linear;
  private final double[] slots;

  /** Lends benches. A thread that waits for others may start more work, so it may hold several. */
  public static final class Pool {
    private final TrialContext world;
    private final @Nullable Dynamics dynamics;
    private final Queue<Workspace> free = new ConcurrentLinkedQueue<>();

    public Pool(TrialContext world) {
      this.world = world;
      dynamics = world.onGrid ? null : Dynamics.of(world.scenario, world.varied);
    }

    public void with(Consumer<Workspace> work) {
      Workspace bench = free.poll();
      if (bench == null) bench = new Workspace(world, dynamics == null ? null : dynamics.copy());
      work.accept(bench);
      free.add(bench);
    }
  }

  private Workspace(TrialContext world, @Nullable Dynamics dynamics) {
    this.world = world;
    this.dynamics = dynamics;
    decider = new Decider(world.controller);
    breaches = new BreachDetector(world);
    gridDecider = new Decider(world.gridded);
    state = new double[world.states.dimension()];
    next = new double[state.length];
    action = new double[world.actions.dimension()];
    chances = new double[world.actions.size()];
    slots = new double[state.length + action.length + 1];
    linear = world.isFinite() ? null : new LinearStageCost(world);
    for (Simulation.Never never : world.conditions)
      conditions.add(new ColumnExpression(never.condition(), slots.length - 1));
    List<String> names = new ArrayList<>(world.states.variables());
    names.addAll(world.varied);
    output =
        world.track == null
            ? null
            : world
                .track
                .output()
                .formula()
                .map(
                    formula ->
                        new ColumnExpression(
                            formula.bind(names, world.plant.constants()), names.size()))
                .orElse(null);
  }

  Dynamics dynamics() {
    return Objects.requireNonNull(dynamics);
  }

  LinearStageCost linear() {
    return Objects.requireNonNull(linear);
  }

  /** ln c of an action that the law drew at step t. A finite plant rounds it to its grid. */
  public double logChance(long t, double[] seen, double zeta, double[] drawn) {
    if (linear != null)
      return linear.logChance(world.controller.schedule().lawStep(t), seen, drawn);
    return gridDecider.probabilities(t, seen, zeta, chances)
        ? Math.log(chances[world.actions.nearest(drawn)])
        : 0;
  }

  /** The same for an action drawn on a frame, by an agent that had itself {@code seen} a state. */
  public double logChance(Frame frame, double[] seen, double[] drawn) {
    if (SentFrames.law(frame, chances)) return Math.log(chances[world.actions.nearest(drawn)]);
    for (int v = 0; v < state.length; v++) state[v] = world.shared ? frame.value(v) : seen[v];
    return logChance(frame.step(), state, frame.zeta(), drawn);
  }

  /** The plants' outputs, or null if they are listed by member. */
  double @Nullable [] outputs(Points points) {
    return output == null
        ? null
        : output.evaluate(join(points.state, points.constants), slots, points.count());
  }

  /** Notes the conditions that hold for some plant: with no actions, those that name none. */
  public void checkConditions(
      int t, double[][] states, double @Nullable [][] actions, int count, RunTotals score) {
    slots[slots.length - 1] = t;
    for (int k = 0; k < conditions.size(); k++) {
      if (world.conditions.get(k).namesAction() != (actions != null) || score.hasSeen(k)) continue;
      double[] values =
          conditions
              .get(k)
              .evaluate(actions == null ? states : join(states, actions), slots, count);
      for (int i = 0; i < count; i++) {
        if (values[i] != 0)
          score.markViolation(k, t); // NaN too: what cannot be judged has not been shown safe
      }
    }
  }

  private static double[][] join(double[][] first, double[][] second) {
    double[][] both = new double[first.length + second.length][];
    System.arraycopy(first, 0, both, 0, first.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }
}
