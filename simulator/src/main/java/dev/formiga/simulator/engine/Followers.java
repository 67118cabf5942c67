package dev.formiga.simulator.engine;

import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.SnapshotRecorder;
import dev.formiga.simulator.run.RunContext;
import java.util.Arrays;

/**
 * The few agents of a counted run whose paths are recorded. They are in the counts too, but each
 * makes its own draws.
 */
final class Followers {
  /** Each follower's state, or −1 if it has left. */
  final int[] states;

  // The followers in each occupied state, as linked lists that end in −1: the first by position in
  // the occupancy, and the next by follower.
  private int[] first = new int[0];
  private final int[] next;

  /** Agents are alike, so they are numbered in the order of the states in which they begin. */
  Followers(RunContext run, Occupancy start) {
    SnapshotRecorder snapshots = run.snapshots();
    states = new int[snapshots.follows(run.number()) ? snapshots.followedPlants : 0];
    next = new int[states.length];
    double passed = start.counts[0];
    for (int k = 0, position = 0; k < states.length; k++) {
      while (snapshots.plant(k) >= passed) passed += start.counts[++position];
      states[k] = start.states[position];
    }
  }

  /** Lists the followers by their positions in an occupancy, for the methods below. */
  void list(Occupancy occupancy) {
    if (first.length < occupancy.size) first = new int[occupancy.states.length];
    Arrays.fill(first, 0, occupancy.size, -1);
    for (int k = 0; k < states.length; k++) {
      if (states[k] < 0) continue;
      int position = occupancy.positionOf(states[k]);
      next[k] = first[position];
      first[position] = k;
    }
  }

  /** The first follower at a position, or −1. */
  int firstAt(int position) {
    return first[position];
  }

  /** The next follower at the same position, or −1. */
  int after(int follower) {
    return next[follower];
  }

  /** The agents at a position that are not followed. */
  int othersAt(Occupancy occupancy, int position) {
    int agents = (int) occupancy.counts[position];
    for (int k = first[position]; k >= 0; k = next[k]) agents--;
    return agents;
  }
}
