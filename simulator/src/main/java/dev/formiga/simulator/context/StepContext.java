package dev.formiga.simulator.context;

import dev.formiga.control.solve.TargetTrajectory;
import org.jspecify.annotations.Nullable;

/** One step, as all runs meet it. Runs advance together, so its tables are built once for all. */
public final class StepContext {
  public final int t;

  /** The scenario's own t. */
  public final int tick;

  /** Whether this is the final state, from which nothing moves. */
  public final boolean last;

  public final boolean charged;
  public final TargetTrajectory.@Nullable StepTarget aim;

  /** What states are measured from: the ideal's mean, or 0. */
  public final double[] centre;

  private final TrialContext world;
  private @Nullable FiniteStageCost tariff;

  public StepContext(TrialContext world, int t) {
    this.world = world;
    this.t = t;
    tick = world.tick(t);
    last = t == world.steps;
    charged = world.countsTowardCost(t);
    aim = world.aims.at(t);
    centre = aim == null ? new double[world.states.dimension()] : aim.mean();
    if (world.isFinite() && !last && (world.onGrid || charged))
      tariff = new FiniteStageCost(world, tick);
  }

  /** The design model's move, on a finite plant that is on its grid or is charged. */
  public FiniteStageCost tariff() {
    if (tariff == null)
      throw new IllegalStateException("step " + t + " of " + world.steps + " has no design model");
    return tariff;
  }
}
