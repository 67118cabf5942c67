package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.solve.DensityCost;
import dev.formiga.control.solve.affine.AffineStageCost;
import dev.formiga.control.solve.linear.LinearStageCost;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.law.Tilt;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.PackedCdf;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.BreachDetector;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.metrics.RunTotals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The samplers, compiled expressions and scratch space that one thread works with. */
public final class Workspace {
  private static final double[][] NO_ACTIONS = {};

  public final Decider decider;
  public final BreachDetector breaches;
  public final Row row = new Row();
  public final double[] state;
  public final double[] next;
  public final double[] action;
  public final double[] probabilities;
  final StateLocator locator;

  // Room for a whole number about each item of a block.
  final int[] integers = new int[Points.BLOCK];
  final int[] moreIntegers = new int[Points.BLOCK];

  final PackedCdf.Scratch draws = new PackedCdf.Scratch();

  private final TrialContext context;
  private final Decider gridDecider;
  private final List<Quantity> conditions = new ArrayList<>();

  private final @Nullable Dynamics dynamics;
  private final @Nullable DensityCost densityCost;

  /** What feedback adds to the mean of each action variable of a Gaussian law. */
  private final double[] shift;

  /**
   * Lends each thread workspaces of its own, which stay in its core's cache. A thread that waits
   * for others may start more work, so it may hold several.
   */
  public static final class Pool {
    private final TrialContext context;
    private final Measurements measurements;
    private final @Nullable Dynamics dynamics;
    private final Map<Thread, Deque<Workspace>> byThread = new ConcurrentHashMap<>();

    public Pool(TrialContext context, Measurements measurements) {
      this.context = context;
      this.measurements = measurements;
      dynamics =
          context.plant.onGrid
              ? null
              : new TruePlant(context.scenario, context.plant.varied).dynamics();
    }

    public void with(Consumer<Workspace> work) {
      Deque<Workspace> free =
          byThread.computeIfAbsent(Thread.currentThread(), unused -> new ArrayDeque<>());
      Workspace workspace = free.poll();
      if (workspace == null)
        workspace = new Workspace(context, measurements, dynamics == null ? null : dynamics.copy());
      work.accept(workspace);
      free.push(workspace);
    }
  }

  private Workspace(TrialContext context, Measurements measurements, @Nullable Dynamics dynamics) {
    this.context = context;
    this.dynamics = dynamics;
    decider = new Decider(context.controller.fitted);
    breaches = new BreachDetector(context, measurements);
    locator = new StateLocator(context.plant.states);
    gridDecider = new Decider(context.controller.gridded);
    state = new double[context.plant.states.dimension()];
    next = new double[state.length];
    action = new double[context.plant.actions.dimension()];
    probabilities = new double[context.plant.actions.size()];
    shift = new double[context.plant.actions.dimension()];
    densityCost = context.plant.isFinite() ? null : densityCost(context);
    for (Simulation.Never never : measurements.conditions)
      conditions.add(
          Quantity.of(never.formula(), context.plant.model).withVaried(context.plant.varied));
  }

  Dynamics dynamics() {
    return Objects.requireNonNull(dynamics);
  }

  private static DensityCost densityCost(TrialContext context) {
    return context.plant.model.isGridless()
        ? new AffineStageCost(
            context.plant.charged, context.plant.varied, context.controller.fitted)
        : new LinearStageCost(context.plant.charged, context.controller.fitted.law());
  }

  DensityCost densityCost() {
    return Objects.requireNonNull(densityCost);
  }

  /** ln c of an action that the law drew at step t. A finite plant rounds it to its grid. */
  public double logProbability(long t, double[] seen, double zeta, double[] drawn) {
    if (densityCost != null) {
      int step = context.controller.fitted.schedule().lawStep(t);
      Tilt tilt = context.controller.fitted.tilt();
      for (int i = 0; tilt != null && i < shift.length; i++) shift[i] = tilt.shift(step, i, zeta);
      return densityCost.logProbability(step, seen, shift, drawn);
    }
    return gridDecider.probabilities(t, seen, zeta, probabilities)
        ? Math.log(probabilities[context.plant.actions.nearest(drawn)])
        : 0;
  }

  /**
   * ln c of an action that was drawn on a frame, by an agent that read its state as {@code seen}.
   */
  public double logProbability(Frame frame, double[] seen, double[] drawn) {
    if (readLaw(frame)) return Math.log(probabilities[context.plant.actions.nearest(drawn)]);
    for (int v = 0; v < state.length; v++)
      state[v] = context.size.shared ? frame.value(v) : seen[v];
    return logProbability(frame.step(), state, frame.zeta(), drawn);
  }

  /** Copies a frame's action probabilities into the workspace. Returns false if it has none. */
  public boolean readLaw(Frame frame) {
    if (frame.kind() != Frame.Kind.LAW) return false;
    for (int u = 0; u < probabilities.length; u++) probabilities[u] = frame.probability(u);
    return true;
  }

  /**
   * Records the conditions that hold for some plant. Given actions, it checks the conditions that
   * name one, and otherwise the rest.
   */
  public void checkConditions(
      int t,
      double[][] states,
      double @Nullable [][] actions,
      double[][] constants,
      int count,
      RunTotals totals) {
    int tick = actions == null ? context.timeline.arrivalTick(t) : context.timeline.tick(t);
    for (int k = 0; k < conditions.size(); k++) {
      Quantity condition = conditions.get(k);
      if (condition.namesAction() != (actions != null) || totals.hasSeen(k)) continue;
      double[] values =
          condition.evaluate(
              tick, states, actions == null ? NO_ACTIONS : actions, constants, count);
      if (holdsForAny(values, count)) totals.markViolation(k, t);
    }
  }

  private static boolean holdsForAny(double[] values, int count) {
    for (int i = 0; i < count; i++) {
      if (values[i] != 0) return true; // NaN counts too, since it has not been shown safe.
    }
    return false;
  }
}
