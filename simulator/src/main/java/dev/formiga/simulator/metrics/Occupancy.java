package dev.formiga.simulator.metrics;

import java.util.Arrays;

/** How many plants are in each occupied state. States keep the order in which they were added. */
public final class Occupancy {
  public int size;
  public int[] states = new int[16];
  public double[] counts = new double[16];

  /** By state: one more than its place in the list, or 0. */
  private final int[] places;

  public Occupancy(int members) {
    places = new int[members];
  }

  /** Adds plants, and returns their state's place. */
  public int add(int state, double count) {
    if (places[state] == 0) {
      if (size == states.length) {
        states = Arrays.copyOf(states, 2 * size);
        counts = Arrays.copyOf(counts, 2 * size);
      }
      states[size] = state;
      counts[size] = 0;
      places[state] = ++size;
    }
    counts[places[state] - 1] += count;
    return places[state] - 1;
  }

  public int placeOf(int state) {
    return places[state] - 1;
  }

  public void clear() {
    for (int i = 0; i < size; i++) places[states[i]] = 0;
    size = 0;
  }
}
