package dev.formiga.simulator.engine;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.run.PlantBlock;
import java.util.Arrays;

/** Counts a fleet's plants by state. The result does not depend on the number of threads. */
final class StateCounter {
  /** Fewer blocks than this are not worth a thread. */
  private static final int MIN_BLOCKS = 8;

  private final PlantBlock[] blocks;
  private final Occupancy occupancy;

  /** Each thread's own counts, by state. They are empty unless plants outnumber states. */
  private final int[][] countsOfThreads;

  StateCounter(PlantBlock[] blocks, int plants, int states) {
    this.blocks = blocks;
    occupancy = new Occupancy(states);
    int threads = Math.min(Parallel.threads(), blocks.length / MIN_BLOCKS + 1);
    countsOfThreads = new int[Math.min(threads, plants / states)][states];
  }

  /** The plants in each state, without those that are not finite. The result is reused. */
  Occupancy count() {
    occupancy.clear();
    if (countsOfThreads.length == 0) listPlants();
    else listStates();
    return occupancy;
  }

  private void listPlants() {
    for (PlantBlock block : blocks) {
      for (int index : block.indices) {
        if (index >= 0) occupancy.add(index, 1);
      }
    }
  }

  private void listStates() {
    Parallel.forEach(
        countsOfThreads.length,
        k -> {
          Arrays.fill(countsOfThreads[k], 0);
          int end = (int) ((k + 1L) * blocks.length / countsOfThreads.length);
          for (int b = (int) ((long) k * blocks.length / countsOfThreads.length); b < end; b++)
            add(blocks[b].indices, countsOfThreads[k]);
        });
    for (int x = 0; x < countsOfThreads[0].length; x++) {
      int count = 0;
      for (int[] own : countsOfThreads) count += own[x];
      if (count > 0) occupancy.add(x, count);
    }
  }

  private static void add(int[] indices, int[] counts) {
    for (int index : indices) {
      if (index >= 0) counts[index]++;
    }
  }
}
