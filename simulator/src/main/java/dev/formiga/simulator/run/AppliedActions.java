package dev.formiga.simulator.run;

/** The action that each plant of a block feels. */
public interface AppliedActions {
  /** The actions as points, laid out as [variable][item]. */
  double[][] columns();

  /** On a finite plant with a cost, each action's index, or −1 for a swarm's mean. */
  int[] indices();
}
