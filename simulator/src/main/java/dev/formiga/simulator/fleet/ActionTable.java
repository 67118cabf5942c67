package dev.formiga.simulator.fleet;

import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.simulator.run.ActionBlock;
import java.nio.IntBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One step of a table law, laid out so that a whole block of agents draws from it in a few passes.
 * Each agent gets the action that {@link TableLaw#pick} would give it. Threads may share one.
 */
final class ActionTable {
  /**
   * With more actions than this, a search for each agent is quicker than a pass for each action.
   */
  private static final int MAX_ACTIONS = 16;

  private final int actions;

  /** The law's cumulative probabilities in fixed point, as [action][state]. */
  private final int[][] totals;

  /** ln c(u|x), as [x · actions + u]. */
  private final double[] logs;

  /** The states at which the law has no action. */
  private final boolean[] blocked;

  private ActionTable(TableLaw law, int step) {
    actions = law.actions().size();
    int width = FixedPointCdf.width(actions);
    blocked = new boolean[law.states().size()];
    totals = new int[width][blocked.length];
    logs = new double[blocked.length * actions];
    IntBuffer stored = law.totals(step);
    for (int x = 0; x < blocked.length; x++) {
      blocked[x] = law.pick(step, x, 0) < 0;
      for (int u = 0; u < width; u++)
        totals[u][x] = stored.get((law.rows() == 1 ? 0 : x) * width + u);
      for (int u = 0; u < actions; u++)
        logs[x * actions + u] = Math.log(law.probability(step, x, u));
    }
  }

  /** Returns the table, or null if there are too few agents to repay the work of building it. */
  static @Nullable ActionTable of(TableLaw law, int step, int agents) {
    int actions = law.actions().size();
    boolean pays = actions <= MAX_ACTIONS && (long) law.states().size() * actions <= agents;
    return pays ? new ActionTable(law, step) : null;
  }

  /** Draws every agent's action. Returns false, and draws nothing, if some agent has none. */
  boolean act(ActionBlock block, boolean charged) {
    int[] states = block.plants.indices;
    for (int x : states) {
      if (blocked[x]) return false;
    }
    int[] draws = new int[states.length];
    for (int i = 0; i < states.length; i++) draws[i] = FixedPointCdf.draw(block.noise);
    // An action's index is the number of totals at or below the draw.
    int[] taken = new int[states.length];
    for (int[] total : totals) {
      for (int i = 0; i < states.length; i++) taken[i] += ~(draws[i] - total[states[i]]) >>> 31;
    }
    block.setAll(taken);
    for (int i = 0; charged && i < states.length; i++)
      block.logProbabilities[i] = logs[states[i] * actions + taken[i]];
    return true;
  }
}
