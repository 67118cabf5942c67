package dev.formiga.simulator.metrics;

import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.result.SamplePaths;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Records, in bounded memory, where all plants were at a few steps, and the paths of some plants.
 */
public final class SnapshotRecorder {
  private static final int SNAPSHOTS = 25;
  private static final int SNAPSHOT_CELLS = 1 << 21;
  private static final int SAMPLES = 8192;
  private static final int FRAMES = 241;
  private static final int FOLLOWED = 300;
  private static final int FRAME_CELLS = 1 << 22;

  /** The most variables that are sampled of a plant with no grid. */
  static final int VARIABLES = 12;

  final int[] snapshotSteps;

  /**
   * The number of plants in each state of a finite plant, as [snapshot][state]. Counts are whole
   * numbers, so their sum does not depend on the order of threads.
   */
  final double[][] counts;

  /** Sampled states of a plant with no grid, as [snapshot][variable][sample]. */
  final double[][][] samples;

  /** How many plants have their paths recorded, in each run that records any. */
  public final int followedPlants;

  private final int followedRuns;
  private final int stride;
  private final int plants;
  private final SamplePaths paths;
  private @Nullable PathRecorder pathRecorder;
  private @Nullable FloorRecorder floorRecorder;

  public SnapshotRecorder(Space states, int plants, int runs, int steps) {
    this.plants = plants;
    int size = states.size();
    int dimension = states.dimension();
    snapshotSteps =
        spaced(steps, Math.max(1, Math.min(SNAPSHOTS, SNAPSHOT_CELLS / Math.max(1, size))));
    counts = new double[snapshotSteps.length][size];
    int sampled = size > 0 ? 0 : Math.min(VARIABLES, dimension);
    samples =
        new double[snapshotSteps.length][sampled][(int) Math.min(SAMPLES, (long) runs * plants)];
    int[] frames = spaced(steps, FRAMES);
    int followed = Math.min(FOLLOWED, FRAME_CELLS / frames.length / dimension);
    followedPlants = Math.min(followed, plants);
    followedRuns = plants > 1 ? 1 : Math.min(followed, runs);
    stride = plants / followedPlants;
    paths =
        new SamplePaths(
            frames,
            new float[frames.length][dimension][followedPlants * followedRuns],
            Optional.empty());
  }

  /** Picks at most {@code limit} evenly spaced steps, which end with the last. */
  private static int[] spaced(int last, int limit) {
    int gaps = Math.min(last, limit - 1);
    return gaps == 0
        ? new int[] {last}
        : IntStream.rangeClosed(0, gaps).map(i -> (int) ((long) i * last / gaps)).toArray();
  }

  /**
   * Counts plants by their state's index, skipping any of −1. With no weights, each counts once.
   */
  public void count(int t, int[] indices, double @Nullable [] weights, int size) {
    int snapshot = Arrays.binarySearch(snapshotSteps, t);
    if (snapshot < 0) return;
    double[] sums = counts[snapshot];
    synchronized (sums) {
      for (int i = 0; i < size; i++) {
        if (indices[i] >= 0) sums[indices[i]] += weights == null ? 1 : weights[i];
      }
    }
  }

  /**
   * Keeps the states of a trial's first plants, if they have no grid. The block starts at a run's
   * plant {@code first}.
   */
  public void sample(int t, int run, int first, double[][] columns, int size) {
    int snapshot = Arrays.binarySearch(snapshotSteps, t);
    long at = (long) run * plants + first;
    for (int v = 0; snapshot >= 0 && v < samples[snapshot].length && at < SAMPLES; v++) {
      System.arraycopy(
          columns[v], 0, samples[snapshot][v], (int) at, (int) Math.min(size, SAMPLES - at));
    }
  }

  /** Whether any plant of a run has its path recorded. */
  public boolean follows(int run) {
    return run < followedRuns;
  }

  /** Whether {@link #follow} keeps anything of this step of a run. */
  public boolean followsAt(int t, int run) {
    return follows(run) && Arrays.binarySearch(paths.steps(), t) >= 0;
  }

  /** The number in its run of a followed plant. They are spread over the fleet. */
  public int plant(int follower) {
    return follower * stride;
  }

  /** Records a followed plant's state at a step. */
  public void follow(int t, int run, int follower, double[] point) {
    float[][] frame = paths.points()[Arrays.binarySearch(paths.steps(), t)];
    for (int v = 0; v < point.length; v++)
      frame[v][run * followedPlants + follower] = (float) point[v];
  }

  public SamplePaths paths() {
    return floorRecorder == null
        ? paths
        : new SamplePaths(paths.steps(), paths.points(), Optional.of(floorRecorder.use()));
  }

  /** Has the first run record every step of its agents. */
  public void recordPaths(PathRecorder recorder) {
    pathRecorder = recorder;
  }

  /** What records every step of the first run's agents, or null if nothing does. */
  public @Nullable PathRecorder pathRecorder() {
    return pathRecorder;
  }

  /** Takes what will record the first run's floor, and returns it. */
  FloorRecorder recordFloor(FloorRecorder recorder) {
    floorRecorder = recorder;
    return recorder;
  }
}
