package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.runtime.space.CellSpace;
import java.util.Arrays;

/**
 * Estimates, from a stretch of a rehearsal, how the fleet's gain changes with each ln c(u|x).
 *
 * <p>A robot's <i>progress</i> in a step is its gain, less its toll, plus the change in its value.
 * A draw is credited with the discounted later progress of the robots near it, less a baseline that
 * follows the recent progress there. Leaving out distant robots removes most of the noise, and
 * little of the effect.
 */
final class GradientEstimator {
  /** The steps in a stretch. */
  static final int STEPS = 300;

  /** The last draws of a stretch get no credit, because too little of their effect is known. */
  private static final int UNCREDITED = 30;

  /** The factor by which progress counts less for each step that it comes later. */
  private static final float DISCOUNT = 0.95f;

  /** The factor by which the running mean in {@link #baseline} forgets at each step. */
  private static final float BASELINE_DECAY = 0.99f;

  /**
   * The map is cut into squares of this many cells a side. Robots in squares that touch are near
   * each other.
   */
  private static final int TILE = 3;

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
  private final float[][] baseline;

  /**
   * The credit of the draws at each state with each set of blocked moves, as [x·blockedSets + set].
   * A set has a bit for each action but {@code stay}, which is never blocked.
   */
  private final float[] creditOfSet;

  private final int blockedSets;
  private final float[] scratch;
  private Rehearsal rehearsal;

  GradientEstimator(TrafficModel model, Noise noise) {
    this.model = model;
    this.noise = noise;
    actions = model.actions;
    CellSpace cells = model.cells;
    // A border of empty tiles lets sums over neighbours run along one flat array.
    tileColumns = (cells.columns() - 1) / TILE + 2;
    int tiles = ((cells.rows() - 1) / TILE + 4) * tileColumns + 2;
    tileOfState = new int[model.states];
    for (int x = 0; x < model.states; x++) {
      int cell = cells.cell(model.cellOf(x));
      int row = cell / cells.columns() / TILE + 1;
      tileOfState[x] = row * tileColumns + cell % cells.columns() / TILE + 1;
    }
    gradient = new float[model.states * actions];
    counts = new int[gradient.length];
    states = new int[STEPS][model.robots];
    chosen = new byte[STEPS][model.robots];
    blockedBits = new byte[STEPS][model.robots];
    progress = new float[STEPS][tiles];
    baseline = new float[STEPS + 1][tiles];
    blockedSets = 1 << (actions - 1);
    creditOfSet = new float[model.states * blockedSets];
    scratch = new float[tiles];
    rehearsal = new Rehearsal(model, noise);
  }

  /** Starts the fleet again, so that a jam cannot last for the rest of the design. */
  void restart() {
    rehearsal = new Rehearsal(model, noise);
  }

  /** Rehearses the next stretch under a law in units, given the gains, tolls and values. */
  void estimate(int[] units, double[][] gain, double[] tolls, double[] values) {
    Arrays.fill(gradient, 0);
    Arrays.fill(counts, 0);
    System.arraycopy(baseline[STEPS], 0, baseline[0], 0, scratch.length);
    for (int t = 0; t < STEPS; t++) rehearse(t, units, gain, tolls, values);
    float[] later = new float[scratch.length];
    for (int t = STEPS - 1; t >= 0; t--) {
      for (int tile = 0; tile < later.length; tile++)
        later[tile] = DISCOUNT * later[tile] + progress[t][tile];
      if (t < STEPS - UNCREDITED) credit(t, later);
    }
    subtractExpected(units);
  }

  private void rehearse(int t, int[] units, double[][] gain, double[] tolls, double[] values) {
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
          (float) (gain[u][x] - tolls[x] + values[rehearsal.states[robot]] - values[x]);
    }
    sumNeighbours(near, 1, scratch);
    sumNeighbours(scratch, tileColumns, near);
    for (int tile = 0; tile < near.length; tile++)
      baseline[t + 1][tile] =
          BASELINE_DECAY * baseline[t][tile] + (1 - BASELINE_DECAY) / (1 - DISCOUNT) * near[tile];
  }

  private static void sumNeighbours(float[] from, int stride, float[] to) {
    Arrays.fill(to, 0, stride, 0);
    Arrays.fill(to, to.length - stride, to.length, 0);
    for (int tile = stride; tile < from.length - stride; tile++)
      to[tile] = from[tile - stride] + from[tile] + from[tile + stride];
  }

  /**
   * Credits each of a step's draws. With {@link #subtractExpected}, that adds credit · ∇ ln c(u |
   * x, the free actions).
   */
  private void credit(int t, float[] later) {
    for (int robot = 0; robot < model.robots; robot++) {
      int x = states[t][robot];
      float credit = later[tileOfState[x]] - baseline[t][tileOfState[x]];
      gradient[x * actions + chosen[t][robot]] += credit;
      creditOfSet[x * blockedSets + (blockedBits[t][robot] >> 1)] += credit;
    }
  }

  /** Takes each draw's credit back from the free actions, in proportion to their chances. */
  private void subtractExpected(int[] units) {
    for (int i = 0; i < creditOfSet.length; i++) {
      if (creditOfSet[i] == 0) continue;
      int row = i / blockedSets * actions;
      int free = ~((i % blockedSets) << 1);
      int total = 0;
      for (int u = 0; u < actions; u++) total += units[row + u] * ((free >> u) & 1);
      if (total == 0) gradient[row + BlockedMoves.STAY] -= creditOfSet[i];
      for (int u = 0; total > 0 && u < actions; u++)
        gradient[row + u] -= creditOfSet[i] / total * (units[row + u] * ((free >> u) & 1));
      creditOfSet[i] = 0;
    }
  }
}
