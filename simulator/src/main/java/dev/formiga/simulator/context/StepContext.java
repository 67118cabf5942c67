package dev.formiga.simulator.context;

import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.runtime.law.TableLaw;
import org.jspecify.annotations.Nullable;

/** What all runs share at one step. Runs advance together, so its tables are built only once. */
public final class StepContext {
  public final int t;

  /** The value of t in the scenario's formulas, which starts again with each cycle. */
  public final int tick;

  /** Whether this is the final state, from which nothing moves. */
  public final boolean last;

  public final boolean charged;
  public final TargetTrajectory.@Nullable StepTarget target;

  /** What states are measured from: the ideal's mean, or 0. */
  public final double[] centre;

  private final TrialContext context;
  private final int runs;
  private @Nullable ModelStep model;
  private @Nullable ActionTable actionTable;
  private volatile boolean tabulated;

  /** The step of one run alone. */
  public StepContext(TrialContext context, int t) {
    this(context, t, 1);
  }

  /** The step of so many runs. */
  public StepContext(TrialContext context, int t, int runs) {
    this.context = context;
    this.runs = runs;
    this.t = t;
    tick = context.timeline.tick(t);
    last = t == context.timeline.steps;
    charged = context.timeline.countsTowardCost(t);
    target = context.targets.at(t);
    centre = target == null ? new double[context.plant.states.dimension()] : target.mean();
    if (context.plant.isFinite() && !last && (context.plant.onGrid || charged))
      model = new ModelStep(context, tick);
  }

  /** This step for a run that is in a context, which may be one of its own. */
  public StepContext in(TrialContext own) {
    return own.equals(context) ? this : new StepContext(own, t);
  }

  /**
   * The design model's step. It exists on a finite plant that is on its grid or is being charged.
   */
  public ModelStep model() {
    if (model == null) throw new IllegalStateException("step " + t + " has no design model");
    return model;
  }

  /**
   * The stored law at this step, with no feedback, which the first caller builds. It is null if the
   * law is not a table, or the runs have too few agents to repay the work.
   */
  public @Nullable ActionTable actionTable() {
    if (!tabulated) tabulate();
    return actionTable;
  }

  private synchronized void tabulate() {
    int lawStep = context.controller.fitted.schedule().lawStep(t);
    TableLaw law = context.controller.fitted.law().storedTable().orElse(null);
    if (!tabulated && law != null && lawStep >= 0)
      actionTable = ActionTable.of(law, lawStep, this, (double) runs * context.size.agents);
    tabulated = true;
  }
}
