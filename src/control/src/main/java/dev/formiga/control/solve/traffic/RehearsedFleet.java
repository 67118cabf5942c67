package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.floor.WaitCounter;

/** What a fleet did under one law, in the second half of a rehearsal. */
final class RehearsedFleet {
  /** The share of the robots' steps in which each action was chosen at each state, as [u][x]. */
  final double[][] shares;

  /** The most steps in a row that a robot spent in one cell, at any time of the rehearsal. */
  final int longestWait;

  RehearsedFleet(TrafficModel model, double[][] law, int steps, Noise noise) {
    this(model, law, steps, new Rehearsal(model, noise));
  }

  /** Takes a rehearsal that has not begun. */
  RehearsedFleet(TrafficModel model, double[][] law, int steps, Rehearsal rehearsal) {
    int[] units = Rehearsal.units(law);
    WaitCounter waits = new WaitCounter(model.robots);
    int[] before = new int[model.robots];
    shares = model.table();
    double share = 1.0 / (steps - steps / 2) / model.robots;
    for (int t = 0; t < steps; t++) {
      System.arraycopy(rehearsal.states, 0, before, 0, before.length);
      rehearsal.step(units);
      for (int robot = 0; robot < before.length; robot++) {
        waits.record(robot, model.cellOf(before[robot]) == model.cellOf(rehearsal.states[robot]));
        if (t >= steps / 2) shares[rehearsal.chosen[robot]][before[robot]] += share;
      }
    }
    longestWait = waits.longest();
  }

  /** The mean of a table over the robots' steps. Entries that are not finite count as 0. */
  double mean(double[][] table) {
    double sum = 0;
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < table[u].length; x++)
        sum += Double.isFinite(table[u][x]) ? shares[u][x] * table[u][x] : 0;
    }
    return sum;
  }

  /** Whether some robot met an entry of a table that is not finite. */
  boolean metInfinite(double[][] table) {
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < table[u].length; x++) {
        if (shares[u][x] > 0 && !Double.isFinite(table[u][x])) return true;
      }
    }
    return false;
  }
}
