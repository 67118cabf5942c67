package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import java.nio.IntBuffer;
import java.util.BitSet;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One step of a table law, laid out so that a whole block of agents draws from it at once. Each
 * agent gets the action that {@link TableLaw#pick} would give it. Threads may share one.
 */
public final class ActionTable {
  /** The values that a draw can take once its leading bits are known. */
  private static final int TRAILING = FixedPointCdf.ONE >> PackedCdf.BITS;

  private final TableLaw law;
  private final int lawStep;
  private final int actions;
  private final PackedCdf cdf;

  /** w·ln(c/C), as [x · actions + u]. It is empty if the step is not charged. */
  private final double[] efforts;

  /** The states at which the law has no action, or null if there are none. */
  private boolean @Nullable [] blocked;

  private ActionTable(TableLaw law, int lawStep, StepContext step) {
    this.law = law;
    this.lawStep = lawStep;
    actions = law.actions().size();
    int states = law.states().size();
    int width = FixedPointCdf.width(actions);
    cdf = new PackedCdf(states, actions, this::pickExactly);
    efforts = new double[step.charged ? states * actions : 0];
    IntBuffer totals = law.totals(lawStep);
    for (int x = 0; x < states; x++) {
      int start = law.dependsOnState() ? x * width : 0;
      if (totals.get(start) == FixedPointCdf.NO_ACTION) {
        if (blocked == null) blocked = new boolean[states];
        blocked[x] = true;
        continue;
      }
      for (int u = 0; u < actions - 1; u++)
        cdf.set(x, u, totals.get(start + u) / (double) FixedPointCdf.ONE);
      for (int u = 0; step.charged && u < actions; u++) {
        double logProbability = Math.log(law.probability(lawStep, x, u));
        efforts[x * actions + u] = step.model().stageCost.effort(x, u, logProbability);
      }
    }
  }

  /** Returns the table, or null if there are too few agents to repay the work of building it. */
  public static @Nullable ActionTable of(
      TableLaw law, int lawStep, StepContext step, double agents) {
    int actions = law.actions().size();
    boolean pays =
        actions <= PackedCdf.MAX_OUTCOMES && (long) law.states().size() * actions <= agents;
    return pays ? new ActionTable(law, lawStep, step) : null;
  }

  private int pickExactly(int x, int leadingBits, RandomGenerator noise) {
    return law.pick(lawStep, x, leadingBits * TRAILING + FixedPointCdf.draw(noise) % TRAILING);
  }

  /** Marks the items whose state has no action. A state of −1 is passed over. */
  public void markBlocked(int[] states, BitSet items) {
    for (int i = 0; blocked != null && i < states.length; i++) {
      if (states[i] >= 0 && blocked[states[i]]) items.set(i);
    }
  }

  /**
   * Draws an action at each of the first states. The result at one with no action means nothing.
   */
  public void draw(int[] states, int count, Noise noise, int[] taken, PackedCdf.Scratch scratch) {
    cdf.draw(states, count, noise, taken, scratch);
  }

  /** w·ln(c/C) for an action, on a step that is charged. */
  public double effort(int x, int u) {
    return efforts[x * actions + u];
  }
}
