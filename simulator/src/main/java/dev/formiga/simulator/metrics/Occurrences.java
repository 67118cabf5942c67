package dev.formiga.simulator.metrics;

import java.util.Locale;

/** The runs of a trial in which something happened, and the earliest step at which it did. */
final class Occurrences {
  int runs;

  /** The earliest step over all runs, or −1 if it never happened. */
  int step = -1;

  /** The first run in which it happened at that step, counted from 0, or −1. */
  int run = -1;

  /** Adds a run in which it first happened at a step, or never did if that is −1. */
  void add(int number, int firstStep) {
    if (firstStep < 0) return;
    if (runs++ > 0 && firstStep >= step) return;
    step = firstStep;
    run = number;
  }

  String earliest() {
    return String.format(Locale.ROOT, "first occurred at step %,d, in run %,d", step, run + 1);
  }
}
