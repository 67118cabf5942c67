package dev.formiga.simulator.metrics;

/** One run's breaches of one forbidden set. Threads may add to it at once within a step. */
final class BreachCount {
  long all;
  long deep;

  /** The first step with a breach, or −1. */
  int firstStep = -1;

  /** The first step with a deep breach, or −1. */
  int firstDeepStep = -1;

  /** Adds some breaches at step t, of which {@code deepOnes} are deep. */
  synchronized void add(int t, long breaches, long deepOnes) {
    if (all == 0 && breaches > 0) firstStep = t;
    if (deep == 0 && deepOnes > 0) firstDeepStep = t;
    all += breaches;
    deep += deepOnes;
  }
}
