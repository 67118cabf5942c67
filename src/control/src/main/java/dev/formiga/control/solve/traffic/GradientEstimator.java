package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;

/**
 * Estimates, from a stretch of a rehearsal, how the fleet's gain changes with each ln c(u|x).
 *
 * <p>A robot's <i>progress</i> in a step is its gain plus the change in its value. A draw is
 * credited with the discounted later progress of the robots near it, less the recent level of that
 * progress. Leaving out distant robots removes most of the noise, and little of the effect.
 */
final class GradientEstimator {
  /** The steps in a stretch. */
  static final int STEPS = 300;

  /** The last draws of a stretch get no credit, because too little of their effect is known. */
  private static final int UNCREDITED = 30;

  /** The discount for each step. */
  private static final float FADE = 0.95f;

  /** The discount for each step of the recent level. */
  private static final float LEVEL_FADE = 0.99f;

  /** The map is cut into squares of this many cells a side. */
  private static final int TILE = 3;

  /** Robots are near each other if their tiles are at most this many tiles apart. */
  private static final int REACH = 1;

  /** A draw that was this nearly certain says too little to be worth crediting. */
  private static final float CERTAIN = 0.9999f;

  /** The estimate, as [x·actions + u]. */
  final float[] gradient;

  /** How often each action was chosen at each state, as [x·actions + u]. */
  final int[] counts;

  private final TrafficModel model;
  private final Noise noise;
  private final int actions;
  private final int tileColumns;
  private final int[] tileOfState;
  private final int[][] states;
  private final byte[][] chosen;
  private final byte[][] blockedBits;

  /** By step and tile: the progress near the tile. */
  private final float[][] progress;

  /** By step and tile: what the discounted later progress would be at the recent rate. */
  private final float[][] level;

  private final float[] scratch;
  private Rehearsal rehearsal;

  GradientEstimator(TrafficModel model, Noise noise) {
    this.model = model;
    this.noise = noise;
    actions = model.actions;
    CellSpace cells = model.cells;
    // A border of empty tiles lets sums over neighbours run along one flat array.
    tileColumns = (cells.columns() - 1) / TILE + 1 + REACH;
    int tiles = ((cells.rows() - 1) / TILE + 2 + 2 * REACH) * tileColumns + 2 * REACH;
    tileOfState = new int[model.states];
    for (int x = 0; x < model.states; x++) {
      int cell = cells.cell(model.cellOf(x));
      int row = cell / cells.columns() / TILE + REACH;
      tileOfState[x] = row * tileColumns + cell % cells.columns() / TILE + REACH;
    }
    gradient = new float[model.states * actions];
    counts = new int[gradient.length];
    states = new int[STEPS][model.robots];
    chosen = new byte[STEPS][model.robots];
    blockedBits = new byte[STEPS][model.robots];
    progress = new float[STEPS][tiles];
    level = new float[STEPS + 1][tiles];
    scratch = new float[tiles];
    rehearsal = new Rehearsal(model, noise);
  }

  /** Starts the fleet again, so that a jam cannot last for the rest of the design. */
  void restart() {
    rehearsal = new Rehearsal(model, noise);
  }

  /** Rehearses the next stretch under a law in units, given the value of each state. */
  void estimate(int[] units, double[] values) {
    Arrays.fill(gradient, 0);
    Arrays.fill(counts, 0);
    System.arraycopy(level[STEPS], 0, level[0], 0, scratch.length);
    for (int t = 0; t < STEPS; t++) rehearse(t, units, values);
    float[] later = new float[scratch.length];
    for (int t = STEPS - 1; t >= 0; t--) {
      for (int tile = 0; tile < later.length; tile++)
        later[tile] = FADE * later[tile] + progress[t][tile];
      if (t < STEPS - UNCREDITED) credit(t, units, later);
    }
  }

  private void rehearse(int t, int[] units, double[] values) {
    int[] before = states[t];
    System.arraycopy(rehearsal.states, 0, before, 0, before.length);
    rehearsal.step(units);
    float[] near = progress[t];
    Arrays.fill(near, 0);
    for (int robot = 0; robot < before.length; robot++) {
      int x = before[robot];
      int u = rehearsal.chosen[robot];
      chosen[t][robot] = (byte) u;
      blockedBits[t][robot] = (byte) rehearsal.blockedBits[robot];
      counts[x * actions + u]++;
      near[tileOfState[x]] +=
          (float) (model.gain[u][x] + values[rehearsal.states[robot]] - values[x]);
    }
    sumNeighbours(near, 1, scratch);
    sumNeighbours(scratch, tileColumns, near);
    for (int tile = 0; tile < near.length; tile++)
      level[t + 1][tile] = LEVEL_FADE * level[t][tile] + (1 - LEVEL_FADE) / (1 - FADE) * near[tile];
  }

  private static void sumNeighbours(float[] from, int stride, float[] to) {
    Arrays.fill(to, 0);
    int margin = REACH * stride;
    for (int offset = -margin; offset <= margin; offset += stride) {
      for (int tile = margin; tile < from.length - margin; tile++) to[tile] += from[tile + offset];
    }
  }

  /** Adds credit · ∇ ln c(u | x, the free actions) for each of a step's draws. */
  private void credit(int t, int[] units, float[] later) {
    for (int robot = 0; robot < model.robots; robot++) {
      int row = states[t][robot] * actions;
      int free = ~blockedBits[t][robot];
      int total = 0;
      for (int u = 0; u < actions; u++) total += units[row + u] * ((free >> u) & 1);
      int taken = row + chosen[t][robot];
      if (units[taken] >= CERTAIN * total) continue;
      int tile = tileOfState[states[t][robot]];
      float credit = later[tile] - level[t][tile];
      gradient[taken] += credit;
      float perUnit = credit / total;
      for (int u = 0; u < actions; u++)
        gradient[row + u] -= perUnit * (units[row + u] * ((free >> u) & 1));
    }
  }
}
