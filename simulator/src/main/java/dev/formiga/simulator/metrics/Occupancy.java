package dev.formiga.simulator.metrics;

import java.util.Arrays;

/** How many plants are in each occupied state. States keep the order in which they were added. */
public final class Occupancy {
  public int size;
  public int[] states = new int[16];
  public double[] counts = new double[16];

  /** For each state, one more than its position in the list, or 0 if it is not occupied. */
  private final int[] positions;

  public Occupancy(int indices) {
    positions = new int[indices];
  }

  /** Adds plants to a state, and returns that state's position in the list. */
  public int add(int state, double count) {
    if (positions[state] == 0) {
      if (size == states.length) {
        states = Arrays.copyOf(states, 2 * size);
        counts = Arrays.copyOf(counts, 2 * size);
      }
      states[size] = state;
      counts[size] = 0;
      positions[state] = ++size;
    }
    counts[positions[state] - 1] += count;
    return positions[state] - 1;
  }

  public int positionOf(int state) {
    return positions[state] - 1;
  }

  public void clear() {
    for (int i = 0; i < size; i++) positions[states[i]] = 0;
    size = 0;
  }
}
